"""When a file or a folder went, and where to. Paths are from the repository's top."""

from collections import Counter
from functools import cache, cached_property

from sayso.base.paths import basename
from sayso.documents.links.renames import is_true_rename
from sayso.documents.stale.history import History
from sayso.documents.stale.present import Present
from sayso.documents.stale.records import Fate
from sayso.git.moves import Departure

_ADDITIONS_OF_A_HABIT = 5
_MOST_MOVES = 10
_MOST_FILES_FOLLOWED = 40
_MOST_NEW_FILES = 500
_LEAST_LIKENESS = 0.5  # as in git


class Departures:
    """Follows the paths that the working tree lacks."""

    def __init__(self, history: History, present: Present) -> None:
        self._history = history
        self._present = present
        self._changes_at = cache(history.changes_at)

    def files_of(self, path: str) -> list[str]:
        """Return the path if it ever was a file, or else the files that were below it."""
        history = self._history
        return [file for file in (path, *history.files_in(path)) if history.changes(file)]

    def comes_and_goes(self, path: str) -> bool:
        """Return whether a file has been added again and again, as the state of a tool is."""
        return sum(not change.old_blob for change in self._history.changes(path)) >= _ADDITIONS_OF_A_HABIT

    def existed_at(self, path: str, moment: int) -> bool:
        """Return whether a file or a folder was there at a moment."""
        return any(self._history.version_at(file, moment) for file in self.files_of(path))

    def moment_of(self, path: str) -> int:
        """Return when a path that was here went."""
        files = self.files_of(path)
        if any(file in self._history.committed for file in files):
            return self._history.now
        return max(self._last_removal(file) for file in files)

    def fate(self, path: str) -> Fate:
        """Return what became of a path that was here."""
        moment = self.moment_of(path)
        files = [file for file in self.files_of(path) if self.moment_of(file) == moment]
        fate = self._history.fate(path, moment)
        if not fate.is_uncommitted and all(self._history.version_at(file, moment) for file in files):
            return Fate(file=path)  # it went in a merge
        if path in files:
            successor, is_certain = self._follow(path)
        else:
            successor, is_certain = self._follow_folder(path, files)
        return fate._replace(successor=successor, is_certain=is_certain)

    def _last_removal(self, file: str) -> int:
        changes = self._history.changes(file)
        removals = [change for change in changes if not change.new_blob]
        return (removals or changes)[-1].moment

    def _follow_folder(self, folder: str, files: list[str]) -> tuple[str, bool]:
        """Return the folder that most of the files went to. That is certain if all of them did."""
        followed = files[:_MOST_FILES_FOLLOWED]
        destinations: Counter[str] = Counter()
        is_any_certain = False
        for file in followed:
            inner = file.removeprefix(folder)
            moved_to, is_certain = self._next_path(file)
            if moved_to.endswith(inner):
                destinations[moved_to.removesuffix(inner)] += 1
                is_any_certain = is_any_certain or is_certain
        for destination, count in destinations.most_common(1):
            if count * 2 > len(followed) and self._present.has(destination):
                return destination, is_any_certain and count == len(followed)
        return "", False

    def _follow(self, file: str) -> tuple[str, bool]:
        """Return where a file is now, and whether each step there is beyond doubt."""
        is_certain = True
        for _ in range(_MOST_MOVES):
            file, is_step_certain = self._next_path(file)
            is_certain = is_certain and is_step_certain
            if not file:
                break
            if self._present.has(file):
                return file, is_certain
        return "", False

    def _next_path(self, file: str) -> tuple[str, bool]:
        history = self._history
        if not history.changes(file):
            return "", False
        moment = self.moment_of(file)
        if moment == history.now:
            return self._uncommitted_move(file)
        key = f"moved {file}"
        step = history.memo.get(key, history.id_at(moment))
        if step is None:
            step = self._committed_move(file, moment)
            history.memo.put(key, step, history.id_at(moment))
        return step[0], step[1]

    def _committed_move(self, file: str, moment: int) -> tuple[str, bool]:
        history = self._history
        changes = self._changes_at(moment)
        gone = {change.path: change.old_blob for change in changes if not change.new_blob}
        come = {change.path: change.new_blob for change in changes if not change.old_blob}
        if file not in gone:
            return "", False
        copies = [path for path, blob in come.items() if blob == gone[file]]
        namesakes = [path for path in copies if basename(path) == basename(file)]
        new_path = history.renames_at(moment).get(file, "") if len(copies) != 1 else copies[0]
        if len(namesakes) == 1:
            new_path = namesakes[0]
        if new_path not in come or (not history.checkout.is_partial and not history.read(gone[file]).strip()):
            return "", False  # any two empty files are alike
        has_twin = len(copies) > 1 or list(gone.values()).count(gone[file]) > 1
        step = Departure(
            old_path=file, new_path=new_path, old_blob=gone[file], new_blob=come[new_path], has_twin=has_twin
        )
        contents = {}
        if not copies:
            contents = {blob: history.read(blob) for blob in (step.old_blob, step.new_blob)}
        return new_path, len(namesakes) < 2 and is_true_rename(step, contents)

    def _uncommitted_move(self, file: str) -> tuple[str, bool]:
        """Compare a deleted file with the new ones, which git does not do until they are staged."""
        committed = self._history.committed
        old = self._history.read(committed[file])
        if not old.strip():
            return "", False
        old_lines = set(old.splitlines())
        likeness = {}
        for path, content in self._new_files.items():
            lines = set(content.splitlines())
            share = len(lines & old_lines) / max(len(lines), len(old_lines))
            if share >= _LEAST_LIKENESS:
                likeness[path] = (share, basename(path) == basename(file))
        if not likeness:
            return "", False
        new_path = max(likeness, key=likeness.__getitem__)
        new = self._new_files[new_path]
        twins = [path for path, blob in committed.items() if blob == committed[file] and not self._present.has(path)]
        step = Departure(
            old_path=file,
            new_path=new_path,
            old_blob="old",
            new_blob="old" if new == old else "new",
            has_twin=len(twins) > 1,
        )
        is_alone = list(likeness.values()).count(likeness[new_path]) == 1
        return new_path, is_alone and is_true_rename(step, {"old": old, "new": new})

    @cached_property
    def _new_files(self) -> dict[str, bytes]:
        paths = [path for path in self._present.files if path not in self._history.committed]
        return {path: self._present.read(path) for path in paths[:_MOST_NEW_FILES]}
