"""The commits that tie code to documents, read from git and cached by their ids.

An event is a commit that changed source code, and also changed or cited a few documents.
"""

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.base.paths import is_markdown
from sayso.documents.routing.words import NEWS_PATH
from sayso.git import GitError, log
from sayso.git.clone import Clone, read_clone
from sayso.git.command import GitTimeoutError

_MOST_COMMITS = 3000
_MOST_DOCUMENTS = 8  # a commit that touches more is a sweep, and says little about any of them
_SECONDS_IN_DAY = 86_400
_FAILURE_NOTED_FOR = 3600  # seconds, since it may have come from a busy machine

_CITATION = re.compile(r"\b(adr|rfc|rfd|[a-z][ei]p)[-_ ]?#?0*(\d{1,6})\b", re.IGNORECASE)
_NOT_SOURCE = re.compile(
    r"""
    (?:^|/)(?:tests?|__tests__|testdata|fixtures|snapshots|vendor|third_party|node_modules|generated)/
    | (?:^|/)test_ | [._](?:test|spec|generated|pb|min)\.
    | (?:[.-]lock(?:\.json|\.yaml)?|\.sum|\.snap|\.golden|\.png|\.jpe?g|\.gif|\.svg)$
    """,
    re.VERBOSE,
)


class Event(NamedTuple):
    """A commit that ties code to documents. Its paths are today's, from the top of the worktree."""

    age: float  # in days before the latest commit, so that the same commit always gives the same answer
    sources: list[str]
    documents: list[str]
    citations: list[str]  # such as `adr-12`


class _Summary(NamedTuple):
    """What is cached of one commit. Unless it is an event, only its renames are kept."""

    renamed: dict[str, str]
    sources: list[str]
    documents: list[str]
    citations: list[str]


class _Reading(NamedTuple):
    """One way of reading a clone's commits."""

    top: Path
    exact_renames: bool
    scope: str  # clones share what they have read under the same scope


def recent_events(top: Path) -> list[Event]:
    """Return the events among the latest commits, newest first. A history that is cut short or unreadable has none."""
    try:
        clone = read_clone(top)
        if not clone.head or clone.shallow_boundary:
            return []
        readings = list(_readings(top, clone))
    except GitError:
        return []  # history is only ever a hint

    # Failures are noted, or a history that takes too long to read would hold up every route.
    failures = cache.Store("unreadable history")
    for reading in readings:
        # A history stays slow after a commit. Any other fault may lie in commits that another HEAD does not have.
        at_any_head = cache.digest(f"{top} {clone.holdings} {reading.exact_renames}")
        at_this_head = f"{at_any_head} {clone.head}"
        if any(map(_is_recent, failures.get_many([at_any_head, at_this_head]).values())):
            continue
        try:
            return _cached_events(reading, clone.head)
        except GitError as error:
            key = at_any_head if isinstance(error, GitTimeoutError) else at_this_head
            failures.put_many({key: cache.pack(time.time())})
    return []


def _is_recent(packed_time: bytes) -> bool:
    return 0 <= time.time() - float(packed_time) < _FAILURE_NOTED_FOR


def _readings(top: Path, clone: Clone) -> Iterator[_Reading]:
    """Yield the ways to try, the best first. What a clone reads without its old files is not shared with others."""
    if not log.is_partial_clone(top):
        yield _Reading(top=top, exact_renames=False, scope=cache.digest(clone.ancestry))
    yield _Reading(top=top, exact_renames=True, scope=cache.digest(f"{clone.ancestry} {clone.objects_folder}"))


def _cached_events(reading: _Reading, head: str) -> list[Event]:
    store = cache.Store("events")
    key = f"{head} {reading.scope}"
    stored = store.get(key)
    if stored:
        return [Event(*fields) for fields in json.loads(stored)]
    events = _events_up_to(reading, head)
    store.put_many({key: cache.pack(events)})
    return events


def _events_up_to(reading: _Reading, head: str) -> list[Event]:
    times = log.commit_times(reading.top, head, most=_MOST_COMMITS)
    latest = max(times.values(), default=0)
    events = []
    names_today: dict[str, str] = {}
    for commit_id, summary in _cached_summaries(reading, list(times)).items():
        if summary.sources:
            event = Event(
                age=(latest - times[commit_id]) / _SECONDS_IN_DAY,
                sources=[names_today.get(path, path) for path in summary.sources],
                documents=[names_today.get(path, path) for path in summary.documents],
                citations=summary.citations,
            )
            events.append(event)
        names_today |= {old: names_today.get(new, new) for old, new in summary.renamed.items()}
    return events


def _cached_summaries(reading: _Reading, commit_ids: list[str]) -> dict[str, _Summary]:
    """Return the summary of each commit, in order. Git is asked only about those that are not cached."""
    store = cache.Store("commit summaries")
    keys = {commit_id: f"{commit_id} {reading.scope}" for commit_id in commit_ids}
    stored = store.get_many(keys.values())
    unknown = [commit_id for commit_id, key in keys.items() if key not in stored]
    commits = log.read_commits(reading.top, unknown, exact_renames=reading.exact_renames)
    fresh = {keys[commit.id]: cache.pack(_summarise(commit)) for commit in commits}
    store.put_many(fresh)
    packed = stored | fresh
    return {commit_id: _Summary(*json.loads(packed[key])) for commit_id, key in keys.items()}


def _summarise(commit: log.Commit) -> _Summary:
    sources = [path for path in commit.edited if not is_markdown(path) and not _NOT_SOURCE.search(path)]
    documents = [path for path in commit.edited if is_markdown(path) and not _changes_with_everything(path)]
    citations = sorted({f"{prefix.lower()}-{number}" for prefix, number in _CITATION.findall(commit.message)})
    if sources and 0 < len(documents) + len(citations) <= _MOST_DOCUMENTS:
        return _Summary(renamed=commit.renamed, sources=sources, documents=documents, citations=citations)
    return _Summary(renamed=commit.renamed, sources=[], documents=[], citations=[])


def _changes_with_everything(document: str) -> bool:
    return document.lower() == "readme.md" or bool(NEWS_PATH.search(document))
