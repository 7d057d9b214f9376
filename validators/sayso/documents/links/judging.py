"""Judging the references of pages, and telling whether an earlier result still holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base import cache
from sayso.base.processes import map_batches_in_parallel
from sayso.documents.links import page_result
from sayso.documents.links.hints import HintCause, Hints
from sayso.documents.links.page_result import BrokenReference, PageResult, SiteResults, included_by
from sayso.documents.links.references import ProjectLinks
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.verdicts import LinkProblem, Reference

if TYPE_CHECKING:
    from sayso.documents.links.yaml_scalars import Scalars

# Git may know where such a target went.
_PROBLEMS_THAT_GIT_EXPLAINS = (LinkProblem.MISSING, LinkProblem.OUTSIDE, LinkProblem.BAD_INCLUDE)


class PageJudge:
    """Judges the pages of one project. It has link sites of its own, so that it sees every probe behind a verdict."""

    def __init__(self, project: Project, commits: int | None) -> None:
        self._project = project
        self._tree = project.tree
        self._links = ProjectLinks(project)
        self._hints = Hints(self._links, commits)

    def judge(self, pages: list[str]) -> tuple[dict[str, bytes], set[str]]:
        """Return the packed result of each page, and the probes of the tree that they rest on."""
        packed_results: dict[str, bytes] = {}
        probes: set[str] = set()
        self._project.pages.fetch(pages)
        self._tree.note_probes()
        batches = map_batches_in_parallel(self._judge_batch, pages, fork_only=True)
        for packed_batch, probes_of_batch, files_read in batches:
            self._tree.files_read.update(files_read)
            packed_results.update(packed_batch)
            probes.update(probes_of_batch)
        return packed_results, probes

    def judge_sites(self, results: dict[str, PageResult]) -> SiteResults:
        """Return those of the results whose inputs are not known, with the rest of what concerns a whole site."""
        pages = {page: result for page, result in results.items() if result.inputs is None}
        return SiteResults(
            pages=pages,
            navigation=self._summarise(list(self._links.in_navigation()), inputs=None),
            snippets=self._links.only_included(included_by(pages)),
        )

    def still_holds(self, result: PageResult) -> bool:
        """Return whether the files that a result rests on are as they were, and git says the same."""
        if result.git_digest and result.git_digest != self.git_digest:
            return False
        return not result.inputs or self._content_ids(result.inputs) == result.inputs

    def _judge_batch(self, pages: Sequence[str]) -> tuple[dict[str, bytes], set[str], set[str]]:
        """This may run in another process, so it also returns the probes made and the other files read there."""
        packed_results = {page: page_result.pack(page, self._judge_page(page)) for page in pages}
        return packed_results, self._tree.take_probes(), self._tree.files_read.difference(self._project.documents)

    def _judge_page(self, page: str) -> PageResult:
        site = self._links.sites.of(page)
        references = self._links.on_page(page)
        result = self._summarise(references, site.inputs(page, references), page)
        is_plain = site.renderer is self._project.renderers.github and not result.broken and not result.unchecked
        targets = self._targets(references) if is_plain else None
        return result._replace(included=sorted(site.parts_of(page)), targets=targets)

    def _summarise(self, references: list[Reference], inputs: set[str] | None, page: str = "") -> PageResult:
        checked = 0
        unchecked: dict[str, int] = {}
        details: Counter[tuple[str, str]] = Counter()
        broken = []
        rests_on_git = False
        for reference in references:
            verdict = reference.verdict
            if verdict.unchecked:
                reason = verdict.unchecked.value
                unchecked[reason] = unchecked.get(reason, 0) + 1
                if " " in verdict.detail:  # a sentence, and not a note that is left from following the path
                    details[reason, verdict.detail] += 1
                continue
            checked += 1
            if verdict.problem:
                broken.append(self._with_hint(reference))
                if verdict.problem in _PROBLEMS_THAT_GIT_EXPLAINS:
                    rests_on_git = True
        return PageResult(
            checked=checked,
            unchecked=unchecked,
            details=[(reason, detail, count) for (reason, detail), count in details.items()],
            included=[],
            inputs=None if inputs is None else self._content_ids(inputs | self._hints.consulted[page]),
            git_digest=self.git_digest if rests_on_git and inputs is not None else "",
            targets=None,
            broken=broken,
        )

    def _targets(self, references: list[Reference]) -> str | None:
        """Return what sound links reach on GitHub, or None if a symlink or a folder's choice of README decides too."""
        targets = set()
        for _, _, link, verdict in references:
            kind, path = self._tree.find(verdict.target or "")
            if path != verdict.target:
                return None
            if kind is EntryKind.FILE:
                targets.add(path)
            elif "#" in link.target:
                return None
            else:
                targets.add(f"{path}/")
        return "\0".join(targets)

    def _with_hint(self, reference: Reference) -> BrokenReference:
        """Return a broken reference with its hint, and with its exact place if `--fix` may edit it."""
        hint = self._hints.of(reference)
        if hint is None or not hint.certain:
            return reference, hint
        for placed in self._scalars.occurrences(reference):
            if placed.link.target_line >= reference.link.target_line:
                return placed, hint
        return reference, hint._replace(cause=HintCause.GUESS)

    def _content_ids(self, files: Iterable[str]) -> dict[str, str | None] | None:
        """Return a name for each file's content, or None if one of them has none. A page's key is at hand already."""
        page_keys = self._project.pages.keys_by_path
        ids = {file: page_keys.get(file) or self._tree.content_id(file) for file in files}
        return ids if all(ids.values()) else None

    @cached_property
    def _scalars(self) -> "Scalars":
        from sayso.documents.links.yaml_scalars import Scalars

        return Scalars(self._project)

    @cached_property
    def git_digest(self) -> str:
        """A digest of what git says of renames."""
        return cache.digest(str(self._hints.renames.chains))
