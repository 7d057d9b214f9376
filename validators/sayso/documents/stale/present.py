"""What the working tree has now. Paths are from the repository's top.

All that an answer rests on is noted, so that the answer holds in any checkout that has the same.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from sayso.base.content_ids import blob_id
from sayso.base.files import MAX_BYTES
from sayso.base.paths import basename, parent
from sayso.documents.stale.history import History
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.words import is_in_code, is_word, names_in
from sayso.filetree import EntryKind
from sayso.project.project import Project

_NO_CODE = re.compile(
    r"\.(?:mdx?|mdc|markdown|mdown|mkd|rst|adoc|txt|snap|lock|sum|map|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz"
    r"|whl|jar|wasm|mp4|csv|patch|diff|log|min\.js)$|-lock\.(?:json|ya?ml)$"
    r"|(?:^|/)(?:CHANGE[A-Z]*|NEWS|HISTORY)$"
)
_RECORDED_DATA = re.compile(
    r"(?:^|/)(?:cassettes|__snapshots__|recordings|_*fixtures_*|testdata|tests/specs|\.sayso)/|\.(?:jsonl|har|ipynb)$"
)
_LARGEST_FILE = 4_000_000
_MOST_QUESTIONS = 50_000

# Tells from a file's path and content whether it settles a question, or gives None if it has no bearing on it.
Examiner = Callable[[str, bytes, str], bool | None]


class Sighting(NamedTuple):
    """What the code shows about one question."""

    word: str
    witness: str  # a file that settles it
    others: list[str]  # if there is none, the files that bear on it


class Present:
    """The files of the working tree, and the words in them."""

    def __init__(self, project: Project, history: History) -> None:
        self._project = project
        self._tree = project.tree
        self._history = history
        # These are from the project's root.
        self.consulted: set[str] = set()  # the files that an answer rests on
        self.searched: set[str] = set()  # all code, once an answer rests on its lack of a name
        self.probed: set[str] = set()  # the paths of which it was asked what is there
        self.was_asked_what_is_left_out = False

    @cached_property
    def files(self) -> list[str]:
        """The project's files, and the committed ones around it or in projects inside it."""
        tree = self._tree
        own = [tree.to_top(path) for path in tree.files]
        others = self._history.committed.keys() - set(own)
        self.note_probes(map(tree.from_top, others))
        return own + sorted(path for path in others if tree.is_file(tree.from_top(path)))

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The files and folders, by their last name."""
        return index_by_name(self.files)

    def has(self, path: str) -> bool:
        """Return whether anything is at a path, or would be in a full checkout."""
        path = self._tree.from_top(path)
        self.probed.add(path)
        return self._tree.find(path).kind is not EntryKind.MISSING

    def note_probes(self, paths: Iterable[str]) -> None:
        """Note that an answer rests on what is at these paths, which are from the project's root."""
        self.probed.update(paths)

    def size(self, path: str) -> int:
        """Return the size of a file, or 0 for anything else, such as what git ignores."""
        own_path = self._tree.from_top(path)
        if path not in self._file_set or own_path in self._tree.symlinks:
            return 0
        self.searched.add(own_path)
        try:
            return os.path.getsize(self._tree.location(own_path))
        except OSError:
            return 0

    def has_ending(self, ending: str) -> bool:
        """Return whether the path of some file or folder ends in this."""
        return any(f"/{path}".endswith(f"/{ending}") for path in self.by_name.get(basename(ending), ()))

    def is_left_out(self, path: str) -> bool:
        """Return whether a path is in a submodule or outside a sparse checkout."""
        self.was_asked_what_is_left_out = True
        return self._tree.may_exist_elsewhere(self._tree.from_top(path))

    def is_meant_to_be_absent(self, path: str) -> bool:
        """Return whether git would ignore a file at a path, or has not checked it out."""
        own_path = self._tree.from_top(path)
        self.was_asked_what_is_left_out = True
        self.probed.add(own_path)
        self.consulted.update(self._ignore_files)
        return self._tree.is_meant_to_be_absent(own_path)

    def read(self, path: str) -> bytes:
        """Return a file's content, and note that an answer rests on it."""
        path = self._tree.from_top(path)
        self.probed.add(path)
        if self._tree.is_file(path):
            self.consulted.add(self._tree.find(path).path)
        return self._content(path)

    def changed_since_head(self, paths: Iterable[str]) -> list[str]:
        """Return those of the committed files whose bytes differ now. Git is not asked, as it may run filters."""
        tree = self._tree
        own_paths = {path: tree.from_top(path) for path in paths}
        ids = tree.content_ids(filter(tree.is_file, own_paths.values()))
        self.note_probes(own_paths.values())
        self.searched.update(ids)
        changed = []
        for path, own_path in own_paths.items():
            blob = ids.get(own_path) or blob_id(self._content(own_path, MAX_BYTES))
            if blob != self._history.committed[path]:
                changed.append(path)
        return changed

    def used(self, names: Iterable[str], purpose: str) -> set[str]:
        """Return those of the names that any code or configuration has."""
        sightings = self.look_for({name: name for name in names}, purpose, lambda _path, _content, _name: True)
        return {name for name, sighting in sightings.items() if sighting.witness}

    def look_for(self, words: Mapping[str, str], purpose: str, examine: Examiner) -> dict[str, Sighting]:
        """Answer each question from the files that have its word. Only what has changed is searched again."""
        if not words:
            return {}
        memo = Memo(self._project, purpose, f"{self._history.lineage} {self._tree.to_top('')}")
        ids = dict(self._code_ids)
        stored: tuple[dict[str, str | None], dict[str, Any]] = memo.get("search") or ({}, {})
        old_ids, rows = stored
        old = {question: Sighting(*row) for question, row in list(rows.items())[-_MOST_QUESTIONS:]}
        changed = [path for path, content_id in ids.items() if not content_id or content_id != old_ids.get(path)]
        unchanged = ids.keys() - set(changed)

        # The questions of other documents are kept up to date too.
        sightings = {}
        for question, sighting in old.items():
            if not sighting.witness or sighting.witness in unchanged:
                sightings[question] = sighting._replace(others=[path for path in sighting.others if path in unchanged])
        new = {question: Sighting(word, "", []) for question, word in words.items() if question not in sightings}
        sightings |= new
        read = self._search(changed, sightings, sightings, examine)
        read += self._search([path for path in ids if path in unchanged], new, sightings, examine)
        if changed or sightings != old:
            ids.update({path: None for path in read if not self._tree.is_unchanged(path)})
            memo.put("search", (ids, sightings))
            memo.save()

        answers = {}
        for question in words:
            word, witness, others = sightings[question]
            self.consulted.update([witness] if witness else others)
            answers[question] = Sighting(word, witness, sorted(map(self._tree.to_top, others)))
        if not all(answer.witness for answer in answers.values()):
            self.searched.update(self._code_files)
        return answers

    @cached_property
    def _file_set(self) -> set[str]:
        return set(self.files)

    @cached_property
    def _ignore_files(self) -> list[str]:
        paths = map(self._tree.from_top, self.by_name.get(".gitignore", ()))
        return [path for path in paths if self._tree.is_file(path)]

    @cached_property
    def _code_ids(self) -> dict[str, str | None]:
        return self._tree.content_ids(self._code_files)

    @cached_property
    def _code_files(self) -> list[str]:
        """The files that may use a name, from the project's root. Tests are many, so they come last."""
        paths = [self._tree.from_top(path) for path in self.files if not _NO_CODE.search(path)]
        paths = [path for path in paths if not _RECORDED_DATA.search(path)]
        return sorted((path for path in paths if path not in self._tree.symlinks), key=lambda path: "test" in path)

    def _search(
        self, files: list[str], questions: Iterable[str], sightings: dict[str, Sighting], examine: Examiner
    ) -> list[str]:
        """Add what these files show to the sightings, up to the first witness for each question. Return those read."""
        pending = defaultdict(list)
        for question in questions:
            if not sightings[question].witness:
                pending[os.fsencode(sightings[question].word)].append(question)
        phrases = {word for word in pending if not is_word(word)}
        words = pending.keys() - phrases
        for count, path in enumerate(files):
            if not words and not phrases:
                return files[:count]
            content = self._content(path)
            found = names_in(path, content, words) + [phrase for phrase in phrases if is_in_code(path, content, phrase)]
            for word in found:
                for question in list(pending[word]):
                    verdict = examine(path, content, question)
                    if verdict:
                        sightings[question] = sightings[question]._replace(witness=path, others=[])
                        pending[word].remove(question)
                    elif verdict is not None:
                        sightings[question].others.append(path)
                if not pending[word]:
                    words.discard(word)
                    phrases.discard(word)
        return files

    def _content(self, path: str, largest: int = _LARGEST_FILE) -> bytes:
        if not self._tree.is_file(path):
            return b""
        try:
            location = self._tree.location(path)
            if not os.path.isfile(location):  # a pipe would never end
                return b""
            with open(location, "rb") as file:
                return file.read(largest)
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
