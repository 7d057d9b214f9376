"""The stale names of a project.

What was found in a document is kept until it changes, or the commit, the set of files, or a file that was consulted.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.base.processes import in_background
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.records import NOTHING_STALE, StaleName, StaleReport
from sayso.git import GitError
from sayso.git.commits import Checkout, read_checkout
from sayso.project.project import Project

_NO_CHECKOUT = Checkout(head="", shallow_boundary="", is_partial=False, packs=[], remote_urls={}, branches={})


class _Inputs(NamedTuple):
    """Files that the stored answers rest on, and one stamp for them all."""

    files: str  # joined by NUL, which is quick to store and to load
    stamp: str | None

    @classmethod
    def of(cls, project: Project, files: Iterable[str]) -> "_Inputs":
        names = sorted(files)
        return cls(files="\0".join(names), stamp=project.tree.stamp_of_all(names))

    @property
    def names(self) -> list[str]:
        return self.files.split("\0") if self.files else []

    def are_unchanged(self, project: Project) -> bool:
        return self.stamp is not None and self.stamp == project.tree.stamp_of_all(self.names)


def find_stale_names(project: Project) -> StaleReport:
    """Return the names in the project's documents that the repository once had, and now has not."""
    return Audit(project).report()


class Audit:
    """Decides how much of the stored answer still holds, and has the rest judged."""

    def __init__(self, project: Project) -> None:
        self._project = project
        tree = project.tree
        wait_for_checkout = in_background(lambda: _read_checkout(tree.repository))
        listing = "\0".join([*tree.files, *tree.folders, *project.documents])
        has_parsers = find_spec("tree_sitter") is not None
        setting = cache.digest(f"{project.config}{project.dialect}{has_parsers}{listing}")
        self._memo = Memo(project, "report", setting)
        self._stamps = [tree.stamp(path) for path in project.documents]
        self._documents_stamp = cache.digest(str(self._stamps))
        self._consulted = _Inputs(*self._memo.get("consulted") or ("", None))
        are_files_unchanged = self._consulted.are_unchanged(project)
        self._checkout = wait_for_checkout()
        self._holds = are_files_unchanged and self._memo.get("checkout") == cache.digest(str(self._checkout))

    def names_in(self, documents: Collection[str]) -> list[StaleName]:
        """Return the stale names of a few documents. That is quicker if they are known to have none."""
        stored = self._stored_report()
        if stored and not any(stale.document in documents for stale in stored.names):
            return []  # new code can bring a name back, but cannot make one stale
        return [stale for stale in self.report().names if stale.document in documents]

    def _stored_report(self) -> StaleReport | None:
        """Return the last report, unless a document or a consulted file has changed. Other code may have."""
        stored = self._memo.get("report", self._documents_stamp)
        if not stored or not self._holds or not all(self._stamps):
            return None
        return StaleReport.unpack(stored)

    def report(self) -> StaleReport:
        """Return the current report."""
        searched = _Inputs(*self._memo.get("searched") or ("", None))
        self._holds = self._holds and searched.are_unchanged(self._project)
        return self._stored_report() or self._judge(searched)

    def _judge(self, searched: _Inputs) -> StaleReport:
        from sayso.documents.stale.judging import judge_documents, without_historical

        project = self._project
        memo = self._memo
        documents = list(project.documents)
        verdicts: dict[str, StaleReport] = {}
        outdated = documents
        if self._holds:
            old_stamps, rows = memo.get("verdicts")
            verdicts = {path: StaleReport.unpack(row) for path, row in rows.items()}
            stamps = zip(documents, self._stamps, old_stamps, strict=True)
            outdated = [path for path, stamp, old_stamp in stamps if not stamp or stamp != old_stamp]

        judged = judge_documents(project, self._checkout, outdated)
        verdicts = {path: verdict for path, verdict in (verdicts | judged.verdicts).items() if verdict != NOTHING_STALE}
        unchecked: Counter[str] = Counter()
        for verdict in verdicts.values():
            unchecked.update(verdict.unchecked)
        names = sorted(stale for verdict in verdicts.values() for stale in verdict.names)
        report = StaleReport(
            names=without_historical(project, names),
            unchecked=dict(unchecked),
            judged_links=sum(verdict.judged_links for verdict in verdicts.values()),
        )

        if self._holds:
            judged.consulted.update(self._consulted.names)
            judged.searched.update(searched.names)
        # These belong together, and are always written at once.
        memo.put("checkout", cache.digest(str(self._checkout)))
        memo.put("consulted", _Inputs.of(project, judged.consulted))
        memo.put("searched", _Inputs.of(project, judged.searched))
        memo.put("verdicts", (self._stamps, verdicts))
        memo.put("report", report, self._documents_stamp)
        memo.save()
        return report


def _read_checkout(top: Path | None) -> Checkout:
    if top:
        with suppress(GitError):
            return read_checkout(top)
    return _NO_CHECKOUT
