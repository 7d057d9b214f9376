"""Scoring how well each document and section matches a task, and weighing that by the document's authority.

A document's score adds up three views: the whole text, its best section, and its title and opening.
Co-change with the task's files is added to that.
The weights are round numbers from the middle of a plateau; kb/figures.md says what each part is worth.
"""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nsmallest
from math import log
from typing import TYPE_CHECKING, NamedTuple

from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing.index import Index
from sayso.documents.routing.packing import SCORE_DIGITS
from sayso.documents.routing.words import NEWS_PATH, Term

if TYPE_CHECKING:
    from sayso.documents.routing.cochange import CoChange

# What each view adds to a document's score.
_WHOLE_TEXT_WEIGHT = 5.0
_BEST_SECTION_WEIGHT = 2.2
_ABOUT_WEIGHT = 0.8
_OPENING_WEIGHT = 0.6
_TOTAL_WEIGHT = _WHOLE_TEXT_WEIGHT + _BEST_SECTION_WEIGHT + _ABOUT_WEIGHT + _OPENING_WEIGHT

# What a mention counts within a view. In the whole text it is below 1, so that a word's tenth mention still counts.
_ABOUT_IN_WHOLE_TEXT = 0.6
_BODY_IN_WHOLE_TEXT = 0.3
_HEADING_IN_SECTION = 1.5

_ROLE_FACTORS = {
    "canonical": 1.0,
    "reference": 0.96,
    "unknown": 0.92,
    "draft": 0.88,
    "owner": 0.85,
    "historical": 0.8,
}
_NEWS_FACTOR = 0.6
_RELEASED_COPY_FACTOR = 0.5  # for the pages that Docusaurus freezes with each release

_COCHANGE_WEIGHT = 0.6  # what the closest tie in history adds, as a share of the best text's score
_MOST_COCHANGED = 10  # documents that are candidates for their history alone

_MOST_MATCHED_WORDS = 4
_EXTRA_CANDIDATES = 30  # documents beyond the limit whose sections are scored

# A route is weak unless one of its best hits has a fair share of the task's words, and of the score they could earn.
_HITS_JUDGED = 3
_LEAST_WORD_SHARE = 0.35
_LEAST_SCORE_SHARE = 0.09
_SCORE_SHARE_GROWTH = 0.03  # the more documents there are, the better the best of them matches by chance
_HIGHEST_SCORE_SHARE = 0.24


class Hit(NamedTuple):
    """A document that matches the task, itself or through one that it superseded, or that changed with its files."""

    path: str
    score: float
    text_score: float  # without what co-change adds
    via: str | None  # the superseded document whose match this is


