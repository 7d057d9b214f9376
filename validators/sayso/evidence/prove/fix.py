"""Work out what to take back: the changes in `--fix`, but for those that belong to the test."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.paths import is_within
from sayso.evidence.prove.inline_tests import with_present_tests
from sayso.evidence.prove.tests_apart import TestFiles
from sayso.git.objects import SUBMODULE_MODE, FileChange
from sayso.git.scratch.old_files import OldFile, read_old_file
from sayso.git.snapshot import Snapshot
from sayso.symbols.table import is_code


class FixedFile(NamedTuple):
    """A file of the fix: as it is on the side without the fix, and its content now."""

    path: str
    old: OldFile
    now: bytes

    @property
    def old_text(self) -> str:
        return (self.old.content or b"").decode(errors="replace")

    @property
    def added_text(self) -> str:
        """The lines that only the fixed file has."""
        old_lines = set(self.old_text.splitlines())
        return "\n".join(line for line in self.now.decode(errors="replace").splitlines() if line not in old_lines)


class Fix(NamedTuple):
    """The files to take back, and the changed ones that are `kept` as they are now because they belong to the test."""

    files: list[FixedFile]
    kept: list[str]
    tests: TestFiles


def read_fix(snapshot: Snapshot, places: Sequence[str], base: str, command: Sequence[str]) -> Fix:
    """Return what changed in these places since `base`, sorted into the fix and the test that `command` runs."""
    repository = snapshot.repository
    named_paths = [repository.path_of(place) for place in places]
    changed = [_read_file(snapshot, change) for change in _changes_in(snapshot, named_paths, base)]
    tests = TestFiles(repository, command)
    candidates = [file for file in changed if not tests.holds(file.path, file.old.content or b"", file.now)]

    # A file that may serve either is the fix only if the user names it, and no code could be the fix instead.
    code_paths = {file.path for file in candidates if is_code(file.path)}
    files = []
    for file in candidates:
        is_declared_fix = file.path in named_paths and code_paths <= {file.path}
        if is_declared_fix or not tests.may_hold(file.path, file.now):
            files.append(_with_present_tests(file))
    files = [file for file in files if not _differs_only_in_tests(file)]

    taken_back = {file.path for file in files}
    return Fix(files=files, kept=[file.path for file in changed if file.path not in taken_back], tests=tests)


def _changes_in(snapshot: Snapshot, places: list[str], base: str) -> list[FileChange]:
    top = snapshot.repository.top
    changes = []
    for change in snapshot.changes_since(base):
        if any(is_within(change.new.path, place) for place in places):
            changes.append(change)
    for place in places:
        existed = any(is_within(change.old.path, place) for change in changes)
        if not existed and not os.path.lexists(top / place):
            raise UsageError("no-such-path", f"{place} exists neither now nor at the base.", "Check the spelling.")
    if any(SUBMODULE_MODE in (change.old.mode, change.new.mode) for change in changes):
        raise CannotTell("in-submodule", "The fix is in a submodule.", "Run `sayso prove` in there.")
    # What a sparse checkout leaves out is on neither side.
    return [change for change in changes if not change.new.exists or os.path.lexists(top / change.new.path)]


def _read_file(snapshot: Snapshot, change: FileChange) -> FixedFile:
    now = b""
    if change.new.is_file:
        now = (snapshot.repository.top / change.new.path).read_bytes()
    return FixedFile(path=change.new.path, old=read_old_file(snapshot, change), now=now)


def _with_present_tests(file: FixedFile) -> FixedFile:
    if not file.old.content or not file.old.change.old.is_file or not file.now:
        return file
    content = with_present_tests(file.path, file.old.content, file.now)
    return file._replace(old=file.old._replace(content=content))


def _differs_only_in_tests(file: FixedFile) -> bool:
    change = file.old.change
    return file.old.content == file.now and change.old.mode == change.new.mode
