"""Jekyll as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from collections.abc import Callable

    from sayso.renderers.jekyll.config import JekyllConfig
    from sayso.renderers.site import LinkSite

NAME = "jekyll"
SIGNS = frozenset({"_config.yml", "_config.yaml"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if not tree.is_file(sign):
        return []
    from sayso.renderers.jekyll.detection import read_config

    config = read_config(tree, sign, stated)
    if config is None:
        return []
    from sayso.renderers.jekyll.sources import Sources

    sources = Sources(config)
    return [_renderer(config, shows=lambda path: sources.is_read_on_the_site(tree, path))]


def default(folder: str) -> Renderer:
    """Without a configuration, only GitHub Pages runs Jekyll."""
    from sayso.renderers.jekyll.config import JekyllConfig
    from sayso.renderers.jekyll.plugins import GITHUB_PAGES_PLUGINS

    config = JekyllConfig(source=folder, plugins=GITHUB_PAGES_PLUGINS, has_theme=True, may_have_base_path=True)
    return _renderer(config, shows=lambda path: True)


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.jekyll.links import JekyllLinkSite

    return JekyllLinkSite(project, renderer)


def _renderer(config: "JekyllConfig", shows: "Callable[[str], bool]") -> Renderer:
    from sayso.renderers.jekyll.config import texts_in
    from sayso.renderers.jekyll.syntax import JekyllDialect

    kramdown = config.table("kramdown")
    is_kramdown = config.text("markdown").lower() in ("", "kramdown")
    dialect = JekyllDialect(
        has_github_slugs=is_kramdown and str(kramdown.get("input", "GFM")).upper() == "GFM",
        is_kramdown=is_kramdown,
        parses_html_blocks=kramdown.get("parse_block_html") is True,
        id_prefix="".join(texts_in(kramdown.get("auto_id_prefix"))) if is_kramdown else "",
    )
    return Renderer(
        name=NAME,
        title="Jekyll",
        folder=config.source,
        dialect=dialect,
        config=config,
        config_file=config.file,
        shows=shows,
        has_navigation=True,
    )
