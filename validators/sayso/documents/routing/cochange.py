"""Co-change: the documents that changed with a task's files in earlier commits, or that those commits cited."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from sayso.base.paths import is_within
from sayso.base.wording import counted
from sayso.documents.knowledge.lookup import DocumentLookup
from sayso.documents.routing.events import Event, recent_events
from sayso.documents.routing.index import Index
from sayso.filetree import FileTree

_HALF_LIFE = 365  # days


class CoChange(NamedTuple):
    """How closely history ties a document to a task's files."""

    strength: float  # 1 for the document with the closest tie
    why: str


class _Vote(NamedTuple):
    """One commit's tie between a document and some of the task's files."""

    weight: float
    files: list[str]
    is_cited: bool  # in the commit's message, and not changed by it
    via: str | None  # the superseded document that the commit was about


def cochanges(tree: FileTree, index: Index, files: list[str]) -> dict[str, CoChange]:
    """Return the documents that history ties to these files or folders. A superseded one counts for its successor."""
    if not tree.repository:
        return {}
    ballot = _Ballot(tree, index, files)
    ballot.count(recent_events(tree.repository))

    totals = {path: sum(vote.weight for vote in votes) for path, votes in ballot.votes.items()}
    highest = max(totals.values(), default=0)
    # The root keeps one busy document from leaving nothing to the others.
    return {
        path: CoChange(strength=sqrt(total / highest), why=_explain(ballot.votes[path]))
        for path, total in totals.items()
        if total
    }


class _Ballot:
    """Collects the votes that events give to documents."""

    def __init__(self, tree: FileTree, index: Index, files: list[str]) -> None:
        self._tree = tree
        self._index = index
        self._lookup = DocumentLookup(tree, index.ids, governed=())
        self._files = {tree.to_top(file): file for file in files if file}
        self._folders = [path for path, file in self._files.items() if tree.is_folder(file)]
        self.votes: dict[str, list[_Vote]] = defaultdict(list)

    def count(self, events: list[Event]) -> None:
        """Give the votes of the events that changed any of the files. A small and recent commit counts most."""
        shared_files = [list(self._files_among(event.sources)) for event in events]
        # A file that changes with everything says little about any one document.
        event_counts = Counter(file for files in shared_files for file in files)
        for event, files in zip(events, shared_files, strict=True):
            if not files:
                continue
            overlap = sum(1 / sqrt(event_counts[file]) for file in files) / sqrt(len(event.sources))
            recency = 0.5 ** (event.age / _HALF_LIFE)
            self._share_out(overlap * recency, event, files)

    def _share_out(self, weight: float, event: Event, files: list[str]) -> None:
        """Divide an event's weight among its documents."""
        changed = [self._tree.from_top(path) for path in event.documents]
        documents = list(dict.fromkeys([*changed, *self._cited(event)]))
        votes: dict[str, _Vote] = {}
        for path in documents:
            if path not in self._index.ids:
                continue
            vote = _Vote(weight=weight / len(documents), files=files, is_cited=path not in changed, via=None)
            successors = self._index.standing(path).latest
            if not successors:
                votes[path] = vote
            for successor in successors:
                votes.setdefault(successor, vote._replace(via=path))
        for path, vote in votes.items():
            self.votes[path].append(vote)

    def _files_among(self, sources: list[str]) -> Iterator[str]:
        """Yield each of the task's files that is among these, and each of its folders that holds one."""
        for source in sources:
            if source in self._files:
                yield self._files[source]
        for folder in self._folders:
            if any(is_within(source, folder) for source in sources):
                yield self._files[folder]

    def _cited(self, event: Event) -> Iterator[str]:
        for citation in event.citations:
            prefix, _, _ = citation.partition("-")
            paths = self._lookup.anywhere(citation)
            # An ADR is the project's own, wherever it is kept. An RFC may well be the IETF's.
            paths = [path for path in paths if prefix == "adr" or prefix in path.lower()]
            if len(paths) == 1:
                yield paths[0]


def _explain(votes: list[_Vote]) -> str:
    """Name the file with the most votes. The count is of the commits for which the whole sentence is true."""
    ties = Counter((file, vote.is_cited, vote.via) for vote in votes for file in vote.files)
    [((file, is_cited, via), count)] = ties.most_common(1)
    commits = counted(count, "commit")
    why = f"changed with {file} in {commits}"
    if is_cited:
        why = f"is cited in {commits} to {file}"
    if via:
        return f"replaces {via}, which {why}"
    return why
