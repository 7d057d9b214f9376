"""Guess which further documents govern a changed file. Clues come first, and routing ranks the rest."""

from typing import NamedTuple

from sayso.base.paths import parent
from sayso.documents.routing.cochange import cochanges
from sayso.documents.routing.ranking import Hit, Ranking
from sayso.documents.routing.words import Term, search_terms
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.clues import Clue, Clues
from sayso.gate.review.agent.rulebook import Rulebook
from sayso.gate.review.agent.subject import commit_messages, describe_change
from sayso.gate.review.records import Basis, RuleTie
from sayso.git.patches import Patch

_MOST_FOUND_BY_CLUES = 3
_LEAST_WEIGHT_OF_CLUES = 2  # a lighter one counts only if the record is a good match too
_MOST_CITED_BY_RULES = 2
_MOST_FOUND_BY_WORDS = 3
_MOST_NOTES_BESIDE_RECORDS = 1
_LEAST_SCORE_SHARE = 0.35  # of the score of the best match among all documents


class FileRules(NamedTuple):
    """The documents for one changed file, and how well they and the decision records match its diff."""

    ties: list[RuleTie]
    section_scores: dict[str, dict[int, float]]
    shares: dict[str, float]  # each document's score, as a share of the best text's
    clues: dict[str, Clue]

    def likelihood(self, record: str) -> tuple[int, float]:
        """Return a key that is highest for the record that most likely governs the file."""
        weight = self.clues[record].weight if record in self.clues else 0
        return weight, self.shares.get(record, 0)


class Guesser:
    """Adds to the rules that are known to govern a file those that seem to."""

    def __init__(self, proposal: Proposal, rulebook: Rulebook) -> None:
        self._proposal = proposal
        self._rulebook = rulebook
        self._decisions = rulebook.decisions
        self._index = rulebook.index
        self._clues = Clues(proposal, rulebook)
        self._rules_by_file: dict[str, FileRules] = {}

    def rules_for(self, patch: Patch, *, with_guesses: bool) -> FileRules:
        """Return the documents for a changed file, the firmest first."""
        if not with_guesses:
            ties = self._rulebook.with_companions(self._rulebook.firm_ties(patch))
            return FileRules(ties=ties, section_scores={}, shares={}, clues={})
        if patch.new.path not in self._rules_by_file:
            self._rules_by_file[patch.new.path] = self._find_rules(patch)
        return self._rules_by_file[patch.new.path]

    def _find_rules(self, patch: Patch) -> FileRules:
        path = self._proposal.policy.from_root(patch.new.path)
        ties = self._rulebook.firm_ties(patch)
        firm = [tie.path for tie in ties]
        candidates = self._rulebook.possible_rules(patch) - {path, *firm}
        if not (ties or candidates or self._decisions.current):
            return FileRules(ties=[], section_scores={}, shares={}, clues={})

        messages = commit_messages(self._proposal, patch)
        terms = search_terms(describe_change(patch, messages), [path])
        ranking = self._rank(patch, terms, candidates.union(firm, self._decisions.current))
        hits = ranking.hits()
        shares = {hit.path: hit.score / ranking.best_text_score for hit in hits}
        rules = FileRules(ties=[], section_scores={}, shares=shares, clues=self._clues.for_file(patch, messages))

        ties += _clue_ties(rules, candidates)
        candidates -= {tie.path for tie in ties}
        ties += self._cited_ties(terms, firm, candidates)
        candidates -= {tie.path for tie in ties}
        good = [hit for hit in hits if hit.path in candidates and shares[hit.path] >= _LEAST_SCORE_SHARE]
        for hit in self._best_matches(good, self._rulebook.guides(patch)):
            ties.append(RuleTie(path=hit.path, basis=Basis.WORDS, why=ranking.explain(hit)))

        ties = self._rulebook.with_companions(ties)
        scores = {tie.path: ranking.section_scores(tie.path) for tie in ties if tie.path in self._index.ids}
        return rules._replace(ties=ties, section_scores=scores)

    def _rank(self, patch: Patch, terms: list[Term], paths: set[str]) -> Ranking:
        """Rank these documents as a route would. Of the documents that changed with the file, only records count."""
        history = {}
        if self._decisions.current:
            path = self._proposal.policy.from_root(patch.old.path)
            place = path if patch.old.exists else parent(path)  # a new file has no history, but its folder has
            found = cochanges(self._proposal.project.tree, self._index, [place])
            history = {record: found[record] for record in found.keys() & self._decisions.current}
        indexed = [path for path in paths if path in self._index.ids]
        return Ranking(self._index, terms, limit=_MOST_FOUND_BY_WORDS, always_score=indexed, cochanges=history)

    def _cited_ties(self, terms: list[Term], sources: list[str], candidates: set[str]) -> list[RuleTie]:
        """Return the records that the file's rules cite on the lines that are closest to the change."""
        cited = self._decisions.cited_by(sources)
        closeness = self._decisions.closeness(terms, cited)
        close = [record for record in cited if record in candidates and closeness[record]]
        close.sort(key=lambda record: -closeness[record])
        ties = []
        for record in close[:_MOST_CITED_BY_RULES]:
            line = cited[record][0]
            ties.append(RuleTie(path=record, basis=Basis.CITED, why=f"by {line.path}:{line.number}"))
        return ties

    def _best_matches(self, hits: list[Hit], guides: set[str]) -> list[Hit]:
        """Return the best of these. A note that is close to the code must not crowd out a decision or a guide."""
        rules = self._decisions.in_force | guides
        notes = [hit for hit in hits if hit.path not in rules]
        if self._decisions.in_force:
            notes = notes[:_MOST_NOTES_BESIDE_RECORDS]
        best = [hit for hit in hits if hit.path in rules] + notes
        return best[:_MOST_FOUND_BY_WORDS]


def _clue_ties(rules: FileRules, candidates: set[str]) -> list[RuleTie]:
    ties = []
    for record in sorted(sorted(rules.clues.keys() & candidates), key=rules.likelihood, reverse=True):
        weight, share = rules.likelihood(record)
        if weight >= _LEAST_WEIGHT_OF_CLUES or share >= _LEAST_SCORE_SHARE:
            ties.append(RuleTie(path=record, basis=Basis.CITED, why=rules.clues[record].why))
    return ties[:_MOST_FOUND_BY_CLUES]