class Ranking:
    """The scores of the documents that match a task's terms best, and of their sections."""

    def __init__(
        self,
        index: Index,
        terms: list[Term],
        *,
        limit: int,
        always_score: list[str],
        cochanges: Mapping[str, "CoChange"],
    ) -> None:
        """Score the best documents for `terms`, and those in `always_score` however they rank."""
        self._index = index
        self._terms = terms
        closest = nsmallest(_MOST_COCHANGED, cochanges, key=lambda path: (-cochanges[path].strength, path))
        self._cochanges = {path: cochanges[path] for path in closest}
        self._worth: dict[Term, float] = {}  # its weight, times its rarity
        self._matching_ids: dict[Term, set[int]] = {}
        self._document_scores: dict[int, float] = defaultdict(float)
        self._section_scores: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))

        for term in terms:
            self._score_documents(term)
        candidates = self._best_with_successors(limit + _EXTRA_CANDIDATES) + always_score + closest
        candidate_ids = {index.ids[path] for path in candidates}
        for term in terms:
            if self._matching_ids[term] & candidate_ids:
                self._score_sections(term, candidate_ids)

        # How well each candidate's own text matches, before its authority counts.
        self.similarity = {index.paths[document_id]: self._similarity(document_id) for document_id in candidate_ids}

        self._text_hits = self._rank_by_text()
        self.best_text_score = max((hit.text_score for hit in self._text_hits), default=1.0)

    def hits(self) -> list[Hit]:
        """Return the hits, best first. Co-change never puts one above a successor that is the best match."""
        hits = {hit.path: hit for hit in self._text_hits}
        for path, cochange in self._cochanges.items():
            hit = hits.get(path, Hit(path=path, score=0, text_score=0, via=None))
            bonus = _COCHANGE_WEIGHT * cochange.strength * self.best_text_score
            hits[path] = hit._replace(score=round(hit.score + bonus, SCORE_DIGITS))
        ranked = sorted(hits.values(), key=_best_first)

        if self._text_hits and self._text_hits[0].via:
            successor = hits[self._text_hits[0].path]
            ranked.remove(successor)
            ranked.insert(0, successor)
        return ranked

    def explain(self, hit: Hit) -> str:
        """Return why a document is a hit."""
        reasons = []
        if hit.via:
            reasons.append(f"replaces {hit.via}, which {self.explain_match(hit.via)}")
        elif self._matched_words(hit.path):
            reasons.append(self.explain_match(hit.path))
        if hit.path in self._cochanges:
            reasons.append(self._cochanges[hit.path].why)
        return "; ".join(reasons) or self.explain_match(hit.path)

    def explain_match(self, path: str) -> str:
        """Return which of the task's words a document has."""
        words = self._matched_words(path)[:_MOST_MATCHED_WORDS]
        if not words:
            return "matches words of the task, written as one"
        return f"matches {', '.join(words)}"

    def _rank_by_text(self) -> list[Hit]:
        """Return the matches, best first. A superseded document's match counts for the end of its chain instead."""
        best: dict[str, Hit] = {}
        for path, similarity in sorted(self.similarity.items()):
            for latest in self._index.standing(path).latest or [path]:
                role = self._index.standing(latest).role
                score = round(similarity * _ROLE_FACTORS[role], SCORE_DIGITS)
                score_to_beat = best[latest].score if latest in best else 0
                if score > score_to_beat:
                    via = None if latest == path else path
                    best[latest] = Hit(path=latest, score=score, text_score=score, via=via)
        return sorted(best.values(), key=_best_first)

    def section_scores(self, path: str) -> dict[int, float]:
        """Return the score of each matching section of a document, by the section's number."""
        return self._section_scores.get(self._index.ids[path], {})

    def _matched_words(self, path: str) -> list[str]:
        """Return the task's words that a document has, the rarest first."""
        matched = [term for term in self._terms if term.word and self._has_term(path, term)]
        matched.sort(key=lambda term: -self._worth[term])
        return [term.word for term in matched]

    def is_weak(self) -> bool:
        """Return whether none of the best hits really matches the task. Co-change has no say in that."""
        task_terms = [term for term in self._terms if term.word and not term.is_hint]
        total_worth = sum(self._worth[term] for term in task_terms)
        score_share = _LEAST_SCORE_SHARE + _SCORE_SHARE_GROWTH * log(len(self._index.ids))
        least_similarity = min(score_share, _HIGHEST_SCORE_SHARE) * total_worth * _TOTAL_WEIGHT

        for hit in self._text_hits[:_HITS_JUDGED]:
            path = hit.via or hit.path
            matched_worth = sum(self._worth[term] for term in task_terms if self._has_term(path, term))
            if self.similarity[path] >= least_similarity and matched_worth > _LEAST_WORD_SHARE * total_worth:
                return False
        return True

    def _has_term(self, path: str, term: Term) -> bool:
        return self._index.ids[path] in self._matching_ids[term]

    def _score_documents(self, term: Term) -> None:
        """Add to each document's score what a term earns in its whole text, and in its title and opening."""
        rows = self._index.search_whole_texts(
            term.query, about_weight=_ABOUT_IN_WHOLE_TEXT, body_weight=_BODY_IN_WHOLE_TEXT
        )
        worth = _inverse_document_frequency(matching=len(rows), total=len(self._index.ids)) * term.weight
        self._worth[term] = worth
        self._matching_ids[term] = {document_id for document_id, _ in rows}
        if not rows:
            return

        scores = self._document_scores
        for document_id, frequency in rows:
            scores[document_id] += worth * _WHOLE_TEXT_WEIGHT * frequency
        for document_id, in_about, in_opening in self._index.search_fronts(term.query):
            weight = 0.0
            if in_about:
                weight += _ABOUT_WEIGHT
            if in_opening:
                weight += _OPENING_WEIGHT
            scores[document_id] += worth * weight

    def _best_with_successors(self, count: int) -> list[str]:
        """Return the `count` documents that score best so far, and the latest successors of these."""
        scores = self._document_scores
        paths = self._index.paths

        def best_first(document_id: int) -> tuple[float, str]:
            return -round(scores[document_id], SCORE_DIGITS), paths[document_id]

        candidates = []
        for document_id in nsmallest(count, scores, key=best_first):
            path = paths[document_id]
            candidates.append(path)
            candidates += self._index.standing(path).latest
        return candidates

    def _score_sections(self, term: Term, document_ids: set[int]) -> None:
        worth = self._worth[term]
        rows = self._index.search_sections(term.query, document_ids, heading_weight=_HEADING_IN_SECTION)
        for document_id, number, frequency in rows:
            self._section_scores[document_id][number] += worth * frequency

    def _similarity(self, document_id: int) -> float:
        best_section = max(self._section_scores.get(document_id, {}).values(), default=0)
        score = self._document_scores.get(document_id, 0) + _BEST_SECTION_WEIGHT * best_section
        path = self._index.paths[document_id]
        if self._is_unwanted_news(path):
            return score * _NEWS_FACTOR
        if "versioned_docs/version-" in path:
            return score * _RELEASED_COPY_FACTOR
        return score

    def _is_unwanted_news(self, path: str) -> bool:
        if not NEWS_PATH.search(path):
            return False
        task_asks_for_news = any(NEWS_PATH.search(f"{term.word}/") for term in self._terms)
        return not task_asks_for_news and self._index.standing(path).role != Role.CANONICAL


def _best_first(hit: Hit) -> tuple[float, str]:
    return -hit.score, hit.path


def _inverse_document_frequency(*, matching: int, total: int) -> float:
    # A word that no document has counts as much as the rarest, and no more: in a small base most words are such.
    matching = max(matching, 1)
    return log(1 + (total - matching + 0.5) / (matching + 0.5))
