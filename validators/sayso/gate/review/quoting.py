"""Choose which sections of the governing documents to quote for some changed files."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from sayso.base.files import Unreadable
from sayso.base.paths import child
from sayso.base.wording import name_a_few
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing.packing import QuotableDocument, Section, estimate_tokens, pack
from sayso.gate.proposal import Proposal
from sayso.gate.review.records import Basis, RuleDocument, RuleSection
from sayso.gate.review.rulebook import FileRules, Rulebook

_WEIGHTS = {Basis.DECLARED: 1.0, Basis.INSTRUCTIONS: 0.9, Basis.WORDS: 0.7}
_SHARE_FOR_SURE_RULES = 0.75  # of the room, before any goes to what was only found by words
_TOKENS_FOR_A_HEADING = 8


class Quoter:
    """Quotes the documents of the base."""

    def __init__(self, proposal: Proposal, rulebook: Rulebook, changed: set[str]) -> None:
        self._proposal = proposal
        self._rulebook = rulebook
        self._changed = changed
        self._wording_scores = cache(rulebook.rule_wording_scores)

    def quote(self, files: list[FileRules], room: int) -> list[RuleDocument]:
        """Return every document of these files, the firmest first, with as many sections as there is room for."""
        weights: dict[str, float] = defaultdict(float)
        for rules in files:
            for tie in rules.ties:
                weights[tie.path] = max(weights[tie.path], _WEIGHTS[tie.basis])
        paths = sorted(weights, key=lambda path: -weights[path])
        documents = [self._quotable(path, weights[path], files) for path in paths]
        chosen = _choose_sections(documents, room)
        return [self._describe(document, chosen[document.path]) for document in documents]

    def _quotable(self, path: str, weight: float, files: list[FileRules]) -> QuotableDocument:
        governs = weight == _WEIGHTS[Basis.DECLARED]
        unread = QuotableDocument(path=path, lines=[], spans=[], scores={}, weight=weight, governs=governs)
        if path not in self._rulebook.index.ids:
            return unread
        try:
            lines = self._rulebook.project.read(path).lines()
        except Unreadable:
            return unread
        scores: dict[int, float] = defaultdict(float)
        for rules in files:
            for number, share in _as_shares(rules.section_scores.get(path, {})).items():
                scores[number] = max(scores[number], share)
        for number, share in _as_shares(self._wording_scores(path)).items():
            scores[number] += share
        return unread._replace(lines=lines, spans=self._rulebook.index.spans(path), scores=dict(scores))

    def _describe(self, document: QuotableDocument, numbers: set[int]) -> RuleDocument:
        path = document.path
        role = Role.REFERENCE.value
        if path in self._rulebook.index.ids:
            role = self._rulebook.index.standing(path).role
        sections: list[RuleSection] = []
        for number in sorted(numbers):
            span = document.spans[number]
            if number - 1 in numbers and sections[-1].heading == span.heading:
                span = span._replace(start_line=sections.pop().start_line)
            text = span.text_in(document.lines).rstrip("\r\n")
            sections.append(
                RuleSection(heading=span.heading, start_line=span.start_line, end_line=span.end_line, text=text)
            )
        return RuleDocument(
            path=path,
            role=role,
            changed=path in self._changed,
            cautions=list(self._cautions(document)),
            sections=sections,
            sections_left_out=len(document.spans) - len(numbers),
            command=shlex.join(["git", "show", f"{self._proposal.base:.12}:{self._path_from_top(path)}"]),
        )

    def _path_from_top(self, path: str) -> str:
        return posixpath.normpath(child(self._proposal.policy.prefix, path))

    def _cautions(self, document: QuotableDocument) -> Iterator[str]:
        if document.path in self._changed:
            yield "CHANGED BY THIS DIFF. This is the text of the base, which judges the change."
        if not document.lines:
            yield "NOT QUOTED, since it is no readable Markdown document of this project."
            return
        standing = self._rulebook.index.standing(document.path)
        if standing.role == Role.UNKNOWN:
            yield "Its front matter does not parse, so it may not be in force."
        if document.path in self._rulebook.records_without_status:
            yield "It states no status, so it may not have been adopted."
        if standing.amended_by:
            yield f"AMENDED by {name_a_few(standing.amended_by)}."
        if standing.maybe_changed_by:
            yield f"MAY BE CHANGED by {name_a_few(standing.maybe_changed_by)}."
        for topic, sources in standing.rivals.items():
            yield f"CONFLICT: {name_a_few(sources)} are each canonical for `{topic}`."
        for topic, sources in standing.consumes.items():
            if not sources:
                yield f"It consumes `{topic}`, whose source is not here."


def _as_shares(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0)
    return {number: score / best for number, score in scores.items() if score}


def _choose_sections(documents: list[QuotableDocument], room: int) -> dict[str, set[int]]:
    """Take what a route would quote. Any room that is left goes to the rest of the documents that surely govern."""
    guessed = [document for document in documents if document.weight == _WEIGHTS[Basis.WORDS]]
    sure = [document for document in documents if document.weight != _WEIGHTS[Basis.WORDS]]
    packed, spent = pack(sure, int(room * _SHARE_FOR_SURE_RULES))
    packed_guesses, spent_on_guesses = pack(guessed, _room_for_guesses(sure, room))
    packed |= packed_guesses
    spent += spent_on_guesses

    chosen = {document.path: _numbers_of(packed[document.path], document) for document in documents}
    for document in sure:
        for number in _best_first(document):
            cost = _cost(document, number)
            if number not in chosen[document.path] and spent + cost <= room:
                chosen[document.path].add(number)
                spent += cost
    return chosen


def _room_for_guesses(sure: list[QuotableDocument], room: int) -> int:
    """Return what the sure documents leave when they are quoted whole, or else what is beyond their share."""
    wanted = sum(_cost(document, number) for document in sure for number in range(len(document.spans)))
    return room - min(wanted, int(room * _SHARE_FOR_SURE_RULES))


def _numbers_of(sections: list[Section], document: QuotableDocument) -> set[int]:
    numbers = set()
    for number, span in enumerate(document.spans):
        if any(section.start_line <= span.start_line <= section.end_line for section in sections):
            numbers.add(number)
    return numbers


def _cost(document: QuotableDocument, number: int) -> int:
    span = document.spans[number]
    return estimate_tokens(span.text_in(document.lines) + span.heading) + _TOKENS_FOR_A_HEADING


def _best_first(document: QuotableDocument) -> list[int]:
    return sorted(range(len(document.spans)), key=lambda number: -document.scores.get(number, 0))
