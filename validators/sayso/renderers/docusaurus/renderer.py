"""Docusaurus as a `RendererKind`: how a site is detected and set up."""

from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.docusaurus.config import DocusaurusConfig
    from sayso.renderers.site import LinkSite

NAME = "docusaurus"
SIGNS = frozenset(f"docusaurus.config.{ending}" for ending in ("js", "ts", "mjs", "cjs", "mts"))


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if not tree.is_file(sign):
        return []
    from sayso.renderers.docusaurus.config import read_config

    config = read_config(tree, sign, stated)
    folders = [*(content.folder for content in config.contents), child(config.home, "i18n")]
    return [_renderer(folder, config, has_navigation=folder == folders[0]) for folder in dict.fromkeys(folders)]


def default(folder: str) -> Renderer:
    from sayso.renderers.docusaurus.config import DocusaurusConfig
    from sayso.renderers.docusaurus.content import Content, ContentKind

    home = parent(folder)
    docs = Content(kind=ContentKind.DOCS, folder=folder, route="/docs")
    config = DocusaurusConfig(home=home, contents=(docs,), static=(child(home, "static"),), routes_are_code="presets")
    return _renderer(folder, config, has_navigation=False)


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.docusaurus.links import DocusaurusLinkSite

    return DocusaurusLinkSite(project, renderer)


def _renderer(folder: str, config: "DocusaurusConfig", *, has_navigation: bool) -> Renderer:
    from sayso.renderers.docusaurus.syntax import MdxDialect

    return Renderer(
        name=NAME,
        title="Docusaurus",
        folder=folder,
        dialect=MdxDialect(),
        config=config,
        config_file=config.file,
        has_navigation=has_navigation,
        site_id=config.file or None,
    )
