"""VitePress as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

NAME = "vitepress"
SIGNS: frozenset[str] = frozenset()


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    return []


def default(folder: str) -> Renderer:
    from sayso.renderers.generic.syntax import GenericDialect

    return Renderer(name=NAME, title="VitePress", folder=folder, dialect=GenericDialect())


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.generic.links import GenericLinkSite

    return GenericLinkSite(project, renderer)
