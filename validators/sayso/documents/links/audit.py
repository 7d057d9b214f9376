"""How many references hold, and which do not. Each page's result is cached until something that it rests on changes."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from sayso.documents.links import page_result
from sayso.documents.links.build_output import PROBLEMS_OF_ABSENCE, build_output_among
from sayso.documents.links.hints import RECENT_COMMITS
from sayso.documents.links.judging import PageJudge
from sayso.documents.links.page_result import BrokenReference, PageResult, SiteResults, included_by
from sayso.documents.links.references import ProjectLinks
from sayso.documents.links.result_store import ResultStore
from sayso.renderers.verdicts import LinkProblem, UncheckedReason

if TYPE_CHECKING:
    from sayso.documents.links.site_results import SiteResultStore

_BUILD_OUTPUT = "build-output"  # the reason for not checking a link to what git ignores
_NAVIGATION = ""  # stands for a page among the results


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
        self._judge = PageJudge(links.project, commits)

        self.checked = 0
        self.broken: dict[LinkProblem | None, list[BrokenReference]] = {problem: [] for problem in LinkProblem}
        self.unchecked: Counter[str] = Counter()
        self.details: Counter[tuple[str, str]] = Counter()  # by reason and sentence
        pages = self._project.pages
        external = pages.external_link_count - sum(pages[path].external for path in uncounted)
        if external:
            self.unchecked[UncheckedReason.EXTERNAL.value] = external
        results = self._results()
        for result in results.values():
            for entry in result.broken:
                self.broken[entry[0].verdict.problem].append(entry)
        self._count(result for page, result in results.items() if page not in uncounted)
        self._set_build_output_apart()
        # Only the build can tell whether these hold.
        built = sum(1 for reference, _ in self.broken[LinkProblem.IGNORED] if reference.page not in uncounted)
        if built:
            self.checked -= built
            self.unchecked[_BUILD_OUTPUT] = built

    def _count(self, results: Iterable[PageResult]) -> None:
        for result in results:
            self.checked += result.checked
            if not result.unchecked:
                continue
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
        if not built and not self.broken[LinkProblem.IGNORED]:
            return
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

    def _results(self) -> dict[str, PageResult]:
        """Return the result of each page that people read, and then that of the sites' navigation."""
        results, sites = self._results_by_page()
        included_by_others = included_by(results) - included_by(sites.pages)
        for snippet in sites.snippets | self._links.only_included(included_by_others):
            results.pop(snippet, None)
        results[_NAVIGATION] = sites.navigation
        return results

    def _results_by_page(self) -> tuple[dict[str, PageResult], SiteResults]:
        """Take from the cache what still holds, judge the other pages, and store what will last."""
        pages = self._project.pages.with_links()
        store = ResultStore(self._project)
        results = store.load(pages)
        outdated = [page for page in pages if page not in results or not self._judge.still_holds(results[page])]
        site_store = self._site_store(store, outdated)
        sites = site_store.load() if site_store else None
        if sites:
            results.update(sites.pages)
            outdated = [page for page in outdated if page not in sites.pages]

        fresh, probes = self._judge.judge(outdated)
        results.update(page_result.unpack(fresh))
        store.save({page: fresh[page] for page in outdated if self._will_last(page, results[page])}, probes)
        if not sites:
            sites = self._judge.judge_sites({page: results[page] for page in outdated})
            if site_store:
                site_store.save(sites, probes | self._tree.take_probes())
        # Which of two equal findings is reported must not depend on which page came from the cache.
        return {page: results[page] for page in pages}, sites

    def _site_store(self, store: ResultStore, outdated: list[str]) -> "SiteResultStore | None":
        """Return the store for the results that rest on a whole site, if some of these pages belong to a site."""
        project = self._project
        if all(project.documents[page] is project.renderers.github for page in outdated):
            return None
        from sayso.documents.links.site_results import SiteResultStore

        return SiteResultStore(project, store.shape, self._judge)

    def _will_last(self, page: str, result: PageResult) -> bool:
        """Return whether a result rests on files alone, of which none has changed while it was being read."""
        if result.inputs is None or page not in self._project.pages.keys_by_path:
            return False
        return all(map(self._tree.is_unchanged, (page, *result.inputs)))
