"""Whether a document holds, in the words that the site uses wherever a reader meets it."""

from typing import NamedTuple

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role

HISTORY = "History"
DRAFT = "Draft"
AMENDED = "Amended"
UNREADABLE = "Unreadable"

MEANINGS = {
    HISTORY: "no longer in force",
    DRAFT: "not yet in force",
    AMENDED: "changed in part",
    UNREADABLE: "may not be in force",
}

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


def heirs_of_amendments(knowledge: KnowledgeBase, path: str) -> list[str]:
    """Return the documents in force that have replaced a document's amendments, and do not amend it themselves."""
    amendments = knowledge.amendments.amended_by.get(path, [])
    heirs = {heir for amendment in amendments for heir in standing_of(knowledge, amendment).holds_instead}
    return sorted(heirs - {path, *amendments})


def marked_title(title: str, mark: str) -> str:
    """Return a title for where only plain text goes. The mark comes first, since it is the end that gets cut off."""
    if not mark:
        return title
    return f"[{mark}] {title}"


def rivals_of(knowledge: KnowledgeBase, path: str) -> list[str]:
    """Return the other canonical documents that claim a topic of this one."""
    if knowledge.roles[path] is not Role.CANONICAL:
        return []
    claimants: set[str] = set()
    for topic in knowledge.documents[path].topics:
        claimants.update(knowledge.sources[topic])
    return sorted(claimants - {path})
