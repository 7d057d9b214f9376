"""The commits that lead to HEAD, and what each changed."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from sayso.documents.stale.commit_log import CommitLog, read_log
from sayso.documents.stale.gaps import UNKNOWN_GAPS, Gaps, find_gaps, noted_gaps
from sayso.documents.stale.records import Fate
from sayso.git import GitError, commits
from sayso.git.commits import Checkout

_SECONDS_IN_A_DAY = 86_400
_LATEST_TIME = 2**35  # a commit may claim a date that no calendar can show


class Change(NamedTuple):
    """What one commit did to one file. A blob is empty where the file is absent."""

    moment: int  # the commit's place in the timeline, where the first is 0
    path: str  # from the repository's top
    old_blob: str
    new_blob: str


class Timeline:
    """The commits that lead to HEAD, as one line in which each comes after its parents. Git is asked on first use."""

    def __init__(self, top: Path, checkout: Checkout) -> None:
        self.top = top
        self.checkout = checkout
        self.was_read = False
        self.has_failed = False  # git has, in a way that `gaps` does not explain, so no other clone may learn from this
        self._changes: dict[str, list[Change]] = {}

    @property
    def now(self) -> int:
        """The moment of the working tree, which comes after every commit."""
        return len(self._line)

    @cached_property
    def paths(self) -> list[str]:
        """Every file that any known commit had, sorted."""
        return sorted(self._log.changes)

    @cached_property
    def committed(self) -> dict[str, str]:
        """The blob of each file at HEAD."""
        if not self.checkout.head:
            return {}
        try:
            return commits.files_at(self.top, self.checkout.head)
        except GitError:
            self.has_failed = True
            return {}

    @cached_property
    def gaps(self) -> Gaps:
        """The old content that the clone lacks."""
        self.was_read = bool(self.checkout.head)
        try:
            return noted_gaps(self.checkout) or find_gaps(self)
        except GitError:
            self.has_failed = True
            return UNKNOWN_GAPS

    @cached_property
    def submodule_commits(self) -> set[str]:
        """The ids that stand among the blobs, and that no clone has."""
        return set(self._log.submodule_commits)

    def known_blobs(self) -> set[str]:
        """Return the blobs of HEAD and of every known commit, of any branch. Raise `GitError` if git has failed."""
        fields = "".join(self._log.changes.values()).split()
        blobs = {*fields[1::4], *fields[2::4], *self.committed.values()}
        if self.has_failed:
            raise GitError("Git cannot read the history.")
        return blobs - self.submodule_commits - {"0" * len(self.checkout.head)}

    def paths_of(self, blobs: set[str]) -> dict[str, list[str]]:
        """Return the files that had each of these blobs. One that only another branch had is left out."""
        if not blobs:
            return {}
        versions = set(self.committed.items())
        for path, rows in self._log.changes.items():
            if not blobs.isdisjoint(rows.split()):
                versions.update((path, change.old_blob) for change in self.changes(path))
                versions.update((path, change.new_blob) for change in self.changes(path))
        paths = defaultdict(list)
        for path, blob in versions:
            if blob in blobs:
                paths[blob].append(path)
        return paths

    def changes(self, path: str) -> list[Change]:
        """Return the changes to a file, oldest first."""
        if path not in self._changes:
            self._changes[path] = sorted(self._parse_changes(path))
        return self._changes[path]

    def changes_at(self, moment: int) -> list[Change]:
        """Return all that one commit changed."""
        commit = self.id_at(moment)
        parents = [self._log.ids[parent] for parent in self._log.parents[self._line[moment]]]
        (changed,) = commits.commits_between(self.top, parents, commit)
        return [_change(moment, path, blobs) for path, blobs in zip(changed.paths, changed.blobs, strict=True)]

    def was_ever_removed(self, path: str) -> bool:
        """Return whether any known commit removed a file. This is much quicker than `changes`."""
        return "D" in self._log.changes.get(path, "")

    def id_at(self, moment: int) -> str:
        """Return the id of the commit at a moment. That of the working tree is HEAD."""
        if moment >= self.now:
            return self.checkout.head
        return self._log.ids[self._line[moment]]

    def days_between(self, earlier: int, later: int) -> int:
        """Return the days from one moment to another. The working tree counts as being as old as HEAD."""
        start, end = (self._log.times[self._line[min(moment, self.now - 1)]] for moment in (earlier, later))
        return (end - start) // _SECONDS_IN_A_DAY

    def moment_of(self, commit: str) -> int | None:
        """Return the moment of a commit, or None if it does not lead to HEAD."""
        return self._moments.get(self._indexes.get(commit, -1))

    def moments_since(self, commit: str) -> set[int] | None:
        """Return the moments of the commits that do not lead to this one, of any branch, or None if it is not known."""
        index = self._indexes.get(commit)
        if index is None:
            return None
        return {self._moments[later] for later in self._moments.keys() - self._ancestors(index)}

    def stamp_up_to(self, moment: int) -> str:
        """Return a text that stands for the commits up to a moment. A merge can add to those of the past."""
        return f"{self._running_sums[min(moment + 1, self.now)]:x}"

    def fate(self, file: str, moment: int) -> Fate:
        """Return the fate of a name that went from a file at this moment."""
        if moment >= self.now:
            return Fate(file=file, is_uncommitted=True)
        index = self._line[moment]
        date = time.strftime("%Y-%m-%d", time.gmtime(min(self._log.times[index], _LATEST_TIME)))
        return Fate(file=file, commit=self._log.ids[index], date=date, subject=self._log.subjects[index])

    def _parse_changes(self, path: str) -> Iterator[Change]:
        moments = self._moments
        for row in self._log.changes.get(path, "").splitlines():
            commit, _, blobs = row.partition(" ")
            moment = moments.get(int(commit))
            if moment is not None:
                yield _change(moment, path, blobs)

    @cached_property
    def _running_sums(self) -> list[int]:
        ids = self._log.ids
        return list(accumulate((int(ids[index], 16) for index in self._line), initial=0))

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {commit: index for index, commit in enumerate(self._log.ids)}

    @cached_property
    def _moments(self) -> dict[int, int]:
        return {index: moment for moment, index in enumerate(self._line)}

    @cached_property
    def _line(self) -> list[int]:
        """The commits that lead to HEAD. Their order does not depend on the order in which they were read."""
        log = self._log
        if self.checkout.head not in self._indexes:
            return []
        ancestors = self._ancestors(self._indexes[self.checkout.head])
        return sorted(ancestors, key=lambda index: (log.times[index], log.ids[index]))

    def _ancestors(self, index: int) -> set[int]:
        parents = self._log.parents
        reached = set()
        pending = [index]
        while pending:
            commit = pending.pop()
            if commit not in reached:
                reached.add(commit)
                pending += parents[commit]
        return reached

    @cached_property
    def _log(self) -> CommitLog:
        """The known commits, or none if git cannot read them."""
        if not self.checkout.head:
            return CommitLog.empty()
        self.was_read = True
        try:
            return read_log(self.top, self.checkout)
        except GitError:
            self.has_failed = True
            return CommitLog.empty()


def _change(moment: int, path: str, blobs: str) -> Change:
    old_blob, new_blob, status = blobs.split(" ")
    if status == "A":
        old_blob = ""
    elif status == "D":
        new_blob = ""
    return Change(moment, path, old_blob, new_blob)
