"""MkDocs as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.filetree import Tree
from sayso.renderers.contract import ProjectView, Renderer

if TYPE_CHECKING:
    from sayso.renderers.mkdocs.config import MkDocsSite
    from sayso.renderers.site import Site

NAME = "mkdocs"
SIGNS = frozenset({"mkdocs.yml", "mkdocs.yaml"})


def detect(tree: Tree, sign: str) -> list[Renderer]:
    if not tree.is_file(sign):
        return []
    from sayso.renderers.mkdocs.config import read_config

    return [_renderer(read_config(tree, sign))]


def default(folder: str) -> Renderer:
    from sayso.renderers.mkdocs.config import MkDocsSite

    return _renderer(MkDocsSite(docs=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "Site":
    from sayso.renderers.mkdocs.links import MkDocsLinkSite

    return MkDocsLinkSite(project, renderer)


def _renderer(config: "MkDocsSite") -> Renderer:
    return Renderer(
        name=NAME,
        folder=config.docs,
        dialect=config.dialect,
        config=config,
        shows=config.publishes,
        has_navigation=bool(config.nav),
    )
