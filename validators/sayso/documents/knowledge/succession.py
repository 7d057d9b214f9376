"""Working out which document superseded which, from what each of them claims."""

from collections import defaultdict, deque
from collections.abc import Mapping

from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.relations import Relation, Relations
from sayso.documents.knowledge.statements import Change, Stage
from sayso.documents.knowledge.vocabulary import Role


class Succession:
    """The supersessions that documents state, those that take effect, and the chains that these form."""

    def __init__(self, documents: Mapping[str, Document], relations: Relations) -> None:
        self._documents = documents
        self._latest: dict[str, list[str]] = {}

        self.stated = relations.stated(Change.REPLACES)
        self.unresolved = relations.unresolved(Change.REPLACES)

        self._said_to_be_superseded = {
            supersession.old for supersession in self.stated if documents[supersession.new].own_role is not Role.DRAFT
        }
        self.effective = [supersession for supersession in self.stated if self._takes_effect(supersession)]

        successors = defaultdict(list)
        predecessors = defaultdict(list)
        self.first_claims: dict[tuple[str, str], Relation] = {}  # by the old and the new document
        for supersession in sorted(self.effective, key=lambda supersession: not supersession.claim.strict):
            self.first_claims.setdefault((supersession.old, supersession.new), supersession)
        for old, new in sorted(self.first_claims):
            successors[old].append(new)
            predecessors[new].append(old)
        self.successors = dict(successors)
        self.predecessors = dict(predecessors)

    def latest(self, path: str) -> list[str]:
        """Return where a document's chain of successors ends: at itself if it has none, and nowhere in a cycle."""
        # Depth first without recursion, since a chain may be thousands long.
        stack = [path]
        entered = set()
        while stack:
            current = stack[-1]
            if current in self._latest:
                stack.pop()
            elif current in entered:
                self._latest[current] = self._chain_ends(current)
                stack.pop()
            else:
                entered.add(current)
                stack += [successor for successor in self.successors.get(current, ()) if successor not in entered]
        return self._latest[path]

    def all_predecessors(self, path: str) -> list[str]:
        """Return every document that this one superseded, directly or through others, the nearest first."""
        superseded = []
        seen = {path}
        queue = deque([path])
        while queue:
            for predecessor in self.predecessors.get(queue.popleft(), ()):
                if predecessor not in seen:
                    seen.add(predecessor)
                    superseded.append(predecessor)
                    queue.append(predecessor)
        return superseded

    def _chain_ends(self, path: str) -> list[str]:
        """Return the ends of a document's chains, once those of its successors are known."""
        if path not in self.successors:
            return [path]
        ends: set[str] = set()
        for successor in self.successors[path]:
            ends.update(self._latest.get(successor, ()))
        return sorted(ends)

    def _takes_effect(self, supersession: Relation) -> bool:
        """Return whether a claim counts: always if the old document makes it, else if the new one holds or held."""
        if supersession.claim.is_successor:
            return True
        old = self._documents[supersession.old]
        new = self._documents[supersession.new]
        if new.own_role is Role.DRAFT and not new.declared_role and old.stage is Stage.ENDED:
            return old.path not in self._said_to_be_superseded  # the old one's status confirms the only claim on it
        if new.own_role in (Role.DRAFT, Role.UNKNOWN) or new.stage is Stage.NEVER_HELD:
            return False
        if new.own_role is Role.HISTORICAL and new.stage is None:
            # The role alone does not say whether it was rejected, or superseded in its turn.
            return new.path in self._said_to_be_superseded or new.names_a_successor or old.own_role is Role.HISTORICAL
        return True
