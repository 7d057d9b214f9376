"""Choosing which sections to quote within a budget of tokens."""

import re
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from sayso.documents.routing.sections import Span

SCORE_DIGITS = 9  # scores are compared after rounding, so that the noise of floating point decides no tie

_FRAME_TOKENS = 8  # for the line numbers and fences around a quotation
_LEAST_VALUE = 0.12  # of the best section's value
_MOST_SECTIONS_OF_A_DOCUMENT = 60
_OPENING_SECTIONS = 4
_FOCUS = 2  # the power of a document's weight, so that most of the budget goes to the best few
_DECAY = 0.85  # each further section of a document is worth less, so that a long one does not crowd out the next
_GOVERNING_BONUS = 1  # for the best section of a document that governs a file of the task

_DECISION_HEADING = re.compile(
    r"""
    (?:^|\ >\ ) [\W\d]{0,12}   # a number or an emoji may come first
    (?: (?:the\ |our\ )?decisions?(?:\ outcome|\ and\ \w+)? | chosen\ (?:option|solution)
      | entscheidung | décision | decisión | decisão | decisione | besluit | решение | 決定 | 决策 | 결정 )
    :? (?:$|\ >\ )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class StaleMark(NamedTuple):
    """A name in a quotation that the repository once had, and now has not."""

    name: str
    line: int
    now: str | None  # its new name, if git shows one


class Section(NamedTuple):
    """A quotation from a document."""

    heading: str
    start_line: int
    end_line: int
    text: str  # verbatim
    stale: list[StaleMark]


class QuotableDocument(NamedTuple):
    """A document, and how much each of its sections is wanted."""

    path: str
    lines: list[str]
    spans: list[Span]
    scores: dict[int, float]  # by the section's number
    weight: float  # 1 for the best document
    governs: bool


class _Candidate(NamedTuple):
    value: float
    rank: int  # of its document
    number: int  # of the section


def estimate_tokens(text: str) -> int:
    """Estimate without a tokenizer: a token is four ASCII characters, or three bytes of any other script."""
    ascii_bytes = len(text.encode("ascii", "ignore"))
    other_bytes = len(text.encode(errors="replace")) - ascii_bytes
    twelfths = 3 * ascii_bytes + 4 * other_bytes
    return ceil(twelfths / 12)


def pack(documents: list[QuotableDocument], budget: int) -> tuple[dict[str, list[Section]], int]:
    """Return the sections to quote from each document, in its own order, and the tokens that they cost."""
    candidates: list[_Candidate] = []
    for rank, document in enumerate(documents):
        candidates += _candidates(document, rank)
    candidates.sort(key=lambda candidate: (-candidate.value, candidate.rank, candidate.number))

    chosen: dict[str, set[int]] = {document.path: set() for document in documents}
    spent = 0
    for candidate in candidates:
        if candidate.value < _LEAST_VALUE:
            break
        document = documents[candidate.rank]
        cost = _cost(document, candidate.number)
        if spent + cost <= budget:
            chosen[document.path].add(candidate.number)
            spent += cost

    sections = {document.path: _quote(document, chosen[document.path]) for document in documents}
    return sections, spent


def why_not_quoted(document: QuotableDocument | None) -> str:
    """Return why `pack` took nothing from a document. None stands for one that is empty or cannot be read."""
    if document is None or not document.spans:
        return "it has no readable text"
    if all(candidate.value < _LEAST_VALUE for candidate in _candidates(document, rank=0)):
        return "too little of it matches"
    return "no room in the budget"


def _candidates(document: QuotableDocument, rank: int) -> Iterator[_Candidate]:
    """Yield the best sections of a document, each with the value of quoting it."""
    scores = document.scores
    best_score = max(scores.values(), default=0)
    if not best_score:
        # A document that was chosen for another reason than its words is read from the top.
        best_score = 1.0
        opening = range(min(len(document.spans), _OPENING_SECTIONS))
        scores = dict.fromkeys(opening, best_score)

    best_first = sorted(scores, key=lambda number: (-round(scores[number], SCORE_DIGITS), number))
    decision = _decision_section(document)
    if decision is not None:
        # A task is worded like a record's context, but what holds is its decision.
        scores = scores | {decision: best_score}
        best_first = list(dict.fromkeys([decision, *best_first]))
    for position, number in enumerate(best_first[:_MOST_SECTIONS_OF_A_DOCUMENT]):
        value = round(document.weight**_FOCUS * scores[number] / best_score * _DECAY**position, SCORE_DIGITS)
        if document.governs and position == 0:
            value += _GOVERNING_BONUS
        yield _Candidate(value=value, rank=rank, number=number)


def _decision_section(document: QuotableDocument) -> int | None:
    """Return the number of the section where a decision record states its decision, if it has one."""
    for number, span in enumerate(document.spans):
        if _DECISION_HEADING.search(span.heading):
            return number
    return None


def _cost(document: QuotableDocument, number: int) -> int:
    """Return the tokens of a section with the blank lines after it, which come along if its neighbour does."""
    span = document.spans[number]
    if number + 1 < len(document.spans):
        following = document.spans[number + 1]
        span = span._replace(end_line=following.start_line - 1)
    return estimate_tokens(span.text_in(document.lines) + span.heading) + _FRAME_TOKENS


def _quote(document: QuotableDocument, numbers: set[int]) -> list[Section]:
    """Return the text of these sections. Neighbouring pieces under one heading are quoted as one."""
    spans: list[Span] = []
    for number in sorted(numbers):
        span = document.spans[number]
        if number - 1 in numbers and spans[-1].heading == span.heading:
            spans[-1] = spans[-1]._replace(end_line=span.end_line)
        else:
            spans.append(span)
    return [
        Section(
            heading=span.heading,
            start_line=span.start_line,
            end_line=span.end_line,
            text=span.text_in(document.lines).rstrip("\r\n"),
            stale=[],
        )
        for span in spans
    ]
