"""The files of a project as a fresh clone would have them: exact case, and nothing that git ignores."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sayso import git
from sayso.base import config
from sayso.base.content_ids import ContentIds
from sayso.base.errors import SaysoError
from sayso.base.files import MAX_BYTES, TextFile, Unreadable, read_text
from sayso.base.globs import gitignore, literal_prefix
from sayso.base.paths import basename, child, is_within, parent, relative
from sayso.git import worktree

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    IgnoreRules = list[tuple[str, GitIgnoreSpec]]  # each with its folder, innermost first

_MAX_DEPTH = 200
_LARGE_FILE_BYTES = 100_000
_MAX_PATH_LENGTH = 4096  # no file system opens a longer path
# A folder that holds one of these is another repository, another project or a virtual environment.
_FOREIGN_FOLDER_MARKERS = frozenset({".git", config.FILE_NAME, "pyvenv.cfg"})
_SKIPPED_FOLDERS = ("node_modules", ".trash")
_WHAT_IS_NOT_CHECKED_OUT = "\0"  # a probe that is the name of no file


class EntryKind(Enum):
    """What is at a path."""

    FILE = auto()
    FOLDER = auto()
    SYMLINK = auto()
    IGNORED = auto()
    MISSING = auto()
    DANGLING = auto()  # a symlink to nothing, or a loop
    OUTSIDE = auto()  # a symlink that leaves the repository

    __hash__ = object.__hash__  # that of an enum is written in Python, and every link's verdict needs it


# Looking up a member of an enum costs as much as calling a function, and these are needed for every file.
_FILE = EntryKind.FILE
_FOLDER = EntryKind.FOLDER
_IGNORED = EntryKind.IGNORED
_MISSING = EntryKind.MISSING


class TreeEntry(NamedTuple):
    """What a path leads to."""

    kind: EntryKind
    path: str  # with symlinks followed


class FileTree:
    """The files and folders of a project.

    Paths are from the project's root, with `/`. Those elsewhere in its repository start with `../`.
    """

    def __init__(self, root: Path, *, remembered: bool = True, contents: ContentIds | None = None) -> None:
        self.root = root
        self.contents = contents or ContentIds(root, remembered=remembered)
        self._root_with_slash = f"{root}/"
        self.repository = git.find_top(root)
        self._prefix = "/".join(root.relative_to(self._top).parts)  # the root's path from the top
        self._ignored = self._ask_git_what_is_ignored()
        self._ignore_rules_by_folder: dict[str, IgnoreRules] = {}
        self._listings: dict[str, dict[str, EntryKind]] = {}
        self._entries: dict[str, TreeEntry] = {}
        self.files: list[str] = []  # the project's own, symlinks included, sorted
        self.folders: list[str] = []
        self.symlinks: set[str] = set()
        self.unlistable: dict[str, str] = {}  # folders, each with the reason
        self.files_read: set[str] = set()  # since it was opened
        self._walked: dict[str, dict[str, EntryKind]] = {}  # the listings that the tree's shape stands for
        self._skipped_folders: list[str] = []  # those beside `files` that are not among `folders`
        self._ignored_entries: set[str] = set()  # in the folders that have been listed
        self._probes: set[str] = set()
        self._rules_nearest_to: dict[str, IgnoreRules] = {}  # by a folder that need not exist
        self._walk()

    @property
    def _top(self) -> Path:
        """The folder that no path may leave: the top of the repository, or the root if there is none."""
        return self.repository or self.root

    def join(self, folder: str, address: str) -> str | None:
        """Return where `address` leads from `folder`, or None if that is outside the repository.

        An address that starts with `/` leads from the repository's top.
        """
        if not address.startswith("/"):
            address = f"{child(self._prefix, folder)}/{address}"
        path = posixpath.normpath(address.lstrip("/"))
        if path == ".." or path.startswith("../"):
            return None
        if path == ".":
            return self.from_top("")
        return self.from_top(path)

    def from_top(self, path: str) -> str:
        """Turn a path from the repository's top into one from the project's root."""
        if not self._prefix:
            return path
        if path == self._prefix:
            return ""
        return relative(path, self._prefix)

    def to_top(self, path: str) -> str:
        """Turn a path from the project's root into one from the repository's top."""
        if not self._prefix:
            return path
        path = posixpath.normpath(child(self._prefix, path))
        return "" if path == "." else path

    def location(self, path: str) -> str:
        """Return where a path is on disk."""
        return self._root_with_slash + path

    def read(self, path: str, *, even_if_ignored: bool = False, largest: int = MAX_BYTES) -> TextFile:
        """Return the text of a file. Raise `Unreadable` if that fails, or if the file is outside the repository."""
        may_read = self.is_file(path) or (even_if_ignored and self.contains(path))
        if not may_read:
            raise Unreadable("is not a file of this repository", "Check the path.")
        self.files_read.add(path)
        return read_text(self.location(path), largest)

    def text_or_nothing(self, path: str) -> str:
        """Return the text of a file, or "" if it cannot be read."""
        try:
            return self.read(path).text
        except Unreadable:
            return ""

    def stamp_of_all(self, paths: list[str]) -> str | None:
        """Return one stamp for many files, or None if one of them is missing or has only just changed."""
        return self.contents.stamp_of_all(paths)

    def content_id(self, path: str) -> str | None:
        """Return the blob id of a file's bytes, or None if it may not be read or has only just changed."""
        if not self.is_file(path):
            return None
        return self.contents.of(path)

    def content_ids(self, paths: Iterable[str]) -> dict[str, str | None]:
        """Return the id of each of these `files`, and keep the way to them for the next run."""
        paths = list(paths)
        if self.repository:
            self._take_ids_from_git(self.repository, [path for path in paths if path not in self.symlinks])
        ids = {path: self.content_id(path) if path in self.symlinks else self.contents.of(path) for path in paths}
        self.contents.remember(self.files)
        return ids

    def is_unchanged(self, path: str) -> bool:
        """Return whether a file still has the content that its id names. Ask this before storing what was read."""
        return self.contents.is_unchanged(path)

    def placing(self) -> str:
        """Return a text that says whether the root is in a repository, and where in it."""
        return f"{self.repository is not None} {self._prefix}"

    def shape(self) -> str:
        """Return a text that changes with the name or the kind of any entry of the project that is not ignored.

        It is the same in every checkout of those entries, whatever has been built or installed there.
        """
        folders = sorted([*self.folders, *self._skipped_folders])
        symlinks = [f"{symlink} {self.find(symlink)}" for symlink in sorted(self.symlinks)]
        return "\0\0".join("\0".join(paths) for paths in (self.files, folders, symlinks))

    def note_probes(self) -> None:
        """From now on, note each question whose answer `shape` does not settle.

        Such a probe is an absent path, which may be an ignored one, or with a closing `/` a folder beyond the walk.
        One more stands for the question of what is not checked out.
        """
        self._entries.clear()
        self._probes.clear()

    def take_probes(self) -> set[str]:
        """Return the probes that have been noted, and start a new list. Not every repeated one is noted again."""
        probes = self._probes
        self._probes = set()
        return probes

    def answers_to(self, probes: list[str]) -> str:
        """Return a text that changes with the answer to any of these probes."""
        answers = []
        for folder in [probe.removesuffix("/") for probe in probes if probe.endswith("/")]:
            entries = [self.find(child(folder, name)) for name in sorted(self.names_in(folder))]
            answers.append(f"{folder} {entries}")
        if _WHAT_IS_NOT_CHECKED_OUT in probes:
            answers.append(str(sorted(self.not_checked_out)))
        return f"{answers} {sorted(self._ignored_entries.intersection(probes))}"

    def find(self, path: str) -> TreeEntry:
        """Return what is at a path, with symlinks followed."""
        entry = self._entries.get(path)
        if entry is None:
            entry = self._find(path)
            self._entries[path] = entry
        return entry

    def is_file(self, path: str | None) -> bool:
        if path is None:
            return False
        folder, _, name = path.rpartition("/")
        if folder in self._walked and path not in self.symlinks:  # as most are, and then no entry need be made
            return self._walked[folder].get(name) is _FILE
        return self.find(path).kind is _FILE

    def is_folder(self, path: str | None) -> bool:
        return path is not None and self.find(path).kind is _FOLDER

    def names_in(self, folder: str) -> list[str]:
        """Return the names in a folder that are not ignored, or none if it is no folder."""
        entry = self.find(folder)
        if entry.kind is not _FOLDER:
            return []
        return [name for name, kind in self.listing(entry.path).items() if kind is not _IGNORED]

    def listing(self, folder: str) -> dict[str, EntryKind]:
        """Return the kind of everything in a folder, by name. Symlinks are not followed."""
        if folder in self._walked:
            return self._walked[folder]
        self._probes.add(f"{folder}/")
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def files_below(self, folder: str) -> Iterator[str]:
        """Yield the project's files in a folder, at any depth."""
        return (path for path in self.files if is_within(path, folder))

    def contains(self, path: str) -> bool:
        """Return whether `path` stays in the repository once symlinks are followed."""
        return self._real_location(path).is_relative_to(self._top)

    def path_for_writing(self, path: str) -> Path:
        """Return where to write a file. Symlinks are followed, so that replacing the file keeps them."""
        if not self.contains(path):
            message = f"{path} leads out of the repository."
            raise SaysoError("outside-project", message, "Remove the symlink on its way.")
        return self._real_location(path)

    def is_meant_to_be_absent(self, path: str) -> bool:
        """Return whether git would ignore a file at `path`, or has not checked it out."""
        path = path[:_MAX_PATH_LENGTH]
        rules = self._nearest_ignore_rules(parent(path))
        if rules and (_ignores(rules, path) or _ignores(rules, f"{path}/")):
            return True
        return self.may_exist_elsewhere(path)

    def may_match_unlisted(self, glob: str) -> bool:
        """Return whether the glob reaches into a part of the repository that is not among `files`."""
        folder = posixpath.normpath(parent(literal_prefix(glob)).lstrip("/"))
        was_skipped = self.is_folder(folder) and folder not in self.folders
        return was_skipped or self.may_exist_elsewhere(folder)

    def may_exist_elsewhere(self, path: str) -> bool:
        """Return whether `path` is in a submodule or outside a sparse checkout, so that its absence says nothing."""
        self._probes.add(_WHAT_IS_NOT_CHECKED_OUT)
        if not self.not_checked_out:
            return False
        path = self.to_top(path)[:_MAX_PATH_LENGTH]
        if f"{path}/" in self.not_checked_out:
            return True
        while path and path not in self.not_checked_out:
            path = parent(path)
        return bool(path)

    @cached_property
    def not_checked_out(self) -> set[str]:
        """The tracked paths that may be absent, from the top, and each folder above them with a closing `/`."""
        if not self.repository or self._ignored is None:
            return set()
        paths = worktree.not_checked_out(self.repository)
        folders = set()
        for path in paths:
            folder = parent(path)
            while folder:
                folders.add(f"{folder}/")
                folder = parent(folder)
        return paths | folders

    def _take_ids_from_git(self, top: Path, paths: list[str]) -> None:
        """Hash the small files, and ask git's index about the large ones if that is quicker."""
        sizes = self.contents.identify_small(paths, _LARGE_FILE_BYTES)
        if not sizes:
            return
        from sayso.git.index import recorded_ids

        sizes = {self.to_top(path): size for path, size in sizes.items()}
        for path, content_id in recorded_ids(top, sizes, file_count=len(self.files)).items():
            self.contents.vouch_for(self.from_top(path), content_id)

    def _real_location(self, path: str) -> Path:
        return Path(os.path.realpath(self.location(path)))

    def _ask_git_what_is_ignored(self) -> dict[str, list[str]] | None:
        """Return the ignored names by folder from the top, or None if git cannot say and `.gitignore` must be read."""
        if not self.repository:
            return None
        try:
            ignored = worktree.ignored(self.repository)
        except git.GitError:
            return None  # no git, or one that distrusts the owner, as in many containers
        if any(is_within(self._prefix, path) for path in ignored):
            # An ignored root, such as a build folder, is no part of that repository.
            self.repository = None
            self._prefix = ""
            return None
        names_by_folder: dict[str, list[str]] = {}
        for path in ignored:
            names_by_folder.setdefault(parent(path), []).append(basename(path))
        return names_by_folder

    def _walk(self) -> None:
        pending = [""]
        while pending:
            folder = pending.pop()
            listing = self._listings[folder] = self._list(folder)
            if folder and not _FOREIGN_FOLDER_MARKERS.isdisjoint(listing):
                self._skipped_folders.append(folder)
                continue
            self.folders.append(folder)
            if listing:  # an empty folder may be a submodule, which another checkout has filled
                self._walked[folder] = listing
            prefix = child(folder, "")
            for name, kind in listing.items():
                if kind is _FILE:
                    self.files.append(prefix + name)
                elif kind is _FOLDER and name in _SKIPPED_FOLDERS:
                    self._skipped_folders.append(prefix + name)
                elif kind is _FOLDER:
                    pending.append(prefix + name)
                elif kind is EntryKind.SYMLINK:
                    self.files.append(prefix + name)
                    self.symlinks.add(prefix + name)
        self.files.sort()
        self.folders.sort()

    def _list(self, folder: str) -> dict[str, EntryKind]:
        try:
            listing = _scan_folder(self.location(folder))
        except OSError as error:
            self.unlistable[folder] = error.strerror or "unknown error"
            return {}
        ignored = self._ignored_in(folder, listing)
        if ".git" in listing:
            ignored.append(".git")
        for name in ignored:
            listing[name] = EntryKind.IGNORED
            self._ignored_entries.add(child(folder, name))
        return listing

    def _ignored_in(self, folder: str, listing: dict[str, EntryKind]) -> list[str]:
        if self._ignored is not None:
            return [name for name in self._ignored.get(self.to_top(folder), ()) if name in listing]
        rules = self._gitignore_rules(folder, listing)
        if not rules:
            return []
        ignored = []
        for name, kind in listing.items():
            path = child(folder, name)
            if kind is EntryKind.FOLDER:
                path += "/"
            if _ignores(rules, path):
                ignored.append(name)
        return ignored

    def _nearest_ignore_rules(self, folder: str) -> "IgnoreRules":
        """Return the rules that apply in a folder, or that would if it existed."""
        if folder not in self._rules_nearest_to:
            existing = folder
            while not self.is_folder(existing):
                existing = parent(existing)
            self._rules_nearest_to[folder] = self._gitignore_rules(existing)
        return self._rules_nearest_to[folder]

    def _gitignore_rules(self, folder: str, listing: dict[str, EntryKind] | None = None) -> "IgnoreRules":
        """Return the rules that apply in a folder. Pass its `listing` while that is still being made."""
        if folder in self._ignore_rules_by_folder:
            return self._ignore_rules_by_folder[folder]
        rules = self._gitignore_rules(parent(folder)) if folder else []
        if listing is None:
            listing = self.listing(folder)
        if listing.get(".gitignore") is _FILE:
            self.files_read.add(child(folder, ".gitignore"))
            with suppress(Unreadable):
                file = read_text(self.location(child(folder, ".gitignore")))
                spec = gitignore(file.text.split("\n"))
                rules = [(child(folder, ""), spec), *rules]
        self._ignore_rules_by_folder[folder] = rules
        return rules

    def _find(self, path: str) -> TreeEntry:
        folder, _, name = path.rpartition("/")
        if not path or name == "..":
            return TreeEntry(EntryKind.FOLDER, path)
        if path.count("/") > _MAX_DEPTH:
            return TreeEntry(EntryKind.MISSING, path)
        container_kind, container = self.find(folder)
        if container_kind is not _FOLDER:
            return TreeEntry(_MISSING if container_kind is _FILE else container_kind, path)
        kind = self.listing(container).get(name, _MISSING)
        path = child(container, name)
        if kind is _FILE or kind is _FOLDER:
            return TreeEntry(kind, path)
        if kind is EntryKind.SYMLINK:
            return self._follow(path)
        self._probes.add(path)
        return TreeEntry(kind, path)

    def _follow(self, symlink: str) -> TreeEntry:
        try:
            target = Path(os.path.realpath(self.location(symlink), strict=True))
        except OSError:
            return TreeEntry(EntryKind.DANGLING, symlink)
        if not target.is_relative_to(self._top):
            return TreeEntry(EntryKind.OUTSIDE, symlink)
        path_from_top = "/".join(target.relative_to(self._top).parts)
        return self.find(self.from_top(path_from_top))


def _scan_folder(location: str) -> dict[str, EntryKind]:
    listing = {}
    with os.scandir(location) as entries:
        for entry in entries:
            if entry.is_symlink():
                listing[entry.name] = EntryKind.SYMLINK
            elif entry.is_dir():
                listing[entry.name] = _FOLDER
            else:
                listing[entry.name] = _FILE
    return listing


def _ignores(rules: "IgnoreRules", path: str) -> bool:
    """Return whether a path is ignored. The innermost `.gitignore` that mentions it decides."""
    for folder, spec in rules:
        is_ignored = spec.check_file(path.removeprefix(folder)).include
        if is_ignored is not None:
            return is_ignored
    return False
