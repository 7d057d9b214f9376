"""The decision records of the base, and the lines of other documents that cite them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from textwrap import shorten
from typing import NamedTuple

from sayso.base.paths import parent
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.lookup import is_index, is_template, number_of, series_and_name
from sayso.documents.knowledge.records import can_be_record
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing.words import Term, searchable

_FOLDER_OF_DECISIONS = re.compile(r"(?:^|[./_-])(?:m?adrs?|rf[cd]s?|decisions?|decision[_-]records)(?:/|$)", re.I)
_FOLDER_OF_THE_PAST = re.compile(r"(?:^|/)[_.]?(?:archived?|deprecated|obsolete|rejected|superseded)(?:/|$)", re.I)
_PREFIXES_OF_DECISIONS = ("adr", "madr", "rfc", "rfd", "dr", "decision")
_HEADING_OF_OPTIONS = re.compile(
    r"""
    \ >\ [\W\d]{0,12}
    (?: alternatives | (?:considered|rejected|other)\ (?:options|alternatives) | options\ considered
      | pros\ and\ cons\ of\ the\ options )\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HEADING_OF_A_DECISION = re.compile(r"[\W\d]{0,12}decision(?: outcome)?:?", re.IGNORECASE)
# A bare "decision 2" is mostly a point within a record.
_CITED_NUMBER = re.compile(r"\b(m?adr|rf[cd]|decision(?=s?\W?\d{3}))s?[-_ /]?#?(\d{1,6})(?![^\W_])", re.IGNORECASE)
_PATH_LIKE = re.compile(r"[\w./-]+")
_WORD = re.compile(r"[^\W_]+")
_STEM_LENGTH = 6
_LONGEST_STATUS = 40  # characters
_WEIGHT_OF_A_PATH_WORD = 3  # a one-line rule says where it holds more often than it names any code


class CitingLine(NamedTuple):
    """A line that sends its reader to a decision record."""

    path: str
    number: int
    text: str


