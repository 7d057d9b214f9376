"""The commits that lead to HEAD, and what each changed. They are stored, so a new commit costs only that commit."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.records import Fate
from sayso.git import GitError, commits
from sayso.git.commits import Checkout, CommitChanges
from sayso.project.project import Project

_MOST_TIPS = 20
_MOST_UNSTORED_COMMITS = 20
_SECONDS_IN_A_DAY = 86_400
_LATEST_TIME = 2**35  # a commit may claim a date that no calendar can show


class Change(NamedTuple):
    """What one commit did to one file. A blob is empty where the file is absent."""

    moment: int  # the commit's place in the timeline, where the first is 0
    path: str  # from the repository's top
    old_blob: str
    new_blob: str


class _Log(NamedTuple):
    """Every commit that has been read, on whichever branch. A commit is known by its index in `ids`."""

    tips: list[str]
    ids: list[str]
    times: list[int]
    parents: list[list[int]]
    subjects: list[str]
    changes: dict[str, str]  # by path, lines of `COMMIT OLD_BLOB NEW_BLOB STATUS`, which are split only on demand


class Timeline:
    """The commits that lead to HEAD, as one line in which each comes after its parents. Git is asked on first use."""

    def __init__(self, project: Project, top: Path, checkout: Checkout) -> None:
        self.top = top
        self.checkout = checkout
        self._project = project
        self._changes: dict[str, list[Change]] = {}

    @property
    def now(self) -> int:
        """The moment of the working tree, which comes after every commit."""
        return len(self._line)

    @cached_property
    def paths(self) -> list[str]:
        """Every file that any known commit had, sorted."""
        return sorted(self._log.changes)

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

    def moments_since(self, commit: str) -> set[int] | None:
        """Return the moments of the commits that do not lead to this one, or None if it does not lead to HEAD."""
        index = self._indexes.get(commit)
        if index is None or index not in self._moments:
            return None
        return {self._moments[later] for later in self._moments.keys() - self._ancestors(index)}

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
    def _log(self) -> _Log:
        """The stored commits and the new ones. If git cannot read those, HEAD is not among them."""
        head = self.checkout.head
        memo = Memo(self._project, "history", cache.digest(self.checkout.shallow_boundary))
        stored = memo.get("log")
        log = _Log(*stored) if stored else _Log(tips=[], ids=[], times=[], parents=[], subjects=[], changes={})
        if not head or head in log.ids:
            return log
        with suppress(GitError):
            new = commits.commits_between(self.top, log.tips, head)
            _extend(log, new)
            log.tips[:] = [head, *log.tips[:_MOST_TIPS]]
            # To read a few commits again is quicker than to write them all.
            if len(new) > _MOST_UNSTORED_COMMITS or not stored:
                memo.put("log", log)
                memo.save()
        return log


def _change(moment: int, path: str, blobs: str) -> Change:
    old_blob, new_blob, status = blobs.split(" ")
    if status == "A":
        old_blob = ""
    elif status == "D":
        new_blob = ""
    return Change(moment, path, old_blob, new_blob)


def _extend(log: _Log, found: list[CommitChanges]) -> None:
    """Add the commits that the log lacks, each after its parents."""
    indexes = {commit: index for index, commit in enumerate(log.ids)}
    new = {commit.id: commit for commit in found if commit.id not in indexes}
    rows = defaultdict(list)
    pending = list(new.values())
    while pending:
        commit = pending.pop()
        if commit.id in indexes:
            continue
        awaited = [new[parent] for parent in commit.parents if parent in new and parent not in indexes]
        if awaited:
            pending += [commit, *awaited]
            continue
        index = len(indexes)
        indexes[commit.id] = index
        parents = [indexes[parent] for parent in commit.parents if parent in indexes]
        log.ids.append(commit.id)
        log.parents.append(parents)
        log.subjects.append(commit.subject)
        # Clocks can be wrong, so a commit counts as later than its parents whatever its date says.
        log.times.append(max([commit.time, *(log.times[parent] + 1 for parent in parents)]))
        for path, blobs in zip(commit.paths, commit.blobs, strict=True):
            rows[path].append(f"{index} {blobs}\n")
    for path, lines in rows.items():
        log.changes[path] = log.changes.get(path, "") + "".join(lines)
