"""Which files a check spares: test fixtures, vendored code, templates and generated files."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

from sayso.base.findings import Finding, Spared, SparedKind
from sayso.base.globs import Globs
from sayso.base.paths import is_within, parent
from sayso.documents.checking.attributes import Attributes
from sayso.documents.checking.lookalikes import Lookalike, Lookalikes
from sayso.project.project import Project

# The note by which a finding in an included file names the page that includes it.
SHOWN_ON = "shown on this page"


class Sparing:
    """Decides which files of one project are spared."""

    def __init__(self, project: Project, governed: Collection[str], named: Sequence[str]) -> None:
        """The `governed` documents are never spared, nor what the user has `named`."""
        self._project = project
        self._governed = governed
        self._named = named
        self._sites = set(project.renderers) - {project.renderers.github}
        self._always_checked = Globs(project.config.always_check)
        self._lookalikes = Lookalikes(project.tree, project.documents)
        self._attributes = Attributes(project)
        self._may_spare_any = cache(self._find_any_sign)
        self._by_default = cache(self._find_by_default)
        self._holds_no_document = cache(self._find_no_document)

    @cached_property
    def documents(self) -> dict[str, Lookalike]:
        """The spared Markdown files, each with the reason."""
        signed_folders = set(filter(self._may_spare_any, self._project.tree.folders))
        if not signed_folders:
            return {}
        paths = [path for path in self._project.documents if parent(path) in signed_folders]
        reasons = {path: self._reason(path) for path in paths}
        return {path: reason for path, reason in reasons.items() if reason}

    def split(self, findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Return the findings that are spared, and then the others."""
        paths = {finding.path for finding in findings}
        spared_paths = set(filter(self._reason, paths))
        spared = []
        others = []
        for finding in findings:
            if finding.path in spared_paths and not self._is_shown_on_a_checked_page(finding):
                spared.append(finding)
            else:
                others.append(finding)
        return spared, others

    def tally(self, findings: Iterable[Finding]) -> list[Spared]:
        """Count the spared files and their `findings` by place, the largest first."""
        document_counts = Counter(self.documents.values())
        finding_counts = Counter(self._reason(finding.path) for finding in findings)
        places = [
            Spared(path=place.path, kind=place.kind, documents=document_counts[place], findings=finding_counts[place])
            for place in {*document_counts, *finding_counts}
            if place
        ]
        return sorted(places, key=lambda place: (-place.documents, place))

    def _is_shown_on_a_checked_page(self, finding: Finding) -> bool:
        return not all(self._reason(location.path) for location in finding.related if location.note == SHOWN_ON)

    def _reason(self, path: str) -> Lookalike | None:
        lookalike = self._by_default(path)
        if not lookalike:
            return None
        for named in self._named:
            # Whoever names a package means its documents, and not the fixtures of its tests.
            if is_within(path, named) and (is_within(named, lookalike.path) or self._holds_no_document(named)):
                return None
        return lookalike

    def _find_any_sign(self, folder: str) -> bool:
        return self._lookalikes.may_hold_any(folder) or self._attributes.may_mark_any(folder)

    def _find_no_document(self, named: str) -> bool:
        return all(self._by_default(path) for path in self._project.documents if is_within(path, named))

    def _find_by_default(self, path: str) -> Lookalike | None:
        """Return why a file is spared unless the user names it."""
        if not self._may_spare_any(parent(path)):
            return None
        marks = self._attributes.marks_on(path)
        candidates = [mark.lookalike for mark in marks if mark.is_set]
        is_called_our_own = any(mark.kind is SparedKind.VENDORED and not mark.is_set for mark in marks)
        renderer = self._project.renderers.of(path)
        is_page = renderer in self._sites
        if not is_called_our_own:
            is_page_of_inner_site = is_page and bool(renderer.folder)
            candidates = [*self._lookalikes.holding(path, is_page=is_page_of_inner_site), *candidates]
        for lookalike in candidates:
            if is_page and _is_chapter(lookalike, site=renderer.folder):
                continue
            if path in self._governed or self._always_checked.match(path):
                return None
            return lookalike
        return None


def _is_chapter(lookalike: Lookalike, *, site: str) -> bool:
    """Return whether the site in a folder publishes the lookalike. A site that lies in one is itself spared."""
    if is_within(site, lookalike.path):
        return False
    # A site at the root shares its folder with the code.
    return bool(site) or not lookalike.is_unmistakable
