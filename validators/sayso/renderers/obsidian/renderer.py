"""Obsidian as a `RendererKind`: how a vault is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

NAME = "obsidian"
SIGNS = frozenset({".obsidian"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    # Git often ignores `.obsidian`, and it is a sign all the same.
    return [default(parent(sign))]


def default(folder: str) -> Renderer:
    from sayso.renderers.obsidian.syntax import ObsidianDialect

    def is_visible(path: str) -> bool:
        """Obsidian does not look into dot-folders."""
        return "/." not in f"/{path.removeprefix(folder)}"

    return Renderer(name=NAME, title="Obsidian", folder=folder, dialect=ObsidianDialect(), shows=is_visible)


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.obsidian.links import ObsidianLinkSite

    return ObsidianLinkSite(project, renderer)
