"""The lock on a worktree's files, and the changes that are made under it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from sayso.base.errors import CannotTell, SaysoError
from sayso.base.wording import name_a_few
from sayso.project.writing import places
from sayso.project.writing.interruptions import signals_put_off
from sayso.project.writing.journal import Header, Journal
from sayso.project.writing.recovery import COMPARE_VERSIONS, Recovery, head_commit, recover, undone_with_conflicts
from sayso.project.writing.renaming import rename_to_free_name
from sayso.project.writing.steps import MakeFolder, MovePath, RemoveFolder, Step, WriteFile, present_content
from sayso.project.writing.swapping import Access, ChangedMeanwhile, give_to_owner_of_parent, swap_content
from sayso.project.writing.undoing import undo

_SILENT_WAIT_SECONDS = 1
_LOCK_TIMEOUT_SECONDS = 60

_writers_by_top: dict[Path, "Writer"] = {}


class _StepFailed(Exception):
    def __init__(self, step: Step, error: OSError | ChangedMeanwhile) -> None:
        super().__init__(step, error)
        self.step = step
        self.error = error

    @property
    def left_no_trace(self) -> bool:
        """Whether the step was not taken at all. A write that fails may have been taken in part."""
        return isinstance(self.error, ChangedMeanwhile) or not isinstance(self.step, WriteFile)


class Writer:
    """The right to change the files of one worktree. `writing` gives it."""

    def __init__(self, journal: Journal, undone: list[str]) -> None:
        self.undone = undone  # the commands whose unfinished changes had to be undone first
        self._journal = journal
        self._signals: list[int] | None = None  # those that have arrived, while a change is being made

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """Make all that is applied inside this block one change, which any exception or ending signal undoes."""
        if self._signals is not None:
            yield
            return
        with signals_put_off() as signals:
            self._signals = signals
            places.journals_in_use.add(self._journal.file)
            try:
                yield
                self._stop_if_signalled()
            except _StepFailed as failure:
                conflicts = undo(self._journal, refused=failure.step if failure.left_no_trace else None)
                raise self._explained(failure, conflicts) from failure.error
            except BaseException as error:
                conflicts = undo(self._journal)
                if conflicts:
                    raise undone_with_conflicts(self._journal, conflicts) from error
                raise
            else:
                self._journal.close()
            finally:
                self._signals = None
                places.journals_in_use.discard(self._journal.file)

    def apply(self, steps: Sequence[Step]) -> None:
        """Take all these steps or none, and make the folders that they need."""
        journal = self._journal
        with self.one_change():
            for step in steps:
                if isinstance(step, WriteFile) and present_content(step.path) != step.before:
                    raise changed_meanwhile(journal.name_of(step.path))
            if not journal.steps:
                files = name_a_few(journal.name_of(step.path) for step in steps)
                journal.header = journal.header._replace(head=head_commit(journal.top), files=files)
            for step in steps:
                for folder in _missing_parents(step):
                    self._take(MakeFolder(folder))
                self._take(step)
                self._stop_if_signalled()

    def _stop_if_signalled(self) -> None:
        if self._signals:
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
            return SaysoError(code, message, COMPARE_VERSIONS)
        return SaysoError(code, f"{cause} Every file is as it was.", fix)


@contextmanager
def writing(
    root: Path,
    command: str = "sayso",
    *,
    recovery: Recovery = Recovery.UNDO_UNLESS_COMMITTED,
    on_wait: Callable[[], None] | None = None,
) -> Iterator[Writer]:
    """Take the lock for a project's files, and undo any change that a killed process has left unfinished.

    A command takes it before it reads what it will change. Taking it again inside gives the same writer.
    """
    top = places.top_of(root)
    if top in _writers_by_top:
        yield _writers_by_top[top]
        return
    folder, lock = _acquire_lock(top, on_wait)
    try:
        undone = recover(top, recovery)
        header = Header(id=os.urandom(6).hex(), command=command, head=None, files="")
        _writers_by_top[top] = Writer(Journal(folder / places.JOURNAL_FILE, top, header), undone)
        yield _writers_by_top[top]
    finally:
        _writers_by_top.pop(top, None)
        lock.release()


def apply_steps(root: Path, steps: Sequence[Step], command: str = "sayso") -> None:
    """Take all these steps or none. `command` names the change, if the caller does not have the lock yet."""
    if steps:
        with writing(root, command) as writer:
            writer.apply(steps)


def changed_meanwhile(name: str) -> SaysoError:
    return SaysoError("changed-meanwhile", f"{name} changed while Sayso worked. Nothing was written.", "Run it again.")


def _acquire_lock(top: Path, on_wait: Callable[[], None] | None) -> tuple[Path, BaseFileLock]:
    """Lock the first folder that can hold a journal. The system frees a lock when its holder dies."""
    folders = places.journal_folders(top)
    for folder in folders:
        lock_file = folder / "edit.lock"
        lock = FileLock(lock_file)
        try:
            _make_folder(folder)
            if not os.access(folder, os.W_OK):
                continue
            _wait_for(lock, on_wait)
        except Timeout as error:
            message = f"Another Sayso has been changing {top} for over {_LOCK_TIMEOUT_SECONDS} seconds."
            raise CannotTell("busy", message, "Try again when it is done.") from error
        except OSError:
            continue
        give_to_owner_of_parent(lock_file)
        return folder, lock
    message = f"Sayso keeps a journal while it edits, and cannot write one in {folders[0]} or anywhere else."
    raise SaysoError("write-failed", message, "Set SAYSO_STATE_DIR to a folder that you may write to.")


def _wait_for(lock: BaseFileLock, on_wait: Callable[[], None] | None) -> None:
    try:
        lock.acquire(timeout=_SILENT_WAIT_SECONDS)
    except Timeout:
        if on_wait:
            on_wait()
        lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS)


def _make_folder(folder: Path) -> None:
    if folder.is_dir():
        return
    is_in_git_folder = folder.name == "sayso"  # which also holds what a shared repository's users all need
    folder.mkdir(mode=0o777 if is_in_git_folder else 0o700, parents=True, exist_ok=True)
    if is_in_git_folder:
        give_to_owner_of_parent(folder)


def _missing_parents(step: Step) -> list[Path]:
    """Return the folders to make before a step, outermost first."""
    if isinstance(step, RemoveFolder):
        return []
    destination = step.to if isinstance(step, MovePath) else step.path
    return [folder for folder in reversed(destination.parents) if not os.path.lexists(folder)]
