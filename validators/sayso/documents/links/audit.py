"""How many references hold, and which do not. Each page's result is cached until something that it rests on changes."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.links.build_output import PROBLEMS_OF_ABSENCE, build_output_among
from sayso.documents.links.hints import RECENT_COMMITS, Hint, HintCause, Hints
from sayso.documents.links.references import ProjectLinks
from sayso.documents.links.yaml_scalars import Scalars
from sayso.markdown.page import Link
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

BrokenReference = tuple[Reference, Hint | None]

_BUILD_OUTPUT = "build-output"  # the reason for not checking a link to what git ignores
_NAVIGATION = ""  # stands for a page among the results
# Calling an enum costs ten times a look-up.
_STYLES = {style.value: style for style in LinkStyle}
_PROBLEMS = {problem.value: problem for problem in LinkProblem}
_CAUSES = {cause.value: cause for cause in HintCause}


class _PageResult(NamedTuple):
    """What the references of one page come to, and what that rests on."""

    checked: int
    unchecked: dict[str, int]  # by reason
    details: list[tuple[str, str, int]]  # of the unchecked: a reason, the sentence that explains it, and a count
    included: list[str]  # the snippets whose links are counted here
    inputs: dict[str, str | None] | None  # the ids of the other files that were read; None if that is not known
    git_digest: str  # of what git said, where that mattered
    broken: list[BrokenReference]


class LinkAudit:
    """The verdicts on all references of a project: how many were checked, which are broken, and what was left out."""

    def __init__(
        self, links: ProjectLinks, commits: int | None = RECENT_COMMITS, *, uncounted: Collection[str] = ()
    ) -> None:
        """Renames are looked for in the last `commits` commits; None is all of history.

        The links of the `uncounted` pages are judged, and left out of the numbers.
        """
        self._links = links
        self._project = links.project
        self._tree = links.project.tree
        self._hints = Hints(links, commits)
        self._scalars = Scalars(links.project)

        self.checked = 0
        self.broken: dict[LinkProblem | None, list[BrokenReference]] = {problem: [] for problem in LinkProblem}
        self.unchecked: Counter[str] = Counter()
        self.details: Counter[tuple[str, str]] = Counter()  # by reason and sentence
        pages = self._project.pages
        external = pages.external_link_count - sum(pages[path].external for path in uncounted)
        if external:
            self.unchecked[UncheckedReason.EXTERNAL.value] = external
        for page, result in self._results().items():
            for reference, hint in result.broken:
                self.broken[reference.verdict.problem].append((reference, hint))
            if page not in uncounted:
                self._count(result)
        self._set_build_output_apart()
        # Only the build can tell whether these hold.
        built = sum(1 for reference, _ in self.broken[LinkProblem.IGNORED] if reference.page not in uncounted)
        if built:
            self.checked -= built
            self.unchecked[_BUILD_OUTPUT] = built

    def _count(self, result: _PageResult) -> None:
        self.checked += result.checked
        for reason, count in result.unchecked.items():
            self.unchecked[reason] += count
        for reason, detail, count in result.details:
            self.details[reason, detail] += count

    def _set_build_output_apart(self) -> None:
        """File the links to build output under `IGNORED`, without a hint, and the other absent targets elsewhere.

        This is not cached, since git also reads ignore rules from outside the project.
        """
        absent = [entry for problem in PROBLEMS_OF_ABSENCE for entry in self.broken[problem]]
        built = build_output_among(self._tree, [reference.verdict for reference, _ in absent])
        for problem in PROBLEMS_OF_ABSENCE:
            self.broken[problem] = []
        for reference, hint in absent:
            verdict = reference.verdict
            if verdict.target in built:
                self.broken[LinkProblem.IGNORED].append((reference, None))
            elif verdict.problem is LinkProblem.IGNORED:
                self.broken[LinkProblem.MISSING].append((reference, hint))
            else:
                self.broken[verdict.problem].append((reference, hint))

    def _results(self) -> dict[str, _PageResult]:
        """Return the result of each page that people read, and then that of the sites' navigation."""
        results = self._results_by_page()
        included = {file for result in results.values() for file in result.included}
        for snippet in self._links.only_included(included):
            results.pop(snippet, None)
        results[_NAVIGATION] = self._summarise(list(self._links.in_navigation()), page=None)
        return results

    def _results_by_page(self) -> dict[str, _PageResult]:
        """Take from the cache what still holds, judge the other pages, and store what will last."""
        pages = self._project.pages.with_links()
        page_keys = self._project.pages.keys_by_path
        # Links may lead into folders beyond the project's own, and then the verdicts rest on those too.
        outer_store = cache.Store("outer-folders")
        own_digest = self._project_digest(set())
        known_folders = set(json.loads(outer_store.get(own_digest) or "[]"))
        table = cache.Table("links", self._project_digest(known_folders) if known_folders else own_digest)
        stored = table.load()

        kept = {page: stored[page] for page in pages if page in stored and stored[page][0] == page_keys.get(page)}
        results = _unpack({page: packed for page, (_, packed) in kept.items()})
        outdated = [page for page in pages if page not in results or not self._still_holds(results[page])]
        fresh, listed_folders = self._judge_pages(outdated)
        results.update(_unpack(fresh))

        lasting = [page for page in outdated if page in page_keys and self._will_last(page, results[page])]
        if not lasting:
            return results
        if not listed_folders <= known_folders:
            outer_folders = known_folders | listed_folders
            outer_store.put_many({own_digest: cache.pack(sorted(outer_folders))})
            table = cache.Table("links", self._project_digest(outer_folders))
        kept.update({page: (page_keys[page], fresh[page]) for page in lasting})
        table.save(kept)
        return results

    def _will_last(self, page: str, result: _PageResult) -> bool:
        """Return whether a result rests on files alone, of which none has changed while it was being read."""
        return result.inputs is not None and all(map(self._tree.is_unchanged, (page, *result.inputs)))

    def _judge_pages(self, pages: list[str]) -> tuple[dict[str, bytes], set[str]]:
        """Return the packed result of each page, and the folders beyond the project's own that were listed for them."""
        packed_results = {}
        listed_folders: set[str] = set()
        answers = map_in_parallel(self._judge_page, pages, fork_only=True)
        for page, (packed, folders) in zip(pages, answers, strict=True):
            packed_results[page] = packed
            listed_folders.update(folders)
        return packed_results, listed_folders

    def _judge_page(self, page: str) -> tuple[bytes, list[str]]:
        """This may run in another process, so it also returns the folders that its tree has listed."""
        result = self._summarise(self._links.on_page(page), page)
        return _pack(page, result), self._tree.listed_on_demand

    def _summarise(self, references: list[Reference], page: str | None) -> _PageResult:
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
                if verdict.unchecked is UncheckedReason.NOT_CHECKED_OUT:
                    rests_on_git = True
                continue
            checked += 1
            if verdict.problem:
                broken.append(self._with_hint(reference))
                if verdict.problem in (LinkProblem.MISSING, LinkProblem.OUTSIDE):
                    rests_on_git = True
        input_files = self._links.sites.of(page).inputs(page, references) if page else None
        if page and input_files is not None:
            input_files = input_files | self._hints.consulted[page]
        return _PageResult(
            checked=checked,
            unchecked=unchecked,
            details=[(reason, detail, count) for (reason, detail), count in details.items()],
            included=sorted(self._links.sites.of(page).parts_of(page)) if page else [],
            inputs=None if input_files is None else self._content_ids(input_files),
            git_digest=self._git_digest if rests_on_git else "",
            broken=broken,
        )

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
        """Return the id of each file's content, or None if one of them has none."""
        ids = {file: self._tree.content_id(file) for file in files}
        return ids if all(ids.values()) else None

    def _still_holds(self, result: _PageResult) -> bool:
        if result.git_digest and result.git_digest != self._git_digest:
            return False
        return not result.inputs or self._content_ids(result.inputs) == result.inputs

    def _project_digest(self, outer_folders: set[str]) -> str:
        """Digest all that every verdict rests on: which files there are, and how they are rendered."""
        project = self._project
        for folder in outer_folders:
            self._tree.names_in(folder)  # once it is listed, it is part of the tree's shape
        sites = [(renderer.name, renderer.folder, renderer.config) for renderer in project.renderers]
        return cache.digest(f"{project.config}{project.dialect}{sites}{self._tree.shape()}")

    @cached_property
    def _git_digest(self) -> str:
        return cache.digest(f"{self._hints.renames.chains}{sorted(self._tree.not_checked_out)}")


