"""Finding what git could not restore, and no tool would make again, in a work tree."""

import os
import posixpath
from collections import deque
from enum import Enum, auto
from pathlib import Path

from sayso.agents.guard.losses import contents, file_names
from sayso.agents.guard.losses.changes import Action, Change, Loss, UnknownEffectError
from sayso.agents.guard.losses.paths import is_folder
from sayso.agents.guard.losses.tracking import Tracking, ask_git
from sayso.git.command import TEAM_REFS

_MOST_OUTPUT_FILES = 10_000  # that are searched for secrets and data, from the top down
_MOST_NESTED_REPOSITORIES = 10
_TOOL_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta", "CMakeCache.txt")
_SOURCE_SUFFIXES = {
    ".js": (".ts", ".tsx", ".coffee", ".res"),
    ".css": (".scss", ".sass", ".less"),
    ".c": (".pyx", ".y", ".l"),
    ".cpp": (".pyx",),
    ".pdf": (".tex", ".typ"),
    ".html": (".md", ".rst", ".adoc"),
}
_NEVER_COMMITTED = "which was never committed"
_IGNORED = "which git ignores and so cannot restore"


class _Filler(Enum):
    """Who fills a folder."""

    PEOPLE = auto()
    BUILD = auto()
    TOOL = auto()


class Worktree:
    """Judges the files of one work tree."""

    def __init__(self, tracking: Tracking) -> None:
        self._git = tracking
        self._top = tracking.top
        self._fillers = {"": _Filler.PEOPLE}
        self._output_files = 0  # in the folder that is being judged
        self._repositories = 0

    def loss(self, change: Change) -> Loss | None:
        """Return the first thing that would be lost with a file, or with a folder and all that is in it."""
        name = self._git.name_of(change.path)
        if not is_folder(change.path):
            return self._file_loss(name, change)
        self._output_files = 0
        pending = deque([name])
        while pending:
            folder = pending.popleft()
            if folder != name and not self._is_worth_entering(folder):
                continue
            if folder and os.path.lexists(self._top / folder / ".git") and self._filler(folder) is not _Filler.TOOL:
                loss = self._nested_loss(folder)
            else:
                loss = self._listing_loss(folder, change, pending)
            if loss:
                return loss
        return None

    def _listing_loss(self, folder: str, change: Change, pending: deque[str]) -> Loss | None:
        """Return the first loss among a folder's own files, and queue its folders."""
        with os.scandir(self._top / folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        if self._filler(folder) is _Filler.BUILD:
            self._output_files += len(entries)
        for entry in entries:
            name = posixpath.join(folder, entry.name)
            if name == ".git":
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append(name)
            elif loss := self._file_loss(name, change):
                return loss
        return None

    def _is_worth_entering(self, folder: str) -> bool:
        around = self._filler(posixpath.dirname(folder))
        if around is _Filler.PEOPLE or folder in self._git.tracked_folders:
            return True
        if around is _Filler.TOOL:
            return False
        return self._output_files < _MOST_OUTPUT_FILES or folder in self._git.untracked_folders

    def _nested_loss(self, folder: str) -> Loss | None:
        self._repositories += 1
        if self._repositories > _MOST_NESTED_REPOSITORIES:
            raise UnknownEffectError
        return repository_loss(self._top / folder)

    def _file_loss(self, name: str, change: Change) -> Loss | None:
        if name in self._git.tracked:
            return self._git.uncommitted(name)
        if self._is_expendable(name, change) or not (self._top / name).is_file() or (self._top / name).is_symlink():
            return None
        if name in self._git.untracked:
            return Loss(self._top / name, _NEVER_COMMITTED)
        return Loss(self._top / name, _IGNORED)

    def _is_expendable(self, name: str, change: Change) -> bool:
        """Return whether a file that git does not track is output, a cache or scratch."""
        folder, _, file_name = name.rpartition("/")
        filler = self._filler(folder)
        if filler is _Filler.TOOL:
            is_on_top = self._filler(posixpath.dirname(folder)) is not _Filler.TOOL
            return not (is_on_top and file_names.is_precious(file_name))
        if filler is _Filler.BUILD and name not in self._git.untracked:
            return not _looks_like_data(name) or self._git.is_copy(name)
        if file_names.is_precious(file_name):
            return False
        if file_names.is_a("by-product", file_name) or self._is_named_scratch(name, change):
            return True
        if contents.is_program(self._top / name):
            return True
        return name not in self._git.untracked and self._is_built(name)

    def _is_named_scratch(self, name: str, change: Change) -> bool:
        if not change.is_named:
            return False
        if change.action is Action.OVERWRITE and file_names.is_a("rewritten", change.path.name):
            return True
        if name.endswith((".bak", "~")) and os.path.isfile(self._top / name.removesuffix(".bak").removesuffix("~")):
            return True
        named = self._git.name_of(change.path).split("/")
        for length, part in enumerate(named, start=1):
            if file_names.is_a("scratch", part) and "/".join(named[:length]) not in self._git.source_folders:
                return not _looks_like_data(name)
        return False

    def _is_built(self, name: str) -> bool:
        stem, suffix = posixpath.splitext(name)
        sources = [f"{name}.in", *(stem + source for source in _SOURCE_SUFFIXES.get(suffix, ()))]
        if any(source in self._git.tracked for source in sources):
            return True
        return file_names.is_a("built", posixpath.basename(name)) or contents.says_it_is_generated(self._top / name)

    def _filler(self, folder: str) -> _Filler:
        if folder not in self._fillers:
            self._fillers[folder] = self._find_filler(folder)
        return self._fillers[folder]

    def _find_filler(self, folder: str) -> _Filler:
        parent, _, name = folder.rpartition("/")
        around = self._filler(parent)
        if around is _Filler.TOOL or file_names.is_a("tool-folder", name):
            return _Filler.TOOL
        if folder in self._git.source_folders:
            return _Filler.PEOPLE
        if around is _Filler.PEOPLE and any(os.path.lexists(self._top / folder / mark) for mark in _TOOL_MARKS):
            return _Filler.TOOL
        if file_names.is_a("dependency-folder", name) and folder not in self._git.untracked_folders:
            return _Filler.TOOL
        if file_names.is_a("output-folder", name) and (around is _Filler.BUILD or not _is_in_data_folder(folder)):
            return _Filler.BUILD
        if parent in self._git.source_folders and contents.is_declared_output(self._top / folder):
            return _Filler.BUILD
        return around


def repository_loss(top: Path) -> Loss | None:
    """Return what would be lost with a whole clone, submodule or linked work tree."""
    if (top / ".git").is_dir() and ask_git(
        top, "rev-list", "-1", "--exclude=refs/tags/*", f"--exclude={TEAM_REFS}/*", "--all", "--not", "--remotes"
    ):
        return Loss(top, "a repository with commits that no remote has")
    return Worktree(Tracking(top)).loss(Change(action=Action.DELETE, path=top, is_named=False))


def _looks_like_data(name: str) -> bool:
    file_name = name.rpartition("/")[2]
    if file_names.is_precious(file_name):
        return True
    return (
        _is_in_data_folder(name)
        and not file_names.is_a("code", file_name)
        and not file_names.is_a("by-product", file_name)
    )


def _is_in_data_folder(name: str) -> bool:
    # Deep inside a build, `data` is the name of a package or of a route.
    return any(file_names.is_a("data-folder", part) for part in name.split("/")[:-1][:3])
