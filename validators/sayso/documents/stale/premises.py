"""What the verdicts on a project's documents rest on, and whether that is so in the checkout at hand.

The commit, the settings and the names of the project's files are not among these: they make the key of the verdicts.
"""

from collections.abc import Iterable, Sequence, Set
from importlib.util import find_spec
from typing import Any, NamedTuple

from sayso.base import cache
from sayso.base.paths import parent
from sayso.documents.stale.gaps import noted_gaps
from sayso.filetree import EntryKind, FileTree
from sayso.git.commits import Checkout


class Trail(NamedTuple):
    """What was looked at while some documents were judged. Paths are from the project's root."""

    consulted: Set[str] = frozenset()  # a change to one of these files may change any verdict
    searched: Set[str] = frozenset()  # these lack a name, and a change to one may bring it back
    probed: Set[str] = frozenset()  # of these paths it was asked what is there
    clone_names: Set[str] = frozenset()  # these were compared with the name of the checkout's folder
    asked_what_is_left_out: bool = False
    gaps: str | None = None  # the digest of what the clone lacks, if history was read
    has_git_failed: bool = False


class Files(NamedTuple):
    """The content of many files."""

    paths: str  # joined by NUL, which is quick to store and to load
    content: str | None  # a digest of their ids; None if one has none
    stamp: str | None  # the shortcut to that, which holds only in the checkout that took it

    @classmethod
    def of(cls, tree: FileTree, files: Iterable[str]) -> "Files":
        """Return the files as they have been since the tree was opened. Once one has changed, they match nothing."""
        paths = sorted(files)
        ids = tree.content_ids(paths)
        stamp = tree.stamp_of_all(paths)
        content = cache.digest(str(list(ids.values()))) if stamp and all(ids.values()) else None
        return cls(paths="\0".join(paths), content=content, stamp=stamp)

    def extended(self, tree: FileTree, files: Set[str]) -> "Files":
        """Return these files and some more, all of which have just been read."""
        paths = set(_split(self.paths))
        if files <= paths and (not files or self.stamp == tree.stamp_of_all(_split(self.paths))):
            return self
        return Files.of(tree, paths | files)

    def confirmed(self, tree: FileTree) -> "Files | None":
        """Return the same files with their stamp in this checkout, or None if their content differs here."""
        paths = _split(self.paths)
        if not paths or (self.stamp and self.stamp == tree.stamp_of_all(paths)):
            return self
        if not self.content:
            return None
        current = Files.of(tree, paths)
        return current if current.content == self.content else None


_NO_FILES = Files(paths="", content="nothing", stamp=None)


class Premises(NamedTuple):
    """What a trail has shown."""

    consulted: Files = _NO_FILES
    searched: Files = _NO_FILES
    probed: str = ""  # joined by NUL, without those that the names of the project's files settle
    entries: str = ""  # a digest of what is at those paths
    clone_names: Sequence[str] = ()
    own_clone_name: str = ""  # the one among those that the checkout's folder has, if any
    left_out: str | None = None  # a digest of what is not checked out, if that was asked
    index_stamp: str | None = None  # the shortcut to that
    gaps: str | None = None
    has_git_failed: bool = False

    def extended(self, trail: Trail, tree: FileTree, checkout: Checkout) -> "Premises":
        """Return these premises, which hold in this checkout, with what a trail has shown there."""
        probed = sorted(_unsettled(trail.probed, tree).union(_split(self.probed)))
        clone_names = sorted({*self.clone_names, *trail.clone_names})
        left_out = self.left_out
        if trail.asked_what_is_left_out and left_out is None:
            left_out = _left_out(tree)
        return Premises(
            consulted=self.consulted.extended(tree, trail.consulted),
            searched=self.searched.extended(tree, trail.searched),
            probed="\0".join(probed),
            entries=_entries_at(probed, tree),
            clone_names=clone_names,
            own_clone_name=_own_name_among(clone_names, tree),
            left_out=left_out,
            index_stamp=_index_stamp(tree, checkout),
            gaps=trail.gaps or self.gaps,
            has_git_failed=trail.has_git_failed or self.has_git_failed,
        )

    @classmethod
    def unpack(cls, stored: Any) -> "Premises":
        """Return the premises that were stored as JSON."""
        consulted, searched, *others = stored
        return cls(Files(*consulted), Files(*searched), *others)

    def without_shortcuts(self) -> "Premises":
        """Return the premises as another checkout may use them."""
        consulted = self.consulted._replace(stamp=None)
        searched = self.searched._replace(stamp=None)
        return self._replace(consulted=consulted, searched=searched, index_stamp=None)

    def confirmed_but_for_search(self, tree: FileTree, checkout: Checkout) -> "Premises | None":
        """Return the premises with this checkout's shortcuts, or None if one is false. `searched` is left as it is."""
        # This comes first, since it shows that the files are the repository's own and may be read.
        if self.entries != _entries_at(_split(self.probed), tree):
            return None
        if self.own_clone_name != _own_name_among(self.clone_names, tree):
            return None
        premises = self
        if self.left_out is not None:
            index_stamp = _index_stamp(tree, checkout)
            has_same_index = index_stamp is not None and index_stamp == self.index_stamp
            if not has_same_index and self.left_out != _left_out(tree):
                return None
            premises = self._replace(index_stamp=index_stamp)
        consulted = self.consulted.confirmed(tree)
        if consulted is None or (self.gaps and self.gaps != _gaps(tree, checkout)):
            return None
        return premises._replace(consulted=consulted)


def has_parsers() -> bool:
    """Return whether the parsers of the extra `code` are installed."""
    return find_spec("tree_sitter") is not None


def _split(paths: str) -> list[str]:
    return paths.split("\0") if paths else []


def _unsettled(paths: Iterable[str], tree: FileTree) -> set[str]:
    """Return the paths that are not among the project's own. A missing folder stands for all that is in it."""
    settled = {*tree.files, *tree.folders} - tree.symlinks
    unsettled = set()
    for path in paths:
        if path in settled:
            continue
        while tree.find(parent(path)).kind is EntryKind.MISSING:
            path = parent(path)
        if "\0" not in path:  # no file has such a name
            unsettled.add(path)
    return unsettled


def _entries_at(paths: list[str], tree: FileTree) -> str:
    entries = zip(paths, map(tree.find, paths), strict=True)
    found = [
        f"{path}\0{entry.kind.name}\0{entry.path}" for path, entry in entries if entry.kind is not EntryKind.MISSING
    ]
    return cache.digest("\0".join(found))


def _own_name_among(names: Iterable[str], tree: FileTree) -> str:
    own_name = (tree.repository or tree.root).name.lower()
    return own_name if own_name in names else ""


def _left_out(tree: FileTree) -> str:
    return cache.digest("\0".join(sorted(tree.not_checked_out)))


def _index_stamp(tree: FileTree, checkout: Checkout) -> str | None:
    return cache.stamp(checkout.clone.index_file, tree.contents.opened_at)


def _gaps(tree: FileTree, checkout: Checkout) -> str:
    gaps = noted_gaps(checkout)
    if gaps is None:
        from sayso.documents.stale.timeline import Timeline

        gaps = Timeline(tree.repository or tree.root, checkout).gaps
    return gaps.digest
