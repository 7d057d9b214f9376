"""The lock on a worktree's files, and the changes that are made under it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from sayso.base.errors import CannotTell, SaysoError
from sayso.project.writing import places
from sayso.project.writing.interruptions import signals_put_off
from sayso.project.writing.journal import Journal
from sayso.project.writing.renaming import rename_to_free_name
from sayso.project.writing.steps import MakeFolder, MovePath, RemoveFolder, Step, WriteFile
from sayso.project.writing.swapping import Access, ChangedMeanwhile, content_of, give_to_owner_of_parent, swap_content
from sayso.project.writing.undoing import undo

_LOCK_TIMEOUT_SECONDS = 60
_COMPARE_VERSIONS = "Compare the versions, run `sayso check`, and then run the command again."

_writers_by_top: dict[Path, "Writer"] = {}


class _StepFailed(Exception):
    def __init__(self, step: Step, error: OSError | ChangedMeanwhile) -> None:
        super().__init__(step, error)
        self.step = step
        self.error = error


class Writer:
    """The right to change the files of one worktree. `writing` gives it."""

    def __init__(self, journal: Journal, undone: list[str]) -> None:
        self.undone = undone  # the commands whose unfinished changes had to be undone first
        self._journal = journal
        self._is_changing = False

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """Make all that is applied inside this block one change, which any exception undoes."""
        if self._is_changing:
            yield
            return
        self._is_changing = True
        places.journals_in_use.add(self._journal.file)
        try:
            yield
        except _StepFailed as failure:
            conflicts = undo(self._journal, failed=failure.step)
            raise self._explained(failure, conflicts) from failure.error
        except BaseException as error:
            conflicts = undo(self._journal)
            if conflicts:
                raise _undone_with_conflicts(self._journal, conflicts) from error
            raise
        else:
            self._journal.close()
        finally:
            self._is_changing = False
            places.journals_in_use.discard(self._journal.file)

    def apply(self, steps: Sequence[Step]) -> None:
        """Take all these steps or none, and make the folders that they need."""
        with signals_put_off() as signals, self.one_change():
            for step in steps:
                if isinstance(step, WriteFile) and content_of(step.path) != step.before:
                    raise changed_meanwhile(self._journal.name_of(step.path))
            for step in steps:
                for folder in _missing_parents(step):
                    self._take(MakeFolder(folder))
                self._take(step)
                if signals:
                    raise SaysoError("interrupted", "The change was interrupted, and undone.", "Run it again.")

    def _take(self, step: Step) -> None:
        try:
            if isinstance(step, WriteFile) and step.after is None:
                step = step._replace(access=Access.of(step.path))
            self._journal.add(step)
            match step:
                case WriteFile(path=path, before=before, after=after):
                    swap_content(path, before, after, spare=self._journal.spare_beside(path))
                case MovePath(path=path, to=to):
                    rename_to_free_name(path, to)
                case MakeFolder(path):
                    path.mkdir()
                    give_to_owner_of_parent(path)
                case RemoveFolder(path):
                    with suppress(OSError):
                        path.rmdir()
        except (OSError, ChangedMeanwhile) as error:
            raise _StepFailed(step, error) from error

    def _explained(self, failure: _StepFailed, conflicts: list[str]) -> SaysoError:
        name = self._journal.name_of(failure.step.path)
        if isinstance(failure.error, OSError):
            code = "write-failed"
            cause = f"{name} could not be changed: {failure.error.strerror}."
            fix = "Remove the cause, and run the command again."
        else:
            code = "changed-meanwhile"
            cause = f"{name} changed while Sayso worked."
            fix = "Run the command again."
        if conflicts:
            message = "\n".join([f"{cause} Sayso has undone its change, except for this:", *conflicts])
            return SaysoError(code, message, _COMPARE_VERSIONS)
        return SaysoError(code, f"{cause} Every file is as it was.", fix)


@contextmanager
def writing(root: Path, command: str = "sayso") -> Iterator[Writer]:
    """Take the lock for a project's files, and undo any change that a killed process has left unfinished.

    A command takes it before it reads what it will change. Taking it again inside gives the same writer.
    """
    top = places.top_of(root)
    if top in _writers_by_top:
        yield _writers_by_top[top]
        return
    folder, lock = _acquire_lock(top)
    try:
        undone = [_recover(Journal.read(file, top)) for file in places.unfinished_journals(top)]
        _writers_by_top[top] = Writer(Journal(folder / places.JOURNAL_FILE, top, command), undone)
        yield _writers_by_top[top]
    finally:
        _writers_by_top.pop(top, None)
        lock.release()


def apply_steps(root: Path, steps: Sequence[Step]) -> None:
    """Take all these steps or none."""
    if steps:
        with writing(root) as writer:
            writer.apply(steps)


def changed_meanwhile(name: str) -> SaysoError:
    return SaysoError("changed-meanwhile", f"{name} changed while Sayso worked. Nothing was written.", "Run it again.")


def _acquire_lock(top: Path) -> tuple[Path, BaseFileLock]:
    """Lock the first folder that can hold a journal. The system frees a lock when its holder dies."""
    folders = places.journal_folders(top)
    for folder in folders:
        lock_file = folder / "edit.lock"
        lock = FileLock(lock_file, timeout=_LOCK_TIMEOUT_SECONDS)
        try:
            _make_folder(folder)
            lock.acquire()
        except Timeout as error:
            message = f"Another Sayso has been changing {top} for over {_LOCK_TIMEOUT_SECONDS} seconds."
            raise CannotTell("busy", message, "Try again when it is done.") from error
        except OSError:
            continue
        give_to_owner_of_parent(lock_file)
        return folder, lock
    message = f"Sayso keeps a journal while it edits, and cannot write one in {folders[0]} or anywhere else."
    raise SaysoError("write-failed", message, "Set SAYSO_STATE_DIR to a folder that you may write to.")


def _make_folder(folder: Path) -> None:
    if folder.is_dir():
        return
    is_in_git_folder = folder.name == "sayso"  # which also holds what a shared repository's users all need
    folder.mkdir(mode=0o777 if is_in_git_folder else 0o700, parents=True, exist_ok=True)
    if is_in_git_folder:
        give_to_owner_of_parent(folder)


def _recover(journal: Journal) -> str:
    """Undo an unfinished change, and return its command. Refuse to go on if the files are now a mixture."""
    conflicts = undo(journal)
    if conflicts:
        raise _undone_with_conflicts(journal, conflicts)
    return journal.command


def _undone_with_conflicts(journal: Journal, conflicts: list[str]) -> SaysoError:
    message = "\n".join([f"An unfinished `{journal.command}` was undone, except for this:", *conflicts])
    return SaysoError("changed-meanwhile", message, _COMPARE_VERSIONS)


def _missing_parents(step: Step) -> list[Path]:
    """Return the folders to make before a step, outermost first."""
    if isinstance(step, RemoveFolder):
        return []
    destination = step.to if isinstance(step, MovePath) else step.path
    return [folder for folder in reversed(destination.parents) if not os.path.lexists(folder)]
