"""VitePress as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite
    from sayso.renderers.vitepress.config import VitePressConfig

NAME = "vitepress"
SIGNS = frozenset({".vitepress"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if not tree.is_folder(sign):
        return []
    from sayso.base.paths import is_within
    from sayso.renderers.vitepress.config import read_config

    config = read_config(tree, sign, stated)
    renderers = [_renderer(config.source, config)]
    if not is_within(sign, config.source):
        renderers.append(_renderer(sign, config))  # it has no pages, but the navigation's links are written there
    return renderers


def default(folder: str) -> Renderer:
    from sayso.renderers.vitepress.config import VitePressConfig

    return _renderer(folder, VitePressConfig(home=folder, source=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.vitepress.links import VitePressLinkSite

    return VitePressLinkSite(project, renderer)


def _renderer(folder: str, config: "VitePressConfig") -> Renderer:
    from sayso.renderers.vitepress.syntax import VitePressDialect

    return Renderer(
        name=NAME,
        title="VitePress",
        folder=folder,
        dialect=VitePressDialect(),
        config=config,
        config_file=config.file,
        shows=config.shows,
        has_navigation=folder == config.source and bool(config.navigation),
        site_id=(NAME, config.home),
    )
