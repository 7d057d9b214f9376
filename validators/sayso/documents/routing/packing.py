"""Choosing which sections to quote within a budget of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from sayso.documents.routing.sections import Span

_FRAME = 8  # tokens for the line numbers and fences around a quotation
_WORTH_QUOTING = 0.12  # of the best section's value


class Section(NamedTuple):
    heading: str
    start_line: int
    end_line: int
    text: str  # verbatim


class Offer(NamedTuple):
    """A document, and how much each of its sections is wanted."""

    path: str
    lines: list[str]
    spans: list[Span]
    scores: dict[int, float]
    weight: float  # 1 for the best document
    governs: bool = False


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four ASCII characters a token, or three bytes of any other script."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-(3 * plain + 4 * (len(text.encode(errors="replace")) - plain)) // 12)


def pack(offers: list[Offer], budget: int) -> tuple[dict[str, list[Section]], int]:
    """The sections of each document, in its own order, and what they cost."""
    wishes = sorted((-value, rank, number) for rank, offer in enumerate(offers) for number, value in _values(offer))
    chosen: list[set[int]] = [set() for _ in offers]
    spent = 0
    for value, rank, number in wishes:
        offer = offers[rank]
        span = offer.spans[number]
        # With the blank lines around it, which come along if its neighbours do.
        after = offer.spans[number + 1].start_line - 1 if number + 1 < len(offer.spans) else span.end_line
        cost = tokens("".join(offer.lines[span.start_line - 1 : after]) + span.heading) + _FRAME
        if -value >= _WORTH_QUOTING and spent + cost <= budget:
            chosen[rank].add(number)
            spent += cost
    return {offer.path: list(_joined(offer, numbers)) for offer, numbers in zip(offers, chosen, strict=True)}, spent


def _values(offer: Offer) -> Iterator[tuple[int, float]]:
    """Each further section of a document is worth less, so that a long one does not crowd out the next."""
    best = max(offer.scores.values(), default=0)
    # A document that was chosen for another reason than its words is read from the top.
    scores = offer.scores if best else dict.fromkeys(range(min(len(offer.spans), 4)), 1.0)
    for place, number in enumerate(sorted(scores, key=lambda number: (-round(scores[number], 9), number))[:60]):
        value = offer.weight**2 * scores[number] / (best or 1) * 0.85**place
        yield number, round(value, 9) + (offer.governs and place == 0)


def _joined(offer: Offer, numbers: set[int]) -> Iterator[Section]:
    """Neighbouring pieces of one section are quoted as one."""
    spans: list[Span] = []
    for number in sorted(numbers):
        span = offer.spans[number]
        if number - 1 in numbers and spans[-1].heading == span.heading:
            span = span._replace(start_line=spans.pop().start_line)
        spans.append(span)
    for span in spans:
        yield Section(*span, "".join(offer.lines[span.start_line - 1 : span.end_line]).rstrip("\r\n"))
