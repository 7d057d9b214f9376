"""Choose which sections to quote. The room is a ceiling: what seems beside the point stays out even if it fits."""

from typing import NamedTuple

from sayso.documents.routing.packing import QuotableDocument, estimate_tokens, pack
from sayso.gate.review.records import Basis

# Of the room, before any goes to what may be beside the point.
_SHARE_FOR_SURE_RULES = 0.7
_SHARE_FOR_INSTRUCTIONS = 0.45  # they are the same for every change, where a record is about this one
_MOST_TOKENS_OF_A_GUESS = 600
_MOST_TOKENS_OF_SHORT_INSTRUCTIONS = 1500  # which are quoted whole
_LEAST_SCORE_IN_LONG_INSTRUCTIONS = 0.5  # the best match with the diff scores 1, and so does the best wording
_TOKENS_FOR_A_HEADING = 8


class Candidate(NamedTuple):
    """A document that may be quoted, and the firmest reason to quote it."""

    document: QuotableDocument
    basis: Basis
    unwanted: set[int]  # the numbers of the sections that state no rule


def choose_sections(candidates: list[Candidate], room: int) -> dict[str, set[int]]:
    """Return the numbers of the sections to quote from each document."""
    sure = [candidate for candidate in candidates if candidate.basis.governs]
    guesses = [candidate for candidate in candidates if not candidate.basis.governs]
    selection = _Selection(candidates)
    is_declared = any(candidate.basis is Basis.DECLARED for candidate in sure)
    share = _SHARE_FOR_INSTRUCTIONS if guesses and not is_declared else _SHARE_FOR_SURE_RULES
    selection.add_best(sure, int(room * share))
    for guess in guesses:
        selection.add_best([guess], min(room - selection.spent, _MOST_TOKENS_OF_A_GUESS))
    for candidate in sure:
        for number in _worth_quoting(candidate):
            if selection.spent + _cost(candidate.document, number) <= room:
                selection.add(candidate, number)
    return selection.numbers


class _Selection:
    """The sections chosen so far, and the tokens that they cost."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.numbers: dict[str, set[int]] = {candidate.document.path: set() for candidate in candidates}
        self.spent = 0

    def add(self, candidate: Candidate, number: int) -> None:
        chosen = self.numbers[candidate.document.path]
        if number not in chosen and number not in candidate.unwanted:
            chosen.add(number)
            self.spent += _cost(candidate.document, number)

    def add_best(self, candidates: list[Candidate], room: int) -> None:
        """Add what a route would quote from these documents."""
        packed, _ = pack([candidate.document for candidate in candidates], room)
        for candidate in candidates:
            sections = packed[candidate.document.path]
            for number, span in enumerate(candidate.document.spans):
                if any(section.start_line <= span.start_line <= section.end_line for section in sections):
                    self.add(candidate, number)


def _worth_quoting(candidate: Candidate) -> list[int]:
    """Return the sections of a governing document that deserve any room that is left, the best first."""
    document = candidate.document
    numbers = sorted(range(len(document.spans)), key=lambda number: -document.scores.get(number, 0))
    is_short = estimate_tokens("".join(document.lines)) <= _MOST_TOKENS_OF_SHORT_INSTRUCTIONS
    if is_short or candidate.basis is Basis.DECLARED:
        return numbers
    return [number for number in numbers if document.scores.get(number, 0) >= _LEAST_SCORE_IN_LONG_INSTRUCTIONS]


def _cost(document: QuotableDocument, number: int) -> int:
    span = document.spans[number]
    return estimate_tokens(span.text_in(document.lines) + span.heading) + _TOKENS_FOR_A_HEADING
