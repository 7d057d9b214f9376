"""Every commit of a repository that has been read, in whichever clone. A new commit costs only that commit."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.git import commits
from sayso.git.commits import Checkout, CommitChanges

_MOST_TIPS = 20
_MOST_RECENT_COMMITS = 100  # to store these apart is quicker than to write all the others again
_ANCESTORS_ASKED = 200


class CommitLog(NamedTuple):
    """Commits of any branch, and what each changed. A commit is known by its index in `ids`."""

    tips: list[str]
    ids: list[str]
    times: list[int]
    parents: list[list[int]]
    subjects: list[str]
    changes: dict[str, str]  # by path, lines of `COMMIT OLD_BLOB NEW_BLOB STATUS`, which are split only on demand
    submodule_commits: list[str]  # these stand among the blobs, and no clone has them

    @classmethod
    def empty(cls) -> "CommitLog":
        return cls(tips=[], ids=[], times=[], parents=[], subjects=[], changes={}, submodule_commits=[])


def first_commit(top: Path, checkout: Checkout) -> str:
    """Return the commit with which HEAD's history starts, by which a repository is known. Raise `GitError`."""
    store = cache.Store("stale-first-commits")
    ancestry = cache.digest(checkout.clone.ancestry)
    key = f"{checkout.head} {ancestry}"
    first = store.get(key)
    if not first:
        ancestors = commits.first_parents(top, checkout.head, most=_ANCESTORS_ASKED)
        known = store.get_many([f"{commit} {ancestry}" for commit in ancestors])
        first = next(iter(known.values()), None) or commits.first_parents(top, checkout.head)[-1].encode()
        store.put_many({key: first})
    return first.decode()


def read_log(top: Path, checkout: Checkout) -> CommitLog:
    """Return the stored commits, and the new ones up to HEAD. Raise `GitError` if git cannot read those."""
    store = cache.Store("stale-history")
    main_key = cache.digest(f"{first_commit(top, checkout)} {checkout.view_of_history}")
    stored = store.get(main_key)
    log = CommitLog(*json.loads(stored)) if stored else CommitLog.empty()

    # The recent commits follow on from this very log, which another process may replace at any time.
    recent_key = f"{main_key} {cache.digest(''.join(log.ids))}"
    recent = [CommitChanges(*row) for row in json.loads(store.get(recent_key) or "[]")]
    _extend(log, recent)
    if checkout.head in log.ids:
        return log

    # The tips may be another clone's, and then only a known ancestor tells git where to stop.
    known_ancestors = set(commits.first_parents(top, checkout.head, most=_ANCESTORS_ASKED)).intersection(log.ids)
    recent += _extend(log, commits.commits_between(top, [*log.tips, *known_ancestors], checkout.head))
    if stored and len(recent) <= _MOST_RECENT_COMMITS:
        store.put_many({recent_key: cache.pack(recent)})
    else:
        log.tips[:] = [checkout.head, *log.tips[:_MOST_TIPS]]
        store.put_many({main_key: cache.pack(log)})
    return log


def _extend(log: CommitLog, found: list[CommitChanges]) -> list[CommitChanges]:
    """Add the commits that the log lacks, each after its parents, and return them."""
    if not found:
        return []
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
        log.submodule_commits.extend(commit.submodule_commits)
        # Clocks can be wrong, so a commit counts as later than its parents whatever its date says.
        log.times.append(max([commit.time, *(log.times[parent] + 1 for parent in parents)]))
        for path, blobs in zip(commit.paths, commit.blobs, strict=True):
            rows[path].append(f"{index} {blobs}\n")
    for path, lines in rows.items():
        log.changes[path] = log.changes.get(path, "") + "".join(lines)
    return list(new.values())
