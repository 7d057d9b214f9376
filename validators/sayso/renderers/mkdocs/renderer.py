"""MkDocs as a `RendererKind`: how a site is detected and set up."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.mkdocs.config import MkDocsConfig
    from sayso.renderers.site import LinkSite

NAME = "mkdocs"
# ProperDocs is a fork of MkDocs that reads the same configuration.
SIGNS = frozenset({"mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml"})


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if not tree.is_file(sign):
        return []
    from sayso.renderers.mkdocs.config import read_config
    from sayso.renderers.mkdocs.detection import merged_files

    if sign in merged_files(tree, SIGNS):
        return []
    config = read_config(tree, sign)
    renderer = _renderer(config)
    sub_sites = [
        replace(renderer, folder=site.docs, config_file=site.file, has_navigation=False) for site in config.sub_sites
    ]
    return [*sub_sites, renderer]


def default(folder: str) -> Renderer:
    from sayso.renderers.mkdocs.config import MkDocsConfig

    return _renderer(MkDocsConfig(docs=folder))


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.mkdocs.links import MkDocsLinkSite

    return MkDocsLinkSite(project, renderer)


def _renderer(config: "MkDocsConfig") -> Renderer:
    return Renderer(
        name=NAME,
        title="MkDocs",
        folder=config.docs,
        dialect=config.dialect,
        config=config,
        config_file=config.file,
        shows=config.publishes,
        has_navigation=config.has_entries,
    )
