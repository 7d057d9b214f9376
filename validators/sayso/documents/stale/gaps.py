"""The old content that a clone lacks. Answers from history pass only between clones with the same gaps."""

import json
import os
from pathlib import Path
from typing import NamedTuple, Protocol

from sayso.base import cache
from sayso.git import commits
from sayso.git.clone import Clone, missing_objects
from sayso.git.commits import Checkout

_KIND = "stale-gaps"
_ANCESTORS_ASKED = 50


class Gaps(NamedTuple):
    """The versions of files that lead to HEAD, and that the clone does not have."""

    digest: str
    paths_by_blob: dict[str, list[str]]  # left empty for a partial clone, which may lack anything


UNKNOWN_GAPS = Gaps(digest="unknown", paths_by_blob={})


class _Timeline(Protocol):
    """The versions of a repository's files."""

    top: Path
    checkout: Checkout

    def known_blobs(self) -> set[str]: ...

    def paths_of(self, blobs: set[str]) -> dict[str, list[str]]: ...


def noted_gaps(checkout: Checkout) -> Gaps | None:
    """Return the gaps that were found in this clone, unless it has gained objects since."""
    return _unpack(cache.Store(_KIND).get(_key(checkout, checkout.head)), checkout.clone)


def find_gaps(timeline: _Timeline) -> Gaps:
    """Ask git for the blobs of a timeline, and note the answer. Raise `GitError` if that fails."""
    gaps = _as_at_an_ancestor(timeline) or _among_all_blobs(timeline)
    checkout = timeline.checkout
    cache.Store(_KIND).put_many({_key(checkout, checkout.head): cache.pack(gaps)})
    return gaps


def _among_all_blobs(timeline: _Timeline) -> Gaps:
    is_partial = timeline.checkout.is_partial
    missing = missing_objects(timeline.top, timeline.known_blobs(), is_partial=is_partial)
    paths_by_blob = timeline.paths_of(missing)
    return Gaps(digest=cache.digest(" ".join(sorted(paths_by_blob))), paths_by_blob={} if is_partial else paths_by_blob)


def _as_at_an_ancestor(timeline: _Timeline) -> Gaps | None:
    """Return the gaps that were found a few commits ago, if the clone has all that has come since."""
    checkout = timeline.checkout
    if checkout.is_partial or not checkout.head:
        return None
    ancestors = commits.first_parents(timeline.top, checkout.head, most=_ANCESTORS_ASKED)
    keys = {commit: _key(checkout, commit) for commit in ancestors}
    stored = cache.Store(_KIND).get_many(keys.values())
    for commit, key in keys.items():
        gaps = _unpack(stored.get(key), checkout.clone)
        if gaps:
            blobs = commits.blobs_since(timeline.top, commit, checkout.head)
            return None if missing_objects(timeline.top, blobs, is_partial=False) else gaps
    return None


def _unpack(stored: bytes | None, clone: Clone) -> Gaps | None:
    if not stored:
        return None
    gaps = Gaps(*json.loads(stored))
    if any(_is_loose(blob, clone) for blob in gaps.paths_by_blob):
        return None
    return gaps


def _key(checkout: Checkout, commit: str) -> str:
    return cache.digest(f"{commit} {checkout.is_partial} {checkout.clone.ancestry} {checkout.clone.holdings}")


def _is_loose(blob: str, clone: Clone) -> bool:
    return os.path.exists(f"{clone.objects_folder}/{blob[:2]}/{blob[2:]}")
