"""Docusaurus as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.docusaurus.config import DocusaurusConfig
    from sayso.renderers.site import LinkSite

NAME = "docusaurus"
SIGNS = frozenset(f"docusaurus.config.{ending}" for ending in ("js", "ts", "mjs", "cjs", "mts"))

# The folders beside the configuration that hold pages, apart from the docs.
_CONTENT_FOLDERS = ("blog", "src/pages", "versioned_docs", "i18n")


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if tree.find(sign).kind not in (EntryKind.FILE, EntryKind.FOLDER):
        return []
    from sayso.renderers.docusaurus.config import read_config

    config = read_config(tree, sign)
    other_folders = [child(config.home, name) for name in _CONTENT_FOLDERS]
    return [_renderer(folder, config) for folder in (config.docs, *other_folders)]


def default(folder: str) -> Renderer:
    from sayso.renderers.docusaurus.config import DocusaurusConfig

    return _renderer(folder, DocusaurusConfig(home=parent(folder), docs=folder, generates_docs=True))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.docusaurus.links import DocusaurusLinkSite

    return DocusaurusLinkSite(project, renderer)


def _renderer(folder: str, config: "DocusaurusConfig") -> Renderer:
    from sayso.renderers.docusaurus.syntax import MdxDialect

    return Renderer(name=NAME, title="Docusaurus", folder=folder, dialect=MdxDialect(), config=config, site_id=config)