def _pack(page: str, result: _PageResult) -> bytes:
    """Pack a result as JSON. To save room, its broken references do not repeat the path of the page."""
    rows: list[Any] = []
    for reference, hint in result.broken:
        file = "" if reference.file == page else reference.file
        rows.append((file, reference.link, reference.verdict, hint))
    return cache.pack(result._replace(broken=rows) if rows else result)


def _unpack(packed_results: dict[str, bytes]) -> dict[str, _PageResult]:
    # This runs for every finding of a warm run. One call parses all the JSON,
    # and `tuple.__new__` is quicker than a record's own constructor.
    make: Any = tuple.__new__
    rows = json.loads(b"[%b]" % b",".join(packed_results.values()))
    results = {}
    for page, row in zip(packed_results, rows, strict=True):
        result = make(_PageResult, row)
        for index, (file, link_row, verdict_row, hint_row) in enumerate(result.broken):
            target, problem, _, style, detail = verdict_row
            verdict = make(LinkVerdict, (target, _PROBLEMS[problem], None, _STYLES[style], detail))
            reference = make(Reference, (page, file or page, make(Link, link_row), verdict))
            hint = None
            if hint_row:
                written, hinted_target, cause = hint_row
                hint = make(Hint, (written, hinted_target, _CAUSES[cause]))
            result.broken[index] = (reference, hint)
        results[page] = result
    return results
