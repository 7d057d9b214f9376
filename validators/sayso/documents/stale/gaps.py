"""The old content that a clone lacks. Answers from history pass only between clones with the same gaps."""

import json
import os
from typing import TYPE_CHECKING, NamedTuple

from sayso.base import cache
from sayso.git.clone import Clone, missing_objects
from sayso.git.commits import Checkout

if TYPE_CHECKING:
    from sayso.documents.stale.timeline import Timeline

_KIND = "stale-gaps"


class Gaps(NamedTuple):
    """The versions of files that lead to HEAD, and that the clone does not have."""

    digest: str
    paths_by_blob: dict[str, list[str]]  # left empty for a partial clone, which may lack anything


UNKNOWN_GAPS = Gaps(digest="unknown", paths_by_blob={})


def noted_gaps(checkout: Checkout) -> Gaps | None:
    """Return the gaps that were found in this clone, unless it has gained objects since."""
    stored = cache.Store(_KIND).get(_key(checkout))
    if not stored:
        return None
    gaps = Gaps(*json.loads(stored))
    if any(_is_loose(blob, checkout.clone) for blob in gaps.paths_by_blob):
        return None
    return gaps


def find_gaps(timeline: "Timeline") -> Gaps:
    """Ask git for every blob of a timeline, and note the answer. Raise `GitError` if that fails."""
    checkout = timeline.checkout
    missing = missing_objects(timeline.top, timeline.known_blobs(), is_partial=checkout.is_partial)
    paths_by_blob = timeline.paths_of(missing)
    gaps = Gaps(
        digest=cache.digest(" ".join(sorted(paths_by_blob))),
        paths_by_blob={} if checkout.is_partial else paths_by_blob,
    )
    cache.Store(_KIND).put_many({_key(checkout): cache.pack(gaps)})
    return gaps


def _key(checkout: Checkout) -> str:
    return cache.digest(f"{checkout.head} {checkout.is_partial} {checkout.clone.ancestry} {checkout.clone.holdings}")


def _is_loose(blob: str, clone: Clone) -> bool:
    return os.path.exists(f"{clone.objects_folder}/{blob[:2]}/{blob[2:]}")
