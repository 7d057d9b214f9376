"""Every reference in a project, and what it points to."""

from collections.abc import Iterator

from sayso.links.sites import Sites
from sayso.links.verdicts import Reference
from sayso.project import Project


class Links:
    """References to other hosts are only counted, in each page's facts."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.sites = Sites(project)

    def __iter__(self) -> Iterator[Reference]:
        for path in self.project.pages.linking():
            yield from self.on(path)
        yield from self.in_navigation()

    def on(self, page: str) -> list[Reference]:
        """What a reader of that page gets, the links of its snippets included."""
        return [Reference(page, *judged) for judged in self.sites.of(page).references(page)]

    def in_navigation(self) -> Iterator[Reference]:
        for renderer in self.project.renderers:
            yield from self.sites.rendered_by(renderer).navigation() if renderer.mkdocs else ()
