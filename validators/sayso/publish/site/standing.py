"""Whether a document holds, in the words that the site uses wherever a reader meets it."""

from typing import NamedTuple

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role

HISTORY = "History"
DRAFT = "Draft"
AMENDED = "Amended"
UNREADABLE = "Unreadable"

_MARKS_OF_ROLES = {Role.HISTORICAL: HISTORY, Role.DRAFT: DRAFT, Role.UNKNOWN: UNREADABLE}


class Standing(NamedTuple):
    """What a reader must know of a document before relying on it."""

    role: Role
    mark: str  # the word that goes with its title everywhere; "" if it holds as it is written
    holds_instead: list[str]  # the documents in force at the end of its chain of successors
    amended_by: list[str]


def standing_of(knowledge: KnowledgeBase, path: str) -> Standing:
    """Return a document's standing."""
    role = knowledge.roles[path]
    amended_by = knowledge.amendments.amended_by.get(path, [])
    mark = _MARKS_OF_ROLES.get(role, "")
    if amended_by and not mark:
        mark = AMENDED
    successors = [latest for latest in knowledge.succession.latest(path) if latest != path]
    return Standing(
        role=role,
        mark=mark,
        holds_instead=[successor for successor in successors if knowledge.is_in_force(successor)],
        amended_by=amended_by,
    )
