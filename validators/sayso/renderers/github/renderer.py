"""GitHub as a `RendererKind`. Nothing detects it: it is what remains."""

from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.markdown.dialect import Dialect
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

NAME = "github"
SIGNS: frozenset[str] = frozenset()

GITHUB = Renderer(name=NAME, title="GitHub", folder="", dialect=Dialect())


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    return []


def default(folder: str) -> Renderer:
    """Return the one GitHub renderer, which is the same in every folder."""
    return GITHUB


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.site import LinkSite

    return LinkSite(project, renderer)
