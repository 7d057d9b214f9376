"""How well each document and section matches a task, and what its authority makes of that.

A document's score adds up three views: the whole text, its best section, and its title and opening.
The weights are round numbers from the middle of a plateau; kb/figures.md says what each part is worth.
"""

import re
from collections import defaultdict
from heapq import nsmallest
from math import log
from typing import NamedTuple

from sayso.documents.routing.index import Index
from sayso.documents.routing.words import Term

_ABOUT_IN_WHOLE, _BODY_IN_WHOLE = 0.6, 0.3  # below 1, so that a word's tenth mention still counts
_WHOLE, _SECTION, _ABOUT, _OPENING = 5.0, 2.2, 0.8, 0.6
_HEADING = 1.5
_BY_ROLE = {"canonical": 1.0, "reference": 0.96, "unknown": 0.92, "draft": 0.88, "owner": 0.85, "historical": 0.8}
# News mentions every feature once, and is the source for none.
_NEWS = re.compile(r"(?:^|/)(?:blog|_?posts|news|changelogs?|changes|release.?notes)(?:/|[-_.])", re.IGNORECASE)
_NEWS_FACTOR = 0.6
_CANDIDATES = 30
_LEAST_SHARE = 0.35


class Hit(NamedTuple):
    path: str
    score: float
    via: str | None = None  # the superseded document whose match this is


class Ranking:
    def __init__(self, index: Index, terms: list[Term], limit: int, also: list[str]) -> None:
        """`also` are documents whose sections are to be scored, however they rank."""
        self._index, self._terms = index, terms
        self._idf: dict[Term, float] = {}
        self._scores: dict[int, float] = defaultdict(float)
        self._found: dict[Term, set[int]] = {}
        self._sections: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for term in terms:
            self._score_wholes(term)
        best = nsmallest(_CANDIDATES + limit, self._scores, key=lambda n: (-round(self._scores[n], 9), index.paths[n]))
        candidates = [index.paths[number] for number in best]
        heirs = [heir for path in candidates for heir in index.standing(path).latest]
        among = {index.ids[path] for path in (*candidates, *heirs, *also)}
        for term in terms:
            if self._found[term] & among:
                self._score_sections(term, among)
        self.similarity = {index.paths[number]: self._similarity(number) for number in among}

    def hits(self) -> list[Hit]:
        """Best first. A superseded document is not among them: its match counts for the end of its chain."""
        best: dict[str, Hit] = {}
        for path, score in sorted(self.similarity.items()):
            for heir in self._index.standing(path).latest or [path]:
                hit = Hit(
                    heir, round(score * _BY_ROLE[self._index.standing(heir).role], 9), None if heir == path else path
                )
                if hit.score > (best[heir].score if heir in best else 0):
                    best[heir] = hit
        return sorted(best.values(), key=lambda hit: (-hit.score, hit.path))

    def sections(self, path: str) -> dict[int, float]:
        """The score of each matching section, by its number."""
        return self._sections.get(self._index.ids[path], {})

    def words(self, path: str) -> list[str]:
        """The task's words that the document has, the rarest first."""
        matched = [term for term in self._terms if term.word and self._index.ids[path] in self._found[term]]
        return [term.word for term in sorted(matched, key=lambda term: -self._idf[term] * term.weight)]

    def is_weak(self, hits: list[Hit]) -> bool:
        """Whether no best hit has both a fair share of the task's words and of the score that they could earn."""
        asked = {term: self._idf[term] * term.weight for term in self._terms if term.word and not term.is_hint}
        total = sum(asked.values())
        # The more documents there are, the better the best of them matches by chance.
        needed = min(0.09 + 0.03 * log(len(self._index.ids)), 0.24) * total * (_WHOLE + _SECTION + _ABOUT + _OPENING)

        def is_strong(path: str) -> bool:
            held = sum(worth for term, worth in asked.items() if self._index.ids[path] in self._found[term])
            return self.similarity[path] >= needed and held > _LEAST_SHARE * total

        return not any(is_strong(hit.via or hit.path) for hit in hits[:3])

    def _score_wholes(self, term: Term) -> None:
        rows = self._index.in_wholes(term.query, _ABOUT_IN_WHOLE, _BODY_IN_WHOLE)
        # A word that no document has counts as much as the rarest, and no more: in a small base most words are such.
        having = max(len(rows), 1)
        self._idf[term] = log(1 + (len(self._index.ids) - having + 0.5) / (having + 0.5))
        self._found[term] = {number for number, _ in rows}
        worth, scores = self._idf[term] * term.weight, self._scores
        for number, frequency in rows:
            scores[number] += worth * _WHOLE * frequency
        for number, in_about, in_opening in self._index.in_fronts(term.query) if rows else ():
            scores[number] += worth * (_ABOUT * in_about + _OPENING * in_opening)

    def _score_sections(self, term: Term, among: set[int]) -> None:
        worth = self._idf[term] * term.weight
        for number, section, frequency in self._index.in_sections(term.query, among, _HEADING):
            self._sections[number][section] += worth * frequency

    def _similarity(self, number: int) -> float:
        score = self._scores.get(number, 0) + _SECTION * max(self._sections.get(number, {}).values(), default=0)
        path = self._index.paths[number]
        is_news = _NEWS.search(path) and not any(_NEWS.search(f"{term.word}/") for term in self._terms)
        return score * _NEWS_FACTOR if is_news and self._index.standing(path).role != "canonical" else score
