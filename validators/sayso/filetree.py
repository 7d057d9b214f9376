"""The files of a project as a fresh clone would have them: exact case, and nothing that git ignores."""

import os
import posixpath
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sayso import git
from sayso.base import cache, config
from sayso.base.errors import SaysoError
from sayso.base.files import MAX_BYTES, TextFile, Unreadable, read_text
from sayso.base.globs import gitignore
from sayso.base.paths import child, is_within, parent, relative
from sayso.git import worktree

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    Rules = list[tuple[str, GitIgnoreSpec]]  # each with its folder, innermost first

_MAX_DEPTH = 200


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    SYMLINK = auto()
    IGNORED = auto()
    MISSING = auto()
    DANGLING = auto()  # a symlink to nothing, or a loop
    OUTSIDE = auto()  # a symlink that leaves the repository


class Entry(NamedTuple):
    kind: Kind
    path: str  # with symlinks followed


class Tree:
    """Paths are from the project's root, with `/`. Those elsewhere in its repository start with `../`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._opened = time.time_ns()
        self._base = f"{root}/"
        self._stamps: dict[str, str | None] = {}
        self.repository = git.find_top(root)
        self._prefix = "/".join(root.relative_to(self.repository or root).parts)
        self._ignored = self._ask_git_what_is_ignored()
        self._gitignores: dict[str, Rules] = {}
        self._listings: dict[str, dict[str, Kind]] = {}
        self._found: dict[str, Entry] = {}
        self.files: list[str] = []  # the project's own, symlinks included, sorted
        self.folders: list[str] = []
        self.symlinks: set[str] = set()
        self.unlistable: dict[str, str] = {}  # folders, each with the reason
        self.listed_beyond: list[str] = []  # folders that were listed on demand, after the walk
        self._walk()
        self.listed_beyond.clear()

    def join(self, folder: str, address: str) -> str | None:
        """Where `address` leads from `folder`, or from the repository's top if it starts with `/`. None is outside."""
        start = "" if address.startswith("/") else child(self._prefix, folder)
        path = posixpath.normpath(f"{start}/{address}".lstrip("/"))
        return None if path == ".." or path.startswith("../") else self.from_top("" if path == "." else path)

    def from_top(self, path: str) -> str:
        if not self._prefix:
            return path
        return "" if path == self._prefix else relative(path, self._prefix)

    def to_top(self, path: str) -> str:
        if not self._prefix:
            return path
        path = posixpath.normpath(child(self._prefix, path))
        return "" if path == "." else path

    def location(self, path: str) -> str:
        return self._base + path

    def read(self, path: str, *, even_if_ignored: bool = False, largest: int = MAX_BYTES) -> TextFile:
        """Return the text of a file. Raises `Unreadable`, also for anything outside the repository."""
        if not (self.is_file(path) or (even_if_ignored and self.contains(path))):
            raise Unreadable("is not a file of this repository", "Check the path.")
        return read_text(self.location(path), largest)

    def stamp(self, path: str) -> str | None:
        if path not in self._stamps:
            self._stamps[path] = cache.stamp(self._base + path, self._opened)
        return self._stamps[path]

    def shape(self) -> str:
        """A text that changes with any name or kind in the folders listed so far."""
        parts = [str(self.repository)]
        for folder, listing in sorted(self._listings.items()):
            unusual = [name for name, kind in listing.items() if kind is not Kind.FILE]
            kinds = (self.find(child(folder, n)) if listing[n] is Kind.SYMLINK else listing[n].name for n in unusual)
            parts += [folder, *listing, *unusual, *map(str, kinds)]
        return "\0".join(parts)

    def find(self, path: str) -> Entry:
        entry = self._found.get(path)
        if entry is None:
            entry = self._found[path] = self._find(path)
        return entry

    def is_file(self, path: str | None) -> bool:
        return path is not None and self.find(path).kind is Kind.FILE

    def is_folder(self, path: str | None) -> bool:
        return path is not None and self.find(path).kind is Kind.FOLDER

    def names_in(self, folder: str) -> list[str]:
        entry = self.find(folder)
        listing = self.listing(entry.path) if entry.kind is Kind.FOLDER else {}
        return [name for name, kind in listing.items() if kind is not Kind.IGNORED]

    def listing(self, folder: str) -> dict[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
            self.listed_beyond.append(folder)
        return self._listings[folder]

    def below(self, folder: str) -> Iterator[str]:
        return (path for path in self.files if is_within(path, folder))

    def contains(self, path: str) -> bool:
        """Whether `path` stays in the repository once symlinks are followed."""
        return Path(os.path.realpath(self.location(path))).is_relative_to(self.repository or self.root)

    def writable(self, path: str) -> Path:
        """Where to write it: with symlinks followed, so that replacing the file keeps them."""
        if not self.contains(path):
            raise SaysoError(
                "outside-project", f"{path} leads out of the repository.", "Remove the symlink on its way."
            )
        return Path(os.path.realpath(self.location(path)))

    def is_meant_to_be_absent(self, path: str) -> bool:
        """Whether git would ignore a file there, or has not checked it out."""
        folder = parent(path)
        while not self.is_folder(folder):
            folder = parent(folder)
        rules = self._gitignore_rules(folder)
        return _ignores(rules, path) or _ignores(rules, f"{path}/") or self.may_exist_elsewhere(path)

    def may_hold(self, glob: str) -> bool:
        """Whether the glob reaches into a part of the repository that is not among `files`."""
        fixed = posixpath.normpath(re.split(r"[*?\[{]", glob)[0].rpartition("/")[0].lstrip("/") or ".")
        return (self.is_folder(fixed) and fixed not in self.folders) or self.may_exist_elsewhere(fixed)

    def may_exist_elsewhere(self, path: str) -> bool:
        """Whether `path` is in a submodule or outside a sparse checkout, so that its absence says nothing."""
        if not self.not_checked_out:
            return False
        path = self.to_top(path)
        if f"{path}/" in self.not_checked_out:
            return True
        while path and path not in self.not_checked_out:
            path = parent(path)
        return bool(path)

    @cached_property
    def not_checked_out(self) -> set[str]:
        if not self.repository or self._ignored is None:
            return set()
        paths = worktree.not_checked_out(self.repository)
        return paths | {path[: end + 1] for path in paths for end, letter in enumerate(path) if letter == "/"}

    def _ask_git_what_is_ignored(self) -> set[str] | None:
        """None leaves it to the `.gitignore` files."""
        if not self.repository:
            return None
        try:
            ignored = worktree.ignored(self.repository)
        except git.GitError:
            return None  # no git, or one that distrusts the owner, as in many containers
        if any(is_within(self._prefix, path) for path in ignored):
            self.repository, self._prefix = None, ""  # such as a build folder: no part of that repository
            return None
        return ignored

    def _walk(self) -> None:
        pending = [""]
        while pending:
            folder = pending.pop()
            listing = self.listing(folder)
            if folder and any(sign in listing for sign in (".git", config.FILE_NAME, "pyvenv.cfg")):
                continue
            self.folders.append(folder)
            prefix = child(folder, "")
            for name, kind in listing.items():
                if kind is Kind.FILE:
                    self.files.append(prefix + name)
                elif kind is Kind.FOLDER and name not in ("node_modules", ".trash"):
                    pending.append(prefix + name)
                elif kind is Kind.SYMLINK:
                    self.files.append(prefix + name)
                    self.symlinks.add(prefix + name)
        self.files.sort()
        self.folders.sort()

    def _list(self, folder: str) -> dict[str, Kind]:
        try:
            with os.scandir(self.location(folder)) as entries:
                listing = {
                    entry.name: Kind.SYMLINK if entry.is_symlink() else Kind.FOLDER if entry.is_dir() else Kind.FILE
                    for entry in entries
                }
        except OSError as error:
            self.unlistable[folder] = error.strerror or "unknown error"
            return {}
        for name in (*self._ignored_in(folder, listing), *({".git"} & listing.keys())):
            listing[name] = Kind.IGNORED
        return listing

    def _ignored_in(self, folder: str, listing: dict[str, Kind]) -> Iterator[str]:
        if self._ignored is not None:
            prefix = child(self.to_top(folder), "")
            yield from (name for name in listing if prefix + name in self._ignored)
            return
        rules = self._gitignore_rules(folder, listing)
        for name, kind in listing.items() if rules else ():
            if _ignores(rules, child(folder, f"{name}/" if kind is Kind.FOLDER else name)):
                yield name

    def _gitignore_rules(self, folder: str, listing: dict[str, Kind] | None = None) -> "Rules":
        if folder not in self._gitignores:
            rules = self._gitignore_rules(parent(folder)) if folder else []
            if (self.listing(folder) if listing is None else listing).get(".gitignore") is Kind.FILE:
                with suppress(Unreadable):
                    lines = read_text(self.location(child(folder, ".gitignore"))).text.split("\n")
                    rules = [(child(folder, ""), gitignore(lines)), *rules]
            self._gitignores[folder] = rules
        return self._gitignores[folder]

    def _find(self, path: str) -> Entry:
        folder, _, name = path.rpartition("/")
        if not path or name == "..":
            return Entry(Kind.FOLDER, path)
        if path.count("/") > _MAX_DEPTH:
            return Entry(Kind.MISSING, path)
        holder = self.find(folder)
        if holder.kind is not Kind.FOLDER:
            return Entry(Kind.MISSING if holder.kind is Kind.FILE else holder.kind, path)
        kind = self.listing(holder.path).get(name, Kind.MISSING)
        path = child(holder.path, name)
        return self._follow(path) if kind is Kind.SYMLINK else Entry(kind, path)

    def _follow(self, symlink: str) -> Entry:
        try:
            target = Path(os.path.realpath(self.location(symlink), strict=True))
        except OSError:
            return Entry(Kind.DANGLING, symlink)
        top = self.repository or self.root
        if not target.is_relative_to(top):
            return Entry(Kind.OUTSIDE, symlink)
        return self.find(self.from_top("/".join(target.relative_to(top).parts)))


def _ignores(rules: "Rules", path: str) -> bool:
    verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)
