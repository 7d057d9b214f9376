"""Mintlify as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import basename, child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.mintlify.config import MintlifyConfig
    from sayso.renderers.site import LinkSite

NAME = "mintlify"
SIGNS = frozenset({"docs.json", "mint.json"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    text = tree.text_or_nothing(sign)
    if '"navigation"' not in text and "mintlify.com/" not in text:
        return []
    from sayso.renderers.mintlify.config import read_config

    is_superseded = basename(sign) == "mint.json" and detect(tree, child(parent(sign), "docs.json"), stated)
    config = None if is_superseded else read_config(tree, sign)
    return [_renderer(config)] if config else []


def default(folder: str) -> Renderer:
    from sayso.renderers.mintlify.config import MintlifyConfig

    return _renderer(MintlifyConfig(folder=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.mintlify.links import MintlifyLinkSite

    return MintlifyLinkSite(project, renderer)


def _renderer(config: "MintlifyConfig") -> Renderer:
    from sayso.renderers.mintlify.syntax import MintlifyDialect

    return Renderer(
        name=NAME,
        title="Mintlify",
        folder=config.folder,
        dialect=MintlifyDialect(),
        config=config,
        config_file=config.file,
        shows=config.shows,
        has_navigation=bool(config.navigation),
    )
