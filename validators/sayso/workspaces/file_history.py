"""The versions that files have had on the mainline, indexed so that no question needs to visit them all."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from sayso.git import remote
from sayso.git.objects import FileChange, FileVersion, changes_between
from sayso.workspaces.footprints import Footprint
from sayso.workspaces.history import History


class _PathLog:
    """The edits of one path. Each list of positions is in ascending order."""

    def __init__(self) -> None:
        self.edits: dict[int, FileChange] = {}  # by position
        self.positions: list[int] = []
        self.renames: list[int] = []  # to this path, or away from it
        self.departures: list[int] = []  # the renames away from it
        self.taken_at: dict[FileVersion, list[int]] = defaultdict(list)
        self._gained_at: dict[Hashable, list[int]] = defaultdict(list)  # by mark
        self._lost_at: dict[Hashable, list[int]] = defaultdict(list)
        self._indexed = 0  # how many of the newest edits those two know

    def add_earlier(self, path: str, position: int, edit: FileChange) -> None:
        """Add an edit that is older than all the others."""
        self.edits[position] = edit
        self.positions.insert(0, position)
        self.taken_at[edit.new].insert(0, position)
        if edit.old.path != edit.new.path:
            self.renames.insert(0, position)
        if edit.new.path != path:
            self.departures.insert(0, position)

    def index_marks(self, since: int, footprint_of: Callable[[FileChange], Footprint]) -> None:
        """Index the edits after this position. That reads each version, so it waits until it is needed."""
        first = bisect_right(self.positions, since)
        for position in reversed(self.positions[first : len(self.positions) - self._indexed]):
            footprint = footprint_of(self.edits[position])
            for mark in footprint.gained:
                self._gained_at[mark].insert(0, position)
            for mark in footprint.lost:
                self._lost_at[mark].insert(0, position)
            self._indexed += 1

    def sharing_marks(self, footprint: Footprint) -> Iterator[list[int]]:
        """Yield, for each mark of the footprint, the positions of the indexed edits that did the same to it."""
        for mark in footprint.gained:
            yield self._gained_at.get(mark, [])
        for mark in footprint.lost:
            yield self._lost_at.get(mark, [])


class _Stretch(NamedTuple):
    """The time in which a file had one path: after `since`, and up to and including `until`."""

    log: _PathLog
    since: int
    until: int

    def select(self, positions: list[int], limit: int | None = None) -> list[int]:
        """Return those of the positions that lie in this stretch, or the first `limit` of them."""
        start = bisect_right(positions, self.since)
        end = bisect_right(positions, self.until)
        if limit is not None:
            end = min(end, start + limit)
        return positions[start:end]


class FileHistory:
    """The edits of one file after some position, through all its renames."""

    def __init__(self, stretches: list[_Stretch], footprint_of: Callable[[FileChange], Footprint]) -> None:
        self._stretches = stretches
        self._footprint_of = footprint_of

    def was_edited_at(self, position: int) -> bool:
        return self.edit_before(position + 1) == position

    def version_at(self, position: int) -> FileVersion:
        """Return the version that the edit at this position made."""
        log = next(stretch.log for stretch in self._stretches if position <= stretch.until)
        return log.edits[position].new

    def first_edit(self) -> int | None:
        """Return the position of the first edit, if there is any."""
        stretch = self._stretches[0]
        return min(stretch.select(stretch.log.positions, limit=1), default=None)

    def last_edit(self) -> int | None:
        """Return the position of the last edit, if there is any."""
        return self.edit_before(self._stretches[-1].until)

    def edit_before(self, position: int) -> int | None:
        """Return the position of the last edit before this position, if there is any."""
        for log, since, until in reversed(self._stretches):
            count = bisect_left(log.positions, min(position, until + 1))
            if count and log.positions[count - 1] > since:
                return log.positions[count - 1]
        return None

    def position_of(self, version: FileVersion) -> int | None:
        """Return the first position at which the file became exactly this version."""
        for stretch in self._stretches:
            for position in stretch.select(stretch.log.taken_at.get(version, []), limit=1):
                return position
        return None

    def edits_like(self, footprint: Footprint, limit_per_mark: int | None = None) -> set[int]:
        """Return the positions of the edits that share a mark with the footprint, and of the renames."""
        positions = set()
        for stretch in self._stretches:
            stretch.log.index_marks(stretch.since, self._footprint_of)
            positions.update(stretch.select(stretch.log.renames))
            for sharing in stretch.log.sharing_marks(footprint):
                positions.update(stretch.select(sharing, limit_per_mark))
        return positions


class MainlineFiles:
    """What the mainline did to its files, as far back as anyone has asked."""

    def __init__(self, history: History, footprint_of: Callable[[FileChange], Footprint]) -> None:
        self._history = history
        self._footprint_of = footprint_of
        self._first_loaded = len(history.mainline)
        self._logs: dict[str, _PathLog] = defaultdict(_PathLog)

    def load(self, since: int) -> None:
        """Read what main did to its files after this position."""
        mainline = self._history.mainline
        newest_first = range(self._first_loaded - 1, since, -1)
        if not newest_first:
            return
        pairs = [(mainline[position - 1], mainline[position]) for position in newest_first]
        diffs = changes_between(self._history.repository, pairs, remote.online_environment())
        for position, diff in zip(newest_first, diffs, strict=True):
            for edit in diff:
                for path in {edit.old.path, edit.new.path}:
                    self._logs[path].add_earlier(path, position, edit)
        self._first_loaded = since + 1

    def follow(self, path: str, since: int) -> FileHistory:
        """Return the later history of the file that had this path at this position."""
        self.load(since)
        stretches: list[_Stretch] = []
        while True:
            log = self._logs[path]
            to_the_end = _Stretch(log=log, since=since, until=len(self._history.mainline))
            departures = to_the_end.select(log.departures, limit=1)
            if not departures:
                return FileHistory([*stretches, to_the_end], self._footprint_of)
            [renamed_at] = departures
            stretches.append(to_the_end._replace(until=renamed_at))
            path = log.edits[renamed_at].new.path
            since = renamed_at
