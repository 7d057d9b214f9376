"""The documents of the base, and which of them govern a changed file. Routing does the ranking."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sayso.base.paths import is_skill, is_within, parent, relative, stem
from sayso.documents.knowledge.base import KnowledgeBase, governing_documents
from sayso.documents.knowledge.lookup import is_index, is_template
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing import companions
from sayso.documents.routing.index import Index
from sayso.documents.routing.ranking import Ranking
from sayso.documents.routing.words import NEWS_PATH, Term, search_terms
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.decisions import Decisions
from sayso.gate.review.agent.instructions import find_instructions
from sayso.gate.review.agent.subject import describe_change
from sayso.gate.review.records import Basis, RuleTie
from sayso.git.patches import Patch
from sayso.project.project import Project
from sayso.symbols.pins import parse_pin

_MOST_CITED = 2
_MOST_FOUND_BY_WORDS = 3
_MOST_NOTES_BESIDE_RECORDS = 1
_LEAST_SCORE_SHARE = 0.35  # of the score of the best match among all documents

# A rule that a change breaks by omission shares no word with it, but is still worded like a rule.
_RULE_WORDS = (
    "must", "never", "always", "should", "do not", "avoid", "prefer", "require",
    "rule", "convention", "style", "guideline", "invariant",
)  # fmt: skip


class FileRules(NamedTuple):
    """The documents for one changed file, and how well each of their sections matches its diff."""

    ties: list[RuleTie]
    section_scores: dict[str, dict[int, float]]
    closeness: dict[str, float]  # of each decision record


class Rulebook:
    """The rules of the base. Its paths start at the project's root."""

    def __init__(self, proposal: Proposal, project: Project, index: Index) -> None:
        self.project = project
        self.index = index
        self._proposal = proposal
        self._policy = proposal.policy
        self._knowledge = KnowledgeBase(project)
        self.decisions = Decisions(self._knowledge)
        instructions = find_instructions(proposal, self._knowledge)
        self._instructions = [found for found in instructions if self.is_in_force(found.path)]
        self._rules_by_file: dict[str, FileRules] = {}

    def is_in_force(self, path: str) -> bool:
        """Return whether a file may be cited as a rule, unlike a draft or a document that was replaced."""
        if self.decisions.is_shelved(path):
            return False
        return self._knowledge.roles.get(path) not in (Role.HISTORICAL, Role.DRAFT)

    def is_instructions(self, path: str) -> bool:
        """Return whether a file instructs agents or contributors."""
        return any(instructions.path == path for instructions in self._instructions)

    def has_known_standing(self, path: str) -> bool:
        """Return whether a document was read, with its front matter, so that its status would have been seen."""
        return self._knowledge.roles.get(path, Role.UNKNOWN) is not Role.UNKNOWN

    def records_without_scope(self) -> set[str]:
        """Return the decision records in force that do not say which files they govern."""
        return self.decisions.in_force - self._knowledge.scopes.keys()

    def is_rule(self, path: str) -> bool:
        """Return whether a file binds anything at the base."""
        if path in self._knowledge.scopes or path in self._possible_rules or path in self._pins:
            return True
        return self.is_instructions(path)

    def is_for_other_files(self, path: str, patch: Patch) -> bool:
        """Return whether a document says which files it governs, and the changed one is not among them."""
        has_scope = path in self._knowledge.scopes or self.is_instructions(path)
        if not has_scope or path in self._optional(patch):
            return False
        return all(tie.path != path for tie in self._with_companions(self._firm_ties(patch)))

    def rules_for(self, patch: Patch, *, by_words: bool) -> FileRules:
        """Return the documents for a changed file, the firmest first."""
        if not by_words:
            return FileRules(ties=self._with_companions(self._firm_ties(patch)), section_scores={}, closeness={})
        if patch.new.path not in self._rules_by_file:
            self._rules_by_file[patch.new.path] = self._find_rules(patch)
        return self._rules_by_file[patch.new.path]

    def rule_wording_scores(self, path: str) -> dict[int, float]:
        """Return how much each section of a document is worded like a rule."""
        terms = [Term(query=f'"{word}"', weight=1) for word in _RULE_WORDS]
        return Ranking(self.index, terms, limit=0, always_score=[path], cochanges={}).section_scores(path)

    def _find_rules(self, patch: Patch) -> FileRules:
        path = self._policy.from_root(patch.new.path)
        ties = self._firm_ties(patch)
        firm = [tie.path for tie in ties]
        guides = self._optional(patch) | self._named_in(ties)
        candidates = (self._possible_rules | guides) - {path, *firm}
        candidates -= self._knowledge.scopes.keys()  # these have said which files they govern
        candidates = {other for other in candidates if not is_skill(other)}
        indexed = [other for other in (*candidates, *firm) if other in self.index.ids]
        if not indexed:
            return FileRules(ties=ties, section_scores={}, closeness={})

        terms = search_terms(describe_change(self._proposal, patch), [path])
        cited = self.decisions.cited_by(firm)
        closeness = self.decisions.closeness(terms, cited)
        close = [record for record in cited if record in candidates and closeness[record]]
        close.sort(key=lambda record: -closeness[record])
        for record in close[:_MOST_CITED]:
            line = cited[record][0]
            ties.append(RuleTie(path=record, basis=Basis.CITED, why=f"by {line.path}:{line.number}"))
            candidates.remove(record)

        ranking = Ranking(self.index, terms, limit=_MOST_FOUND_BY_WORDS, always_score=indexed, cochanges={})
        ties += self._word_ties(ranking, candidates, guides)
        ties = self._with_companions(ties)
        scores = {tie.path: ranking.section_scores(tie.path) for tie in ties if tie.path in self.index.ids}
        return FileRules(ties=ties, section_scores=scores, closeness=closeness)

    def _word_ties(self, ranking: Ranking, candidates: set[str], guides: set[str]) -> list[RuleTie]:
        """Return the best matches. A note that is close to the code must not crowd out a decision or a guide."""
        least_score = ranking.best_text_score * _LEAST_SCORE_SHARE
        hits = [hit for hit in ranking.hits() if hit.path in candidates and hit.score >= least_score]
        rules = self.decisions.in_force | guides
        notes = [hit for hit in hits if hit.path not in rules]
        if self.decisions.in_force:
            notes = notes[:_MOST_NOTES_BESIDE_RECORDS]
        best = [hit for hit in hits if hit.path in rules] + notes
        return [
            RuleTie(path=hit.path, basis=Basis.WORDS, why=ranking.explain(hit)) for hit in best[:_MOST_FOUND_BY_WORDS]
        ]

    def _firm_ties(self, patch: Patch) -> list[RuleTie]:
        """Return what governs a file under its old name or its new one, so that no move escapes a rule."""
        ties: dict[str, RuleTie] = {}
        for path in dict.fromkeys([patch.new.path, patch.old.path]):
            for tie in self._ties_of_path(path):
                ties.setdefault(tie.path, tie)
        return list(ties.values())

    def _ties_of_path(self, path_from_top: str) -> Iterator[RuleTie]:
        path = self._policy.from_root(path_from_top)
        for document, names_by_file in self._pins.items():
            if path in names_by_file:
                yield RuleTie(path=document, basis=Basis.DECLARED, why=f"pins {', '.join(names_by_file[path])}")
        for document, glob in governing_documents(self._knowledge.scopes, path):
            yield RuleTie(path=document, basis=Basis.DECLARED, why=f"applies to {glob}")
        for instructions in self._instructions:
            if not instructions.is_optional and is_within(path_from_top, instructions.folder):
                yield RuleTie(path=instructions.path, basis=Basis.INSTRUCTIONS, why=instructions.why)

    def _with_companions(self, ties: list[RuleTie]) -> list[RuleTie]:
        """Add the documents that amend these, that may, and whose rules they consume."""
        by_path = {tie.path: tie for tie in ties}
        paths = [path for path in by_path if path in self.index.ids]
        while paths:
            found = companions.find(self.index, leading=paths, best=paths, ranked=paths)
            paths = []
            for companion in filter(None, found.values()):
                known = by_path.get(companion.path)
                basis = by_path[companion.of].basis
                is_firmer = known is None or (basis.governs and not known.basis.governs)
                if is_firmer and self.is_in_force(companion.path):
                    by_path[companion.path] = RuleTie(path=companion.path, basis=basis, why=companion.why)
                    if companion.is_amendment:
                        paths.append(companion.path)  # an amendment may be amended in turn
        return list(by_path.values())

    def _optional(self, patch: Patch) -> set[str]:
        nearby = [found for found in self._instructions if is_within(patch.new.path, found.folder)]
        return {found.path for found in nearby if found.is_optional}

    def _named_in(self, ties: list[RuleTie]) -> set[str]:
        """Return the documents to which the instructions among these send their reader, such as a style guide."""
        return {path for tie in ties for path in self._guides.get(tie.path, ())}

    @cached_property
    def _guides(self) -> dict[str, list[str]]:
        paths = [path for path in self._knowledge.documents if self.is_in_force(path) and _may_state_rules(path)]
        guides = {}
        for instructions in self._instructions:
            words = set(re.findall(r"[\w./-]*\w", self.project.text_or_nothing(instructions.path)))
            names = {word.removeprefix("./").removeprefix("/") for word in words}
            folder = parent(instructions.path)
            guides[instructions.path] = [path for path in paths if path in names or relative(path, folder) in names]
        return guides

    @cached_property
    def _possible_rules(self) -> set[str]:
        """The canonical documents, and the records that may be, since they state no status."""
        paths = [*self._knowledge.paths_with_role(Role.CANONICAL), *self.decisions.without_status]
        return {path for path in paths if self.is_in_force(path) and not is_template(path)}

    @cached_property
    def _pins(self) -> dict[str, dict[str, list[str]]]:
        """The names that each document in force pins, by their file."""
        pins: dict[str, dict[str, list[str]]] = {}
        for path, document in self._knowledge.documents.items():
            for pin in map(parse_pin, document.items("pins")):
                if pin and self.is_in_force(path):
                    pins.setdefault(path, {}).setdefault(pin.path, []).append(pin.name)
        return pins


def _may_state_rules(path: str) -> bool:
    return not (is_index(path) or NEWS_PATH.search(path) or stem(path).upper() in ("CODE_OF_CONDUCT", "LICENSE"))
