"""Every reference in a project, and what it points to."""

from collections.abc import Iterator

from sayso.base.paths import basename
from sayso.documents.links.sites import LinkSites
from sayso.project.project import Project
from sayso.renderers.registry import REPOSITORY_FILES
from sayso.renderers.verdicts import Reference


class ProjectLinks:
    """The references of one project. Those to other hosts are left out: each page's facts only count them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.sites = LinkSites(project)

    def __iter__(self) -> Iterator[Reference]:
        references = []
        included = set()
        for page in self.project.pages.with_links():
            references += self.on_page(page)
            included |= self.sites.of(page).parts_of(page)
        snippets = self.only_included(included)
        for reference in references:
            if reference.page not in snippets:
                yield reference
        yield from self.in_navigation()

    def on_page(self, page: str) -> list[Reference]:
        """Return the references that a reader of that page gets, those of its snippets included."""
        return list(self.sites.of(page).references(page))

    def only_included(self, included: set[str]) -> set[str]:
        """Return the included files that nobody reads on their own. They are judged only where they are shown."""
        unpublished = [file for file in included if not self.sites.of(file).is_read_alone(file)]
        return {file for file in unpublished if not self._is_read_on_github(file)}

    def in_navigation(self) -> Iterator[Reference]:
        """Yield the references in the configuration of each site."""
        for renderer in self.project.renderers:
            if renderer.has_navigation:
                yield from self.sites.rendered_by(renderer).navigation()

    def _is_read_on_github(self, file: str) -> bool:
        renderers = self.project.renderers
        return renderers.of(file) is renderers.github and bool(REPOSITORY_FILES.fullmatch(basename(file)))
