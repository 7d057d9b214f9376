"""The paths that went away in the latest commits. What git says of a commit is kept for every clone that has it."""

import json
from pathlib import Path

from sayso.base import cache
from sayso.git import GitError, moves
from sayso.git.clone import Clone, missing_objects, read_clone
from sayso.git.moves import CommitMoves, Departure

_ANCESTORS_ASKED = 50


def moved_paths(top: Path, commits: int | None) -> list[Departure]:
    """Return each path that went away, with its new name if it was renamed.

    They come oldest first, from the last `commits` commits (or all) and then from the index.
    """
    try:
        clone = read_clone(top)
        if not clone.head:
            return []
        return _committed(top, clone, commits) + moves.staged_moves(top, clone.head)
    except GitError:
        return []  # a clone without the content: renames are only ever a hint


def _committed(top: Path, clone: Clone, most: int | None) -> list[Departure]:
    """Return the departures of the latest commits. This clone's last answer is the shortcut to those of each."""
    store = cache.Store("moved-paths")
    key = cache.digest(f"{clone.head} {most} {clone.ancestry} {clone.holdings}")
    stored = store.get(key)
    if stored:
        return [Departure(*row) for row in json.loads(stored)]
    commits = _latest_commits(top, clone, most)
    # A partial clone cannot be asked what it lacks without a fetch, so it learns from no other.
    by_commit = moves.moves_in(top, commits) if clone.has_promisor_packs else _shared_moves(top, clone, commits)
    departures = [departure for commit in commits for departure in by_commit[commit].departures]
    store.put_many({key: cache.pack(departures)})
    return departures


def _latest_commits(top: Path, clone: Clone, most: int | None) -> list[str]:
    """Return the latest commits, oldest first. Git sorts all of history for that, so an ancestor's list is built on."""
    store = cache.Store("latest-commits")
    line = moves.straight_line(top, clone.head, _ANCESTORS_ASKED)
    keys = [f"{commit} {most} {cache.digest(clone.ancestry)}" for commit in line]
    stored = store.get_many(keys)
    for distance, key in enumerate(keys):
        if key in stored:
            commits = [*stored[key].decode().split(), *reversed(line[:distance])]
            commits = commits[-most:] if most else commits
            break
    else:
        commits = moves.latest_commits(top, clone.head, most)
    if keys[0] not in stored:
        store.put_many({keys[0]: " ".join(commits).encode()})
    return commits


def _shared_moves(top: Path, clone: Clone, commits: list[str]) -> dict[str, CommitMoves]:
    """Return the moves of each commit. A stored answer counts only if this clone could have given it."""
    store = cache.Store("commit-moves")
    ancestry = cache.digest(clone.ancestry)
    keys = {commit: f"{commit} {ancestry}" for commit in commits}
    stored = store.get_many(keys.values())
    known = {commit: _unpack(stored[key]) for commit, key in keys.items() if key in stored}
    compared = {blob for found in known.values() for blob in found.compared_blobs}
    missing = missing_objects(top, compared, is_partial=False)
    known = {commit: found for commit, found in known.items() if missing.isdisjoint(found.compared_blobs)}

    fresh = moves.moves_in(top, [commit for commit in commits if commit not in known])
    store.put_many({keys[commit]: cache.pack(found) for commit, found in fresh.items()})
    return known | fresh


def _unpack(packed: bytes) -> CommitMoves:
    rows, compared_blobs = json.loads(packed)
    return CommitMoves(departures=[Departure(*row) for row in rows], compared_blobs=compared_blobs)
