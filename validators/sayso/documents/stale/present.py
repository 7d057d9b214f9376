"""What the working tree has now. Paths are from the repository's top.

Every file that an answer rests on is noted, so that the answer can be kept until one of them changes.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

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

    def changed_since_head(self, paths: Iterable[str]) -> list[str]:
        """Return those of the committed files whose bytes differ now. Git is not asked, as it may run filters."""
        memo = Memo(self._project, "blobs")
        known: dict[str, list[str]] = memo.get("blobs") or {}
        blobs = {}
        for path in paths:
            own_path = self._tree.from_top(path)
            stamp = self._tree.stamp(own_path) or ""
            old_stamp, blob = known.get(path, ("", ""))
            if not stamp or stamp != old_stamp:
                content = self._content(own_path)
                blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
            blobs[path] = [stamp, blob]
        if blobs != known:
            memo.put("blobs", blobs)
            memo.save()
        return [path for path, (_, blob) in blobs.items() if blob != self._history.committed[path]]

    def used(self, names: Iterable[str], purpose: str) -> set[str]:
        """Return those of the names that any code or configuration has."""
        sightings = self.look_for({name: name for name in names}, purpose, lambda _path, _content, _name: True)
        return {name for name, sighting in sightings.items() if sighting.witness}

    def look_for(self, words: Mapping[str, str], purpose: str, examine: Examiner) -> dict[str, Sighting]:
        """Answer each question from the files that have its word. Only what has changed is searched again."""
        if not words:
            return {}
        memo = Memo(self._project, purpose)
        stamps = {path: self._tree.stamp(path) for path in self._code_files}
        stored: tuple[dict[str, str | None], dict[str, Any]] = memo.get("search") or ({}, {})
        old_stamps, rows = stored
        old = {question: Sighting(*row) for question, row in rows.items()}
        changed = [path for path, stamp in stamps.items() if not stamp or stamp != old_stamps.get(path)]
        unchanged = stamps.keys() - set(changed)

        # The questions of other documents are kept up to date too.
        sightings = {}
        for question, sighting in old.items():
            if not sighting.witness or sighting.witness in unchanged:
                sightings[question] = sighting._replace(others=[path for path in sighting.others if path in unchanged])
        new = {question: Sighting(word, "", []) for question, word in words.items() if question not in sightings}
        sightings |= new
        self._search(changed, sightings, sightings, examine)
        self._search([path for path in stamps if path in unchanged], new, sightings, examine)
        if changed or sightings != old:
            memo.put("search", (stamps, sightings))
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
    def _code_files(self) -> list[str]:
        """The files that may use a name, from the project's root. Tests are many, so they come last."""
        paths = [self._tree.from_top(path) for path in self.files if not _NO_CODE.search(path)]
        paths = [path for path in paths if not _RECORDED_DATA.search(path)]
        return sorted((path for path in paths if path not in self._tree.symlinks), key=lambda path: "test" in path)

    def _search(
        self, files: list[str], questions: Iterable[str], sightings: dict[str, Sighting], examine: Examiner
    ) -> None:
        """Add what these files show to the sightings, up to the first witness for each question."""
        pending = defaultdict(list)
        for question in questions:
            if not sightings[question].witness:
                pending[os.fsencode(sightings[question].word)].append(question)
        phrases = {word for word in pending if not is_word(word)}
        words = pending.keys() - phrases
        for path in files:
            if not words and not phrases:
                break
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
