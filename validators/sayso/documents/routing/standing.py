"""What routing must know of each document's authority, worked out once and kept in the index."""

import json
from typing import TYPE_CHECKING, NamedTuple

from sayso.documents.knowledge.grounds import Ground, grounds_of
from sayso.documents.knowledge.vocabulary import Role

if TYPE_CHECKING:
    from sayso.documents.knowledge.base import KnowledgeBase
    from sayso.documents.knowledge.document import Document

_MOST_RIVALS = 20


class Standing(NamedTuple):
    """A document's role, its owner and its relations to other documents."""

    title: str
    role: str
    owner: str | None
    contact: str | None
    review_by: str
    latest: list[str]  # where its chain of successors ends; none if it has no successor
    predecessors: list[str]  # the direct ones
    consumes: dict[str, list[str]]  # by topic, the sources
    rivals: dict[str, list[str]]  # by contested topic, all its sources
    amended_by: list[str]
    amends: list[str]
    maybe_changed_by: list[str]
    grounds: list[Ground]

    @classmethod
    def unpack(cls, packed: str) -> "Standing":
        """Return the standing that `cache.pack` turned into this text."""
        standing = cls(*json.loads(packed))
        if not standing.grounds:
            return standing
        return standing._replace(grounds=[Ground(*row) for row in standing.grounds])


def standing_of(knowledge: "KnowledgeBase", document: "Document") -> Standing:
    """Work out a document's standing among all the others."""
    path = document.path
    owner_id, contact = knowledge.owner_id_and_contact(path)
    return Standing(
        title=document.title,
        role=knowledge.roles[path].value,
        owner=owner_id,
        contact=contact,
        review_by=document.text("review_by"),
        latest=[latest for latest in knowledge.succession.latest(path) if latest != path],
        predecessors=knowledge.succession.predecessors.get(path, []),
        consumes={topic: knowledge.sources.get(topic, []) for topic in document.consumes},
        rivals=_rivals(knowledge, document),
        amended_by=knowledge.amendments.amended_by.get(path, []),
        amends=knowledge.amendments.amends.get(path, []),
        maybe_changed_by=[sign.new for sign in knowledge.amendments.signs.get(path, [])],
        grounds=grounds_of(knowledge, path),
    )


def _rivals(knowledge: "KnowledgeBase", document: "Document") -> dict[str, list[str]]:
    if knowledge.roles[document.path] is not Role.CANONICAL:
        return {}
    rivals = {}
    for topic in document.topics:
        sources = knowledge.sources[topic]
        if len(sources) > 1:
            rivals[topic] = sources[:_MOST_RIVALS]
    return rivals
