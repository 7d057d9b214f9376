"""What a check depends on besides the entries of the tree that its globs match."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from sayso.base.config import CheckSettings
from sayso.base.globs import Globs, literal_prefix
from sayso.base.paths import child, is_within
from sayso.evidence.verify import disk
from sayso.evidence.verify.named_files import named_places
from sayso.git.objects import SUBMODULE_MODE, SYMLINK_MODE, FileVersion
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

_FOLDER_MODES = (SYMLINK_MODE, SUBMODULE_MODE)  # of the entries below which there can be files
_MOST_LINKS_IN_A_PATH = 8


class Reach:
    """Follows a check's symlinks, submodules and nested repositories, and finds its script and its folder.

    A file can have two paths: its own, and the `alias` under which the check sees it through a link.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        prefix: str,
        check: CheckSettings,
        covers: Callable[[str], bool],
        matched: list[FileVersion],
    ) -> None:
        self._snapshot = snapshot
        self._top = snapshot.repository.top
        self._check = check
        self._prefix = prefix
        self._covers = covers
        self._wanted = Globs(glob for glob in check.paths if not glob.startswith("!"))
        self._left_out = Globs(glob[1:] for glob in check.paths if glob.startswith("!"))
        self._nested_repositories = snapshot.nested_repositories
        self._followed_folders: set[str] = set()
        self._inner_files: dict[str, list[FileVersion]] = {}
        self._found: dict[str, FileVersion] = {}
        self.indirect_matches: list[str] = []  # the aliases and inner paths that the globs match
        self.ignored_paths: set[str] = set()  # of the targets of links
        self.leaves_tree = False  # whether it depends on anything that the tree's id does not stand for

        self._folder_entries = [file for file in snapshot.files if file.mode in _FOLDER_MODES]
        for entry in [*self._folder_entries, *self._nested_repositories]:
            self._visit(entry, alias=entry.path, is_wanted=False, links=())
        if check.paths:
            self._add_script_and_folder(matched)

    @property
    def files(self) -> list[FileVersion]:
        """The files that were found, without those that the globs match themselves."""
        return sorted(file for path, file in self._found.items() if path not in self._tree or not self._covers(path))

    @property
    def files_of_submodules(self) -> set[str]:
        """The paths of the files that a matched submodule's own entry already stands for."""
        submodules = [entry.path for entry in self._folder_entries if entry.mode == SUBMODULE_MODE]
        matched = tuple(f"{path}/" for path in submodules if self._covers(path))
        return {path for path in self._found if path.startswith(matched)} - self.ignored_paths

    def _visit(self, entry: FileVersion, alias: str, *, is_wanted: bool, links: tuple[str, ...]) -> None:
        """Add an entry and all below it, as far as it is wanted or the globs match. `links` have led to it."""
        if self._covers(alias):
            self.indirect_matches.append(alias)
            is_wanted = True
        elif is_wanted and self._left_out.match(alias.removeprefix(self._prefix)):
            return
        if not is_wanted and not (entry.mode in _FOLDER_MODES and self._may_match_below(alias)):
            return
        if entry.mode == SUBMODULE_MODE:
            for file in self._files_inside(entry):
                self._visit(file, alias + file.path.removeprefix(entry.path), is_wanted=is_wanted, links=links)
            return
        if is_wanted:
            self._add(entry)
        if entry.mode == SYMLINK_MODE and entry.path not in links and len(links) < _MOST_LINKS_IN_A_PATH:
            self._follow(entry.path, alias, is_wanted=is_wanted, links=(*links, entry.path))

    def _follow(self, link: str, alias: str, *, is_wanted: bool, links: tuple[str, ...]) -> None:
        is_folder = os.path.isdir(self._top / link)
        if not is_wanted and not is_folder:
            return
        target = self._real_path(self._top / link)
        if target in self._followed_folders:
            return
        if is_folder and is_wanted:
            self._followed_folders.add(target)
        if _is_outside(target):
            entries = self._entries_outside(target, link)
        else:
            entries = self._entries_at(target)
        if not entries and not is_folder:
            self._add_ignored(target)
        for entry in entries:
            below_target = entry.path.removeprefix(target).lstrip("/")
            self._visit(entry, child(alias, below_target).rstrip("/"), is_wanted=is_wanted, links=links)

    def _add(self, file: FileVersion) -> None:
        self._found[file.path] = file
        if _is_outside(file.path) or any(is_within(file.path, nested.path) for nested in self._nested_repositories):
            self.leaves_tree = True

    def _add_ignored(self, path: str) -> None:
        file = disk.read_version(self._top, path)
        if file:
            self._found[path] = file
            self.ignored_paths.add(path)
            self.leaves_tree = True

    def _add_script_and_folder(self, matched: list[FileVersion]) -> None:
        folder = self._top / self._prefix / self._check.cwd
        cwd = self._real_path(folder)
        paths = [*(file.path for file in matched), *self._found]
        places = [self._real_path(place) for place in named_places(self._check.run, folder) if os.path.isfile(place)]
        if not any(is_within(path, cwd) for path in paths):
            places.append(cwd)
        for place in places:
            for entry in self._entries_at(place):
                if entry.path == place:
                    self._add(entry)  # a `!` does not take out the script
                self._visit(entry, entry.path, is_wanted=True, links=())

    def _entries_at(self, place: str) -> list[FileVersion]:
        """Return the entries at or below a place in the repository, which may be in a submodule."""
        if place in self._tree:
            return [self._tree[place]]
        entries = [*self._tree.values(), *self._nested_repositories]
        while True:
            holders = [
                entry for entry in entries if entry.mode == SUBMODULE_MODE and place.startswith(f"{entry.path}/")
            ]
            if not holders:
                return [entry for entry in entries if is_within(entry.path, place)]
            entries = self._files_inside(holders[0])

    def _entries_outside(self, place: str, link: str) -> list[FileVersion]:
        paths = [place]
        if os.path.isdir(self._top / place):
            paths = [f"{place}/{path}" for path in disk.paths_below((self._top / place).resolve(), link, self._top)]
        versions = [disk.read_version(self._top, path) for path in paths]
        return [version for version in versions if version]

    def _files_inside(self, entry: FileVersion) -> list[FileVersion]:
        """Return the entries of a submodule or a nested repository."""
        folder = self._top / entry.path
        if not (folder / ".git").exists():
            return []
        if entry.path not in self._inner_files:
            with Snapshot(Repository(folder)) as inner:
                files = [*inner.files, *inner.nested_repositories]
            self._inner_files[entry.path] = [file._replace(path=f"{entry.path}/{file.path}") for file in files]
        return self._inner_files[entry.path]

    def _may_match_below(self, folder: str) -> bool:
        """Return whether a glob could match below a folder. This spares reading what none can."""
        for glob in self._wanted.patterns:
            is_anchored = "/" in glob.rstrip("/")
            start = self._prefix + literal_prefix(glob.lstrip("/")) if is_anchored else self._prefix
            if start.startswith(f"{folder}/") or f"{folder}/".startswith(start):
                return not self._left_out.match(folder.removeprefix(self._prefix))
        return False

    def _real_path(self, place: Path) -> str:
        """Return where a place is once every link is followed, from the top."""
        real = Path(os.path.realpath(place))
        if real == self._top:
            return ""
        if real.anchor != self._top.anchor:  # another drive
            return real.as_posix()
        return Path(os.path.relpath(real, self._top)).as_posix()

    @cached_property
    def _tree(self) -> dict[str, FileVersion]:
        return {file.path: file for file in self._snapshot.files}


def _is_outside(path: str) -> bool:
    return os.path.isabs(path) or not is_within(path, "")
