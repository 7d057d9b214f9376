"""Working out which documents amend which, and which may. An amended document stays in force."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sayso.base.paths import parent
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import is_index, number_of
from sayso.documents.knowledge.relations import Relation, Relations
from sayso.documents.knowledge.statements import Change, Stage
from sayso.documents.knowledge.succession import Succession
from sayso.documents.knowledge.vocabulary import Role


class Amendments:
    """The amendments that take effect, and the signs of a change that Sayso cannot classify."""

    def __init__(self, documents: Mapping[str, Document], relations: Relations, succession: Succession) -> None:
        self._documents = documents
        self._succession = succession
        self.stated = relations.stated(Change.AMENDS, Change.REPLACES_PART)
        self.unresolved = relations.unresolved(Change.AMENDS)

        self.effective = self._first_of_each_pair(self.stated)  # by the old and the new document
        amended_by = defaultdict(list)
        amends = defaultdict(list)
        for old, new in self.effective:
            amended_by[old].append(new)
            amends[new].append(old)
        self.amended_by = dict(amended_by)
        self.amends = dict(amends)

        signs = defaultdict(list)
        for (old, new), sign in self._first_of_each_pair(relations.stated(Change.UNSURE)).items():
            if not self._is_known_better(old, new) and not self._only_retells(sign):
                signs[old].append(sign)
        self.signs: dict[str, list[Relation]] = dict(signs)  # by the earlier document

    def _is_known_better(self, old: str, new: str) -> bool:
        return (old, new) in self.effective or (new, old) in self.effective

    def _only_retells(self, sign: Relation) -> bool:
        """Return whether a sign is a remark on a record whose successor is known, or a line in a series' index."""
        if sign.stated_in == sign.old:
            return False
        if sign.old in self._succession.successors:
            return True
        is_beside_series = number_of(sign.old) and not number_of(sign.new) and parent(sign.old) == parent(sign.new)
        return bool(is_beside_series) and (is_index(sign.new) or not self._documents[sign.new].stage)

    def _first_of_each_pair(self, relations: Iterable[Relation]) -> dict[tuple[str, str], Relation]:
        """Return one relation that takes effect for each pair. One that needs no guess at their order is preferred."""
        by_pair: dict[tuple[str, str], Relation] = {}
        for relation in sorted(relations, key=lambda relation: relation.claim.assumes_order):
            if self._takes_effect(relation):
                by_pair.setdefault((relation.old, relation.new), relation)
        return dict(sorted(by_pair.items()))

    def _takes_effect(self, relation: Relation) -> bool:
        """Return whether the later document holds or held. A draft counts only if the earlier one says so outright."""
        successors = self._succession.successors
        if relation.old == relation.new or relation.new in successors.get(relation.old, ()):
            return False
        if relation.old in successors.get(relation.new, ()):
            return False
        new = self._documents[relation.new]
        if new.own_role is Role.DRAFT:
            return relation.claim.is_successor and relation.claim.change is not Change.UNSURE
        if new.own_role is Role.HISTORICAL:
            return new.stage is not Stage.NEVER_HELD and relation.new in successors
        return True
