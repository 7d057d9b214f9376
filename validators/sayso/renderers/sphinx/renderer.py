"""Sphinx as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite
    from sayso.renderers.sphinx.config import SphinxConfig

NAME = "sphinx"
SIGNS = frozenset({"conf.py"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    text = tree.text_or_nothing(sign)
    has_markdown_index = tree.is_file(child(parent(sign), "index.md"))
    may_use_myst = "myst_" in text or "canonical_sphinx" in text or has_markdown_index or sign in stated
    if not may_use_myst or not tree.is_file(sign):
        return []
    from sayso.renderers.sphinx.conf_py import read_config

    config = read_config(tree, sign, stated)
    if config is None:
        return []
    return [_renderer(config)]


def default(folder: str) -> Renderer:
    from sayso.renderers.sphinx.config import SphinxConfig

    return _renderer(SphinxConfig(folder=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.sphinx.links import SphinxLinkSite

    return SphinxLinkSite(project, renderer)


def _renderer(config: "SphinxConfig") -> Renderer:
    from sayso.renderers.sphinx.syntax import MystDialect

    return Renderer(
        name=NAME,
        title="Sphinx",
        folder=config.folder,
        dialect=MystDialect(math="dollarmath" in config.syntax, syntax=config.syntax, url_schemes=config.url_schemes),
        config=config,
        config_file=config.file,
        shows=config.shows,
        has_navigation=True,
    )
