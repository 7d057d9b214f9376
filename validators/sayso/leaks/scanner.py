"""Finding every kind of leak in a text, and masking leaks in what is printed."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from sayso.leaks.hits import SECRET, TERM, Hit, lower_keeping_offsets
from sayso.leaks.homes import HomeFinder
from sayso.leaks.hosts import find_hosts
from sayso.leaks.secrets import find_secrets
from sayso.leaks.terms import find_terms, term_pattern

_ALLOWED_CONTEXT = 200  # how far an allowed text may reach beyond a hit, in characters
_SHORTEST_MASKED_WORD_PART = 4


class Leak(NamedTuple):
    """Where something private is, and what sort of thing it is."""

    kind: str
    description: str  # a description, never the private text itself
    line: int
    column: int


class LeakScanner:
    """Searches texts for secrets, home paths, internal hosts and confidential `terms`.

    A hit that is part of one of the `allowed` texts is no leak. `files` are the paths that are being published.
    """

    def __init__(self, terms: Sequence[str], allowed: Sequence[str], files: Collection[str]) -> None:
        self.has_terms = bool(terms)
        self._terms = [term_pattern(term) for term in terms]
        self._allowed = [text.lower() for text in allowed]
        self._homes = HomeFinder(files)

    def find_leaks(self, text: str, path: str, visible: str = "") -> list[Leak]:
        """Return the leaks in a file's text and in its name.

        `visible` is the text that a reader of the page sees. It shows the leaks that markup has split or encoded.
        """
        leaks = _with_positions(self._hits(text, path), text)
        if visible:
            in_source = {(leak.kind, leak.description) for leak in leaks}
            in_visible = {(hit.kind, hit.description) for hit in self._hits(visible, path)}
            leaks += _at_top_of_file(in_visible - in_source)
        in_name = {
            (hit.kind, f"{hit.description}, in its name")
            for hit in self._hits(path, path)
            if hit.kind in (TERM, SECRET)
        }
        return leaks + _at_top_of_file(in_name)

    def redacted(self, text: str) -> str:
        """Return the text with asterisks for all that may be private, even if it is percent-encoded.

        This masks more than `leaks` reports: a quotation has lost its context, and a term shows in a longer word too.
        """
        masked = self._masked(text)
        unquoted = unquote(masked, errors="surrogateescape")
        if unquoted == masked:
            return masked
        masked_again = self._masked(unquoted)
        if masked_again == unquoted:
            return masked
        return masked_again

    def _masked(self, text: str) -> str:
        characters = list(text)
        for start, end in self._spans_to_mask(text):
            characters[start:end] = "*" * (end - start)
        return re.sub(r"\*{4,}", "***", "".join(characters))

    def _spans_to_mask(self, text: str) -> Iterator[tuple[int, int]]:
        lowered = lower_keeping_offsets(text)
        for hit in chain(find_secrets(text, lowered), find_hosts(lowered, "")):
            if not self._is_allowed(hit, lowered):
                yield hit.start, hit.end
        for hit in find_terms(self._terms, text, lowered):
            yield hit.start, hit.end
        for term in self._terms:
            for match in term.finditer(lowered):
                if len(match[0]) >= _SHORTEST_MASKED_WORD_PART:
                    yield match.span()
        for match in self._homes.candidates(text):
            yield match.span("user")

    def _hits(self, text: str, path: str) -> Iterator[Hit]:
        """Yield the hits that are not allowed, at most one of each kind at an offset."""
        lowered = lower_keeping_offsets(text)
        hits = chain(
            find_secrets(text, lowered),
            self._homes.find(text),
            find_hosts(lowered, path),
            find_terms(self._terms, text, lowered),
        )
        seen = set()
        for hit in hits:
            if not self._is_allowed(hit, lowered) and (hit.kind, hit.start) not in seen:
                seen.add((hit.kind, hit.start))
                yield hit

    def _is_allowed(self, hit: Hit, lowered: str) -> bool:
        matched = lowered[hit.start : hit.end]
        context = lowered[max(0, hit.start - _ALLOWED_CONTEXT) : hit.end + _ALLOWED_CONTEXT]
        return any(matched in allowed and allowed in context for allowed in self._allowed)


def _with_positions(hits: Iterable[Hit], text: str) -> list[Leak]:
    """Turn offsets into lines and columns, in one pass over the text."""
    leaks = []
    line = 1
    last_newline = -1
    counted_to = 0
    for hit in sorted(hits, key=lambda hit: hit.start):
        line += text.count("\n", counted_to, hit.start)
        last_newline = max(last_newline, text.rfind("\n", counted_to, hit.start))
        counted_to = hit.start
        leaks.append(Leak(kind=hit.kind, description=hit.description, line=line, column=hit.start - last_newline))
    return leaks


def _at_top_of_file(unplaced: set[tuple[str, str]]) -> list[Leak]:
    return [Leak(kind=kind, description=description, line=1, column=1) for kind, description in sorted(unplaced)]