class Decisions:
    """Tells decision records from notes, plans and reviews, which can have a number and a status too."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._citations_in = cache(self._read_citations)

    @cached_property
    def in_force(self) -> set[str]:
        """The records that hold or state no status, and the documents that declare themselves canonical."""
        paths = {*self._knowledge.paths_with_role(Role.CANONICAL), *self.without_status}
        return {path for path in paths if self._is_decision(path) and not self.is_shelved(path)}

    @cached_property
    def unsettled(self) -> dict[str, str]:
        """The status, as written, of each record that is only proposed or whose status Sayso does not know."""
        statuses = {}
        for path, role in self._knowledge.roles.items():
            document = self._knowledge.documents[path]
            if role is Role.DRAFT and (document.declared_role or not document.status):
                statuses[path] = role.value
            elif role in (Role.DRAFT, Role.REFERENCE) and document.status and not document.declared_role:
                statuses[path] = shorten(document.status.text, _LONGEST_STATUS, placeholder="...")
        return {path: text for path, text in statuses.items() if self._is_decision(path) and not self.is_shelved(path)}

    @cached_property
    def current(self) -> set[str]:
        """The records that a reviewer should know of: those in force, and the unsettled ones."""
        return self.in_force | self.unsettled.keys()

    @cached_property
    def without_status(self) -> set[str]:
        """The documents that are named or filed like records, and do not say whether they hold."""
        references = [self._knowledge.documents[path] for path in self._knowledge.paths_with_role(Role.REFERENCE)]
        return {document.path for document in references if not document.status and can_be_record(document)}

    def is_shelved(self, path: str) -> bool:
        """Return whether a record was moved to a folder such as `archive`, which often leaves its status as it was."""
        document = self._knowledge.documents.get(path)
        if document is None or document.declared_role:
            return False
        return can_be_record(document) and bool(_FOLDER_OF_THE_PAST.search(parent(path)))

    def only_lists_options(self, path: str, heading: str) -> bool:
        """Return whether a section of a record holds what was weighed, and not what was decided."""
        return path in self.in_force and bool(_HEADING_OF_OPTIONS.search(f" > {heading}"))

    def title(self, path: str) -> str:
        """Return the title of a document."""
        return self._knowledge.documents[path].title

    def cited_by(self, sources: Iterable[str]) -> dict[str, list[CitingLine]]:
        """Return the lines of these documents that cite each current record, or one that it replaced."""
        lines = defaultdict(list)
        for source in sources:
            for record, line in self._citations_in(source):
                lines[record].append(line)
        return dict(lines)

    def cited_in(self, text: str, source: str) -> list[str]:
        """Return the current records that a text in the file `source` cites, itself or through one that it replaced."""
        lookup = self._knowledge.lookup
        paths = []
        for prefix, number in _CITED_NUMBER.findall(text):
            reference = f"{prefix}-{number}"
            paths += lookup.find(reference, source) or lookup.find(reference, source="")
        for word in _PATH_LIKE.findall(text):
            if ".md" in word:
                paths += lookup.find(word.rstrip("."), source)
        latest = {record for path in paths for record in self._knowledge.succession.latest(path) or [path]}
        return sorted((latest & self.current) - {source})

    def closeness(self, terms: list[Term], cited: dict[str, list[CitingLine]]) -> dict[str, float]:
        """Return how well each record's title, and the lines that cite it, match a change. Rare words count most."""
        weights: dict[str, float] = defaultdict(float)
        for term in terms:
            for word in _stems(term.word):
                weights[word] += _WEIGHT_OF_A_PATH_WORD if term.is_hint else term.weight
        shared = {}
        for path in self.current:
            texts = [self.title(path), *(line.text for line in cited.get(path, ()))]
            shared[path] = sorted(_stems(" ".join(texts)) & weights.keys())
        records_with = Counter(word for words in shared.values() for word in words)
        return {path: sum(weights[word] / records_with[word] for word in words) for path, words in shared.items()}

    def _is_decision(self, path: str) -> bool:
        if is_template(path):
            return False
        if self._knowledge.documents[path].declared_role is Role.CANONICAL:
            return not self._knowledge.documents[path].is_skill
        series, _ = series_and_name(path)
        if _FOLDER_OF_DECISIONS.search(series):
            return not is_index(path)
        number = _record_number(path)
        if number is None:
            return self._is_laid_out_as_record(path)
        # A critique or a log is often named after the record that it is about.
        return path in self._filed_together or number not in self._filed_together.values()

    def _is_laid_out_as_record(self, path: str) -> bool:
        if not self._knowledge.documents[path].status or not number_of(path):
            return False
        headings = self._knowledge.project.pages[path].headings
        return any(_HEADING_OF_A_DECISION.fullmatch(heading.text) for heading in headings)

    @cached_property
    def _filed_together(self) -> dict[str, int]:
        """The number of each document that is named like a record, as most in its folder are."""
        numbers = {path: _record_number(path) for path in self._knowledge.documents}
        documents = Counter(parent(path) for path in numbers)
        records = {path: number for path, number in numbers.items() if number is not None}
        named = Counter(parent(path) for path in records)
        return {path: number for path, number in records.items() if 2 * named[parent(path)] > documents[parent(path)]}

    def _read_citations(self, source: str) -> list[tuple[str, CitingLine]]:
        if source not in self._knowledge.documents:
            return []
        citations = []
        for number, text in enumerate(self._knowledge.project.text_or_nothing(source).split("\n"), start=1):
            line = CitingLine(path=source, number=number, text=text)
            citations += [(record, line) for record in self.cited_in(text, source)]
        return citations


def _record_number(path: str) -> int | None:
    number = number_of(path)
    if number and number.prefix in _PREFIXES_OF_DECISIONS:
        return number.value
    return None


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in _WORD.findall(searchable(text).lower())}
