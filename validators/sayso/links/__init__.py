"""Every reference in a project, and what it points to."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from sayso.links.sites import Sites
from sayso.links.verdicts import Reference, Unchecked
from sayso.paths import basename
from sayso.project import Project
from sayso.project.renderers import REPOSITORY_FILES


class Links:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sites = Sites(project)

    @cached_property
    def references(self) -> list[Reference]:
        """All but those to other hosts. A link in a snippet is there once for each page that shows it."""
        references = [
            Reference(path, *judged)
            for path, page in self.project.pages.items()
            if page.links or page.includes or self.project.documents[path].mkdocs
            for judged in self.sites.of(path).references(path)
        ]
        # A file that exists only to be included is judged where it is shown, and not also on its own.
        included = {reference.file for reference in references if reference.file != reference.page}
        if only_included := set(filter(self._is_no_page, included)):
            references = [reference for reference in references if reference.page not in only_included]
        return references + list(self._navigation())

    @cached_property
    def broken(self) -> list[Reference]:
        return [reference for reference in self.references if reference.verdict.problem]

    @cached_property
    def unchecked(self) -> Counter[str]:
        counts = Counter(str(reason) for *_, verdict in self.references if (reason := verdict.unchecked))
        return counts + Counter({str(Unchecked.EXTERNAL): sum(page.external for page in self.project.pages.values())})

    @property
    def checked(self) -> int:
        return sum(not verdict.unchecked for *_, verdict in self.references)

    def _is_no_page(self, file: str) -> bool:
        return self.project.renderers.of(file).name == "github" and not REPOSITORY_FILES.fullmatch(basename(file))

    def _navigation(self) -> Iterator[Reference]:
        for renderer in self.project.renderers:
            if renderer.mkdocs and renderer.mkdocs.nav:
                from sayso.links.sites.mkdocs import MkDocs

                site = self.sites.rendered_by(renderer)
                assert isinstance(site, MkDocs)
                yield from (Reference(site.top_page, renderer.mkdocs.file, *judged) for judged in site.nav())
