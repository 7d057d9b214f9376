"""Where a link leads under each renderer."""

from sayso.project.project import Project
from sayso.renderers.registry import Renderer
from sayso.renderers.site import Site


class Sites:
    """The site of each page. A renderer's module is imported only where it is used."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sites: dict[object, Site] = {}

    def of(self, path: str) -> Site:
        return self.rendered_by(self._project.documents.get(path) or self._project.renderers.of(path))

    def rendered_by(self, renderer: Renderer) -> Site:
        key = renderer.docusaurus or renderer
        if key not in self._sites:
            self._sites[key] = _kind(renderer.name)(self._project, renderer)
        return self._sites[key]


def _kind(name: str) -> type[Site]:
    match name:
        case "mkdocs":
            from sayso.renderers.mkdocs.links import MkDocs

            return MkDocs
        case "docusaurus":
            from sayso.renderers.docusaurus.links import Docusaurus

            return Docusaurus
        case "obsidian":
            from sayso.renderers.obsidian.links import Vault

            return Vault
        case "generic":
            from sayso.renderers.generic.links import UnknownGenerator

            return UnknownGenerator
    return Site
