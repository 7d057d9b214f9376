"""Every reference in a project, and what it points to."""

from collections.abc import Iterator

from sayso.base.paths import basename
from sayso.documents.links.sites import Sites
from sayso.project.project import Project
from sayso.renderers.registry import REPOSITORY_FILES
from sayso.renderers.verdicts import Reference


class Links:
    """References to other hosts are only counted, in each page's facts."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.sites = Sites(project)

    def __iter__(self) -> Iterator[Reference]:
        references = [reference for path in self.project.pages.linking() for reference in self.on(path)]
        parts = self.only_included({file for page, file, *_ in references if file != page})
        yield from (reference for reference in references if reference.page not in parts)
        yield from self.in_navigation()

    def on(self, page: str) -> list[Reference]:
        """What a reader of that page gets, the links of its snippets included."""
        return [Reference(page, *judged) for judged in self.sites.of(page).references(page)]

    def only_included(self, included: set[str]) -> set[str]:
        """The snippets that nobody reads on their own. They are judged only where they are shown."""
        unpublished = (file for file in included if self.project.renderers.of(file).name == "github")
        return {file for file in unpublished if not REPOSITORY_FILES.fullmatch(basename(file))}

    def in_navigation(self) -> Iterator[Reference]:
        for renderer in self.project.renderers:
            if renderer.has_navigation:
                yield from self.sites.rendered_by(renderer).navigation()
