"""The link site of each page, which knows where a link leads under that page's renderer."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from sayso.project.project import Project
from sayso.renderers.contract import Renderer
from sayso.renderers.registry import KINDS_BY_NAME

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite


class LinkSites:
    """The link sites of one project. Each is opened when it is first needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sites: dict[Hashable, LinkSite] = {}

    def of(self, path: str) -> "LinkSite":
        """Return the link site of the renderer that shows a file."""
        renderer = self._project.documents.get(path) or self._project.renderers.of(path)
        return self.rendered_by(renderer)

    def rendered_by(self, renderer: Renderer) -> "LinkSite":
        key = renderer.site_id or renderer
        if key not in self._sites:
            self._sites[key] = KINDS_BY_NAME[renderer.name].link_site(self._project, renderer)
        return self._sites[key]
