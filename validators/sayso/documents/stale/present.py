"""What the working tree has now. Paths are from the repository's top.

Every file that an answer rests on is noted, so that the answer can be kept until one of them changes.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from sayso.base.paths import basename, parent
from sayso.documents.stale.history import History
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.words import is_in_code, is_word, names_in
from sayso.filetree import EntryKind
from sayso.project.project import Project

_NO_CODE = re.compile(
    r"\.(?:mdx?|mdc|markdown|mdown|mkd|rst|adoc|txt|snap|lock|sum|map|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz"
    r"|whl|jar|wasm|mp4|csv|patch|diff|log|min\.js)$|(?:^|/)(?:CHANGE[A-Z]*|NEWS|HISTORY|[\w-]+-lock\.\w+)$"
)
_RECORDED_DATA = re.compile(
    r"(?:^|/)(?:cassettes|__snapshots__|recordings|_*fixtures_*|testdata|tests/specs|\.sayso)/|\.(?:jsonl|har|ipynb)$"
)
_LARGEST_FILE = 4_000_000


class Present:
    """The files of the working tree, and the words in them."""

    def __init__(self, project: Project, history: History) -> None:
        self._project = project
        self._tree = project.tree
        self._history = history
        # These are from the project's root.
        self.consulted: set[str] = set()  # the files that an answer rests on
        self.searched: set[str] = set()  # all code, once an answer rests on its lack of a name

    @cached_property
    def files(self) -> list[str]:
        """The project's files, and the committed ones around it or in projects inside it."""
        tree = self._tree
        own = [tree.to_top(path) for path in tree.files]
        others = self._history.committed.keys() - set(own)
        return own + sorted(path for path in others if tree.is_file(tree.from_top(path)))

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The files and folders, by their last name."""
        return index_by_name(self.files)

    def has(self, path: str) -> bool:
        """Return whether anything is at a path, or would be in a full checkout."""
        path = self._tree.from_top(path)
        return self._tree.find(path).kind is not EntryKind.MISSING

    def has_ending(self, ending: str) -> bool:
        """Return whether the path of some file or folder ends in this."""
        return any(f"/{path}".endswith(f"/{ending}") for path in self.by_name.get(basename(ending), ()))

    def is_left_out(self, path: str) -> bool:
        """Return whether a path is in a submodule or outside a sparse checkout."""
        return self._tree.may_exist_elsewhere(self._tree.from_top(path))

    def read(self, path: str) -> bytes:
        """Return a file's content, and note that an answer rests on it."""
        path = self._tree.from_top(path)
        if self._tree.is_file(path):
            self.consulted.add(self._tree.find(path).path)
        return self._content(path)

    def used(self, names: Iterable[str], purpose: str) -> set[str]:
        """Return those of the names that any code or configuration has. Only what has changed is searched again."""
        names = set(names)
        if not names:
            return set()
        memo = Memo(self._project, purpose)
        stamps = {path: self._tree.stamp(path) for path in self._code_files}
        stored: tuple[dict[str, str | None], dict[str, str]] = memo.get("search") or ({}, {})
        old_stamps, old_witnesses = stored
        changed = [path for path, stamp in stamps.items() if not stamp or stamp != old_stamps.get(path)]
        unchanged = stamps.keys() - set(changed)

        # The names of other documents are kept up to date too. An empty witness says that no file has the name.
        witnesses = {name: file for name, file in old_witnesses.items() if file in unchanged}
        absent = {name for name, file in old_witnesses.items() if not file}
        witnesses |= self._search(changed, (names | absent) - witnesses.keys())
        witnesses |= self._search([path for path in stamps if path in unchanged], names - absent - witnesses.keys())

        answers = dict.fromkeys(names | absent, "") | witnesses
        if changed or answers != old_witnesses:
            memo.put("search", (stamps, answers))
            memo.save()
        witnesses = {name: witnesses[name] for name in names & witnesses.keys()}
        self.consulted.update(witnesses.values())
        if len(witnesses) < len(names):
            self.searched.update(self._code_files)
        return set(witnesses)

    @cached_property
    def _code_files(self) -> list[str]:
        """The files that may use a name, from the project's root. Tests are many, so they come last."""
        paths = [self._tree.from_top(path) for path in self.files if not _NO_CODE.search(path)]
        paths = [path for path in paths if not _RECORDED_DATA.search(path)]
        return sorted((path for path in paths if path not in self._tree.symlinks), key=lambda path: "test" in path)

    def _search(self, files: list[str], names: set[str]) -> dict[str, str]:
        """Return the first file that has each name."""
        pending = {os.fsencode(name) for name in names}
        phrases = {name for name in pending if not is_word(name)}
        words = pending - phrases
        witnesses = {}
        for path in files:
            if not words and not phrases:
                break
            content = self._content(path)
            found = names_in(path, content, words) + [phrase for phrase in phrases if is_in_code(path, content, phrase)]
            words.difference_update(found)
            phrases.difference_update(found)
            witnesses.update(dict.fromkeys(map(os.fsdecode, found), path))
        return witnesses

    def _content(self, path: str) -> bytes:
        if not self._tree.is_file(path):
            return b""
        try:
            location = self._tree.location(path)
            if not os.path.isfile(location):  # a pipe would never end
                return b""
            with open(location, "rb") as file:
                return file.read(_LARGEST_FILE)
        except OSError:
            return b""


def index_by_name(files: Iterable[str]) -> dict[str, list[str]]:
    """Return these files and the folders above them, by their last name."""
    index = defaultdict(list)
    seen = set()
    for path in files:
        while path and path not in seen:
            seen.add(path)
            index[basename(path)].append(path)
            path = parent(path)
    return dict(index)
