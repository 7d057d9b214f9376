"""Starlight as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings
from sayso.renderers.generic import renderer as generic

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite
    from sayso.renderers.starlight.config import StarlightConfig

NAME = "starlight"
SIGNS = frozenset(f"astro.config.{ending}" for ending in ("js", "ts", "mjs", "cjs", "mts"))


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if "starlight" not in tree.text_or_nothing(sign):
        return []
    from sayso.renderers.starlight.config import read_config

    config = read_config(tree, sign, stated)
    if config is None:
        return []
    # What Astro makes of the other Markdown in `src` is up to the site's own code.
    return [_renderer(config), *generic.detect(tree, sign, stated)]


def default(folder: str) -> Renderer:
    from sayso.base.paths import child
    from sayso.renderers.starlight.config import StarlightConfig

    home = folder.removesuffix("src/content/docs").rstrip("/")
    return _renderer(StarlightConfig(docs=folder, pages=child(home, "src/pages"), public=child(home, "public")))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.starlight.links import StarlightLinkSite

    return StarlightLinkSite(project, renderer)


def _renderer(config: "StarlightConfig") -> Renderer:
    return Renderer(
        name=NAME,
        title="Starlight",
        folder=config.docs,
        dialect=config.dialect,
        config=config,
        config_file=config.file,
        has_navigation=bool(config.navigation),
    )
