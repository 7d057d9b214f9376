"""Which document replaced which."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sayso.documents.knowledge.conventions import Claim, Stage
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import Lookup, is_index
from sayso.documents.knowledge.vocabulary import Role


class Replacement(NamedTuple):
    old: str
    new: str
    stated_in: str
    claim: Claim


class Unresolved(NamedTuple):
    stated_in: str
    claim: Claim
    candidates: list[str]  # none, or several


class Succession:
    def __init__(self, documents: Mapping[str, Document], lookup: Lookup) -> None:
        self._documents = documents
        self.stated: list[Replacement] = []
        self.unresolved: list[Unresolved] = []
        for path, document in documents.items():
            for claim in document.claims:
                found = lookup.find(claim.reference, path)
                if len(found) != 1:
                    self.unresolved.append(Unresolved(path, claim, found))
                elif claim.strict or (found != [path] and not is_index(found[0])):
                    old, new = (path, found[0]) if claim.is_successor else (found[0], path)
                    self.stated.append(Replacement(old, new, path, claim))
        self._claimed = {old for old, new, *_ in self.stated if documents[new].own_role is not Role.DRAFT}
        self.effective = [replacement for replacement in self.stated if self._takes_effect(replacement)]

        successors, predecessors = defaultdict(list), defaultdict(list)
        for old, new in sorted({(old, new) for old, new, *_ in self.effective}):
            successors[old].append(new)
            predecessors[new].append(old)
        self.successors, self.predecessors = dict(successors), dict(predecessors)
        self._latest: dict[str, list[str]] = {}

    def latest(self, path: str) -> list[str]:
        """Where the chain from this document ends: at itself if nothing replaced it, and nowhere in a cycle."""
        # Depth first without recursion, since a chain may be thousands long.
        pending, entered = [path], set()
        while pending:
            current = pending[-1]
            following = self.successors.get(current, ())
            if current not in self._latest and current not in entered:
                entered.add(current)
                pending += [other for other in following if other not in entered]
                continue
            if current not in self._latest:
                ends = {end for other in following for end in self._latest.get(other, ())}
                self._latest[current] = sorted(ends) if following else [current]
            pending.pop()
        return self._latest[path]

    def replaced_by(self, path: str) -> list[str]:
        """Every document that this one replaced, directly or through others, the nearest first."""
        found = {path: None}
        for current in (pending := [path]):  # the list grows as it is read
            fresh = [old for old in self.predecessors.get(current, ()) if old not in found]
            found |= dict.fromkeys(fresh)
            pending += fresh
        return list(found)[1:]

    def _takes_effect(self, replacement: Replacement) -> bool:
        """A document's own word that it was superseded always does. Another's does if that one holds, or once held."""
        if replacement.claim.is_successor:
            return True
        old, new = self._documents[replacement.old], self._documents[replacement.new]
        if new.own_role is Role.DRAFT or new.stage is Stage.NEVER_HELD:
            return False
        if new.own_role is Role.HISTORICAL and new.stage is None:  # rejected, or superseded in its turn?
            return new.path in self._claimed or new.names_a_successor or old.own_role is Role.HISTORICAL
        return True
