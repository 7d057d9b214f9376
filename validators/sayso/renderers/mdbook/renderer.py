"""mdBook as a `RendererKind`: how a book is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import is_within, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.mdbook.config import BookConfig
    from sayso.renderers.site import LinkSite

NAME = "mdbook"
SIGNS = frozenset({"book.toml"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if not tree.is_file(sign):
        return []
    from dataclasses import replace

    from sayso.renderers.mdbook.config import listed_chapters, read_config

    config = read_config(tree, sign, stated)
    if config is None:
        return []
    if not is_within(parent(sign), config.source):
        return [_renderer(config)]

    # The book has no folder to itself, so the files that it does not list are the repository's.
    own_files = {config.summary, *listed_chapters(tree, config)}
    renderer = _renderer(replace(config, own_files=tuple(sorted(own_files))))
    return [replace(renderer, shows=lambda path: path in own_files or not tree.is_file(path))]


def default(folder: str) -> Renderer:
    from sayso.renderers.mdbook.config import BookConfig

    return _renderer(BookConfig(source=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.mdbook.links import BookLinkSite

    return BookLinkSite(project, renderer)


def _renderer(config: "BookConfig") -> Renderer:
    return Renderer(
        name=NAME,
        title="mdBook",
        folder=config.source,
        dialect=config.dialect,
        config=config,
        config_file=config.file,
        has_navigation=bool(config.redirects),
    )
