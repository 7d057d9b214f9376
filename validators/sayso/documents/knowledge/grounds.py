"""Where each inferred role and relation of a document was read, so that a reader can judge it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from sayso.documents.knowledge.base import KnowledgeBase
    from sayso.documents.knowledge.relations import Relation

GroundKind = Literal["role", "replaces", "superseded_by", "amended_by", "maybe_changed_by"]

_MOST_OF_A_KIND = 20
_LONGEST_STATUS = 80


class Ground(NamedTuple):
    """The place that a document's role, or its relation to another, was read from."""

    kind: GroundKind
    other: str | None  # the other document of a relation
    file: str
    line: int | None  # none for a setting
    text: str


def grounds_of(knowledge: "KnowledgeBase", path: str) -> list[Ground]:
    """Return the grounds for what is inferred of a document. A declared role and a declared supersession need none."""
    supersessions = knowledge.succession.first_claims
    predecessors = knowledge.succession.predecessors.get(path, [])
    successors = knowledge.succession.successors.get(path, [])
    replaced = [supersessions[old, path] for old in predecessors[:_MOST_OF_A_KIND]]
    replacing = [supersessions[path, new] for new in successors[:_MOST_OF_A_KIND]]
    amendments = knowledge.amendments
    amending = [amendments.effective[path, new] for new in amendments.amended_by.get(path, [])[:_MOST_OF_A_KIND]]

    grounds = list(_role_ground(knowledge, path))
    grounds += [_ground("replaces", relation, relation.old) for relation in replaced if not relation.claim.strict]
    grounds += [_ground("superseded_by", relation, relation.new) for relation in replacing if not relation.claim.strict]
    grounds += [_ground("amended_by", relation, relation.new) for relation in amending]
    grounds += [
        _ground("maybe_changed_by", sign, sign.new) for sign in amendments.signs.get(path, [])[:_MOST_OF_A_KIND]
    ]
    return grounds


def _role_ground(knowledge: "KnowledgeBase", path: str) -> Iterator[Ground]:
    document = knowledge.documents[path]
    role = knowledge.roles[path]
    status = document.status
    if role is document.declared_role or not status or not status.stage or status.stage.role is not role:
        return
    if status.line:
        yield Ground(kind="role", other=None, file=path, line=status.line, text=status.text[:_LONGEST_STATUS])
    else:
        yield Ground(kind="role", other=None, file="sayso.toml", line=None, text="accepted_when_merged")


def _ground(kind: GroundKind, relation: "Relation", other: str) -> Ground:
    claim = relation.claim
    return Ground(kind=kind, other=other, file=relation.stated_in, line=claim.line, text=claim.sentence)
