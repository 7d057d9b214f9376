"""Searching old versions of the code for the declaration of a name, and for the change that took it away.

To read every version of every file would take minutes in a large repository. So a name is looked for in the code as it
was when the name came into its document, and in as many of the other versions as can be read in a moment.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from sayso.base.cache import digest
from sayso.documents.stale.declarations import declares, has_declaration_line
from sayso.documents.stale.history import History
from sayso.documents.stale.present import Present
from sayso.documents.stale.records import Doubt
from sayso.documents.stale.timeline import Change
from sayso.documents.stale.words import names_in
from sayso.symbols import table

_NOT_OUR_CODE = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|\.yarn|dist|examples?|samples?|docs?|docs_src|demos?"
    r"|fixtures?|__fixtures__|testdata|templates?|flow-typed)/|\.(?:min|bundle|config)\.[cm]?[jt]s$|\.d\.ts$"
)
_TEST_SUPPORT = re.compile(r"conftest|common|helper|util|support|harness|setup")
_SAMPLE_BYTES = 30_000_000
_USUAL_FILE_BYTES = 8000  # to read a smaller one takes nearly as long
_STRIDES = (1, 2, 4, 8)  # a thinner sample would find too little
_MOST_MOVES = 10


class Question(NamedTuple):
    """A name to look for, and the moment at which it was cited."""

    name: str
    moment: int


_Questions = frozenset[Question]


class OldCode:
    """The versions of the code that history holds."""

    def __init__(self, history: History, present: Present) -> None:
        self._history = history
        self._present = present
        self._needs_parser: set[str] = set()
        self.removal = cache(self._find_removal)

    @property
    def is_read_whole(self) -> bool:
        """Whether every version is searched, so that it does not matter when a name was cited."""
        return self._stride == 1

    def declarations(self, questions: Collection[Question]) -> dict[Question, Change]:
        """Return, for each name that was declared, the newest of the searched versions that declares it."""
        history = self._history
        found = {}
        open_questions = defaultdict(list)  # by the commit up to which they have been answered
        for question in questions:
            searched_to, declaration = history.progress(self._key(question))
            if declaration:
                found[question] = declaration
            open_questions[searched_to].append(question)

        for searched_to, group in open_questions.items():
            if searched_to == history.checkout.head:
                continue
            self._search(self._versions_to_read(group, searched_to), found)
            for question in group:
                if question.name not in self._needs_parser:
                    history.note_progress(self._key(question), found.get(question))
        if questions and not self.is_read_whole:
            self._search(dict.fromkeys(self._versions_being_changed(), frozenset(questions)), found)
        return found

    def doubt_about(self, name: str) -> Doubt | None:
        """Return why a name that was not found may have been declared all the same."""
        if name in self._needs_parser:
            return Doubt.NO_PARSER
        if self._history.checkout.is_partial:
            return Doubt.PARTIAL
        if not self.is_read_whole:
            return Doubt.LONG_HISTORY
        return Doubt.PARTIAL if self._history.lacks_content(is_source) else None

    def _key(self, question: Question) -> str:
        cited_in = "" if self.is_read_whole else self._history.stamp_up_to(question.moment)
        return f"symbol {question.name} {cited_in} {self._stride} {self._left_out_digest}"

    def _versions_to_read(self, questions: list[Question], searched_to: str) -> dict[Change, _Questions]:
        """Return the versions that have not been searched yet, each with the questions that it may answer."""
        wanted = {}
        if not searched_to and not self.is_read_whole:
            wanted = dict(self._versions_when_cited(questions))
        return wanted | dict.fromkeys(self._sample(self._history.unsearched(searched_to)), frozenset(questions))

    def _versions_when_cited(self, questions: list[Question]) -> Iterator[tuple[Change, _Questions]]:
        """Yield each version that was the current one when a name was cited, with the questions of that time."""
        questions = sorted(questions, key=lambda question: question.moment)
        moments = [question.moment for question in questions]
        between = cache(lambda first, last: frozenset(questions[first:last]))
        for path in self._source_files:
            last = len(questions)
            for change in reversed(self._history.changes(path)):
                first = bisect_left(moments, change.moment)
                if first < last and change.new_blob:
                    yield change, between(first, last)
                last = first

    def _versions_being_changed(self) -> Iterator[Change]:
        """Yield the committed version of each file that has changed since, so that no such removal is missed."""
        history = self._history
        for path in self._present.changed_since_head(path for path in self._source_files if path in history.committed):
            yield Change(moment=history.now - 1, path=path, old_blob="", new_blob=history.committed[path])

    def _sample(self, moments: set[int] | None) -> Iterator[Change]:
        """Yield the first version of each file and some others, from these moments or from all.

        A version's id decides, so a new commit leaves the rest of the sample as it is.
        """
        if not self._stride:
            return
        for path in self._source_files:
            for change in self._history.changes(path):
                if not change.new_blob or (moments is not None and change.moment not in moments):
                    continue
                if not change.old_blob or int(change.new_blob[:2], 16) % self._stride == 0:
                    yield change

    def _search(self, wanted: dict[Change, _Questions], found: dict[Question, Change]) -> None:
        # One file's versions are read together, newest first, which suits git's packs.
        versions = sorted(wanted, key=lambda version: (version.path, -version.moment))
        words_of = cache(_words_of)
        for version, content in self._history.read_versions(versions):
            questions = wanted[version]
            for word in names_in(version.path, content, words_of(questions)):
                name = word.decode()
                asking = [question for question in questions if question.name == name]
                asking = [question for question in asking if question not in found or found[question] < version]
                verdict = bool(asking) and declares(version.path, content, name)
                if verdict:
                    found.update(dict.fromkeys(asking, version))
                elif verdict is None:
                    self._needs_parser.add(name)

    def _find_removal(self, name: str, declaration: Change) -> Change:
        """Return the change that took a declaration away for good. Its blobs are empty if that cannot be seen."""
        history = self._history
        removal = declaration
        for _ in range(_MOST_MOVES):
            removal = self._removal_from_file(name, declaration)
            if removal.moment == history.now or not removal.old_blob:
                break
            key = f"moved {name} {removal.path}"
            moved = history.memo.get(key, history.id_at(removal.moment))
            if moved is None:
                moved = self._moved_to(name, removal)
                history.memo.put(key, moved, history.id_at(removal.moment))
            next_version = history.version_at(moved, removal.moment)
            if not next_version:
                break
            declaration = next_version
        return removal

    def _moved_to(self, name: str, removal: Change) -> str:
        """Return the file to which the same commit moved a declaration, if it did."""
        changes = [change for change in self._history.changes_at(removal.moment) if change.path != removal.path]
        versions = [change for change in changes if change.new_blob and is_source(change.path)]
        for version, content in self._history.read_versions(versions):
            if names_in(version.path, content, {name.encode()}) and declares(version.path, content, name):
                return version.path
        return ""

    def _removal_from_file(self, name: str, declaration: Change) -> Change:
        history = self._history
        path = declaration.path
        later = [change for change in history.changes(path) if change.moment > declaration.moment]
        has_keyword = has_declaration_line(history.read(declaration.new_blob), name)

        def has_name(blob: str) -> bool:
            if has_keyword:
                return has_declaration_line(history.read(blob), name)
            return bool(names_in(path, history.read(blob), {name.encode()}))

        if has_name(history.committed.get(path, "")):
            return Change(moment=history.now, path=path, old_blob=history.committed[path], new_blob="")
        first = bisect_left(later, True, key=lambda change: not has_name(change.new_blob))
        # Commits of other branches may lie between, so the first version without the name need not have removed it.
        for change in [*later[first:], *reversed(later[:first])]:
            if has_name(change.old_blob) and not has_name(change.new_blob) and history.shows(change):
                return change
        return Change(moment=declaration.moment + 1, path=path, old_blob="", new_blob="")

    @cached_property
    def _source_files(self) -> list[str]:
        return [path for path in self._history.paths if is_source(path) and path not in self._left_out]

    @cached_property
    def _left_out(self) -> set[str]:
        """The source files that are not checked out, and so are not searched."""
        paths = [path for path in self._history.paths if self._present.is_left_out(path) and is_source(path)]
        return {path for path in paths if self._history.changes(path) and not self._present.has(path)}

    @cached_property
    def _left_out_digest(self) -> str:
        return digest("\0".join(sorted(self._left_out))) if self._left_out else ""

    @cached_property
    def _stride(self) -> int:
        """One version in this many can be read in a moment, to judge by the sizes of the files now. With 0, none."""
        first_versions = 0
        later_versions = 0
        for path in self._source_files:
            size = max(_USUAL_FILE_BYTES, self._present.size(path))
            count = len(self._history.changes(path))
            first_versions += size * min(count, 1)
            later_versions += size * max(count - 1, 0)
            if first_versions + later_versions // _STRIDES[-1] > _SAMPLE_BYTES:
                return 0
        return next(stride for stride in _STRIDES if first_versions + later_versions // stride <= _SAMPLE_BYTES)


def _words_of(questions: _Questions) -> set[bytes]:
    return {question.name.encode() for question in questions}


def is_source(path: str) -> bool:
    """Return whether a file is code whose names a document may cite. Tests and examples declare made-up ones."""
    if not table.is_code(path) or _NOT_OUR_CODE.search(path):
        return False
    return not table.is_test(path) or bool(_TEST_SUPPORT.search(path))
