"""The commits that tie code to documents, read from git and cached.

An event is a commit that changed source code, and also changed or cited a few documents.
"""

import json
import re
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.base.paths import is_markdown
from sayso.documents.routing.words import NEWS_PATH
from sayso.git import GitError, log

_MOST_COMMITS = 3000
_MOST_DOCUMENTS = 8  # a commit that touches more is a sweep, and says little about any of them
_SECONDS_IN_DAY = 86_400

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


def recent_events(top: Path) -> list[Event]:
    """Return the events among the latest commits, newest first. A history that is cut short or unreadable has none."""
    try:
        head = log.head_of_whole_history(top)
    except GitError:
        return []  # history is only ever a hint
    if not head:
        return []
    return _cached_events(top, head)


def _cached_events(top: Path, head: str) -> list[Event]:
    store = cache.Table("events", str(top))
    stamp = cache.code_stamp()
    stored_stamp, line = store.load().get(head, ("", b""))
    if stored_stamp == stamp:
        return [Event(*fields) for fields in json.loads(line)]

    try:
        events = _events_up_to(top, head)
    except GitError:
        events = []  # cached too, or a history that takes too long to read would hold up every route
    store.save({head: (stamp, cache.pack(events))})
    return events


def _events_up_to(top: Path, head: str) -> list[Event]:
    times = log.commit_times(top, head, most=_MOST_COMMITS)
    latest = max(times.values(), default=0)
    events = []
    names_today: dict[str, str] = {}
    for commit_id, summary in _cached_summaries(top, list(times)).items():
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


def _cached_summaries(top: Path, commit_ids: list[str]) -> dict[str, _Summary]:
    """Return the summary of each commit, in order. Git is asked only about those that are not cached."""
    store = cache.Table("commits", str(top))
    stamp = cache.code_stamp()
    entries = {commit_id: entry for commit_id, entry in store.load().items() if entry[0] == stamp}
    unknown = [commit_id for commit_id in commit_ids if commit_id not in entries]
    for commit in log.read_commits(top, unknown):
        entries[commit.id] = (stamp, cache.pack(_summarise(commit)))

    wanted = {commit_id: entries[commit_id] for commit_id in commit_ids}
    if unknown:
        store.save(wanted)
    return {commit_id: _Summary(*json.loads(line)) for commit_id, (_, line) in wanted.items()}


def _summarise(commit: log.Commit) -> _Summary:
    sources = [path for path in commit.edited if not is_markdown(path) and not _NOT_SOURCE.search(path)]
    documents = [path for path in commit.edited if is_markdown(path) and not _changes_with_everything(path)]
    citations = sorted({f"{prefix.lower()}-{number}" for prefix, number in _CITATION.findall(commit.message)})
    if sources and 0 < len(documents) + len(citations) <= _MOST_DOCUMENTS:
        return _Summary(renamed=commit.renamed, sources=sources, documents=documents, citations=citations)
    return _Summary(renamed=commit.renamed, sources=[], documents=[], citations=[])


def _changes_with_everything(document: str) -> bool:
    return document.lower() == "readme.md" or bool(NEWS_PATH.search(document))
