"""What routing must know of each document's authority, worked out once and kept in the index."""

from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.cache import digest
from sayso.documents.knowledge.base import Knowledge
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role


class Standing(NamedTuple):
    title: str
    role: str
    owner: str | None
    contact: str | None
    review_by: str
    latest: list[str]  # where its chain of successors ends; none if it has no successor
    predecessors: list[str]  # the direct ones
    consumes: dict[str, list[str]]  # by topic, the sources
    rivals: dict[str, list[str]]  # by contested topic, all its sources


def standings(knowledge: Knowledge) -> Iterator[tuple[Document, Standing, list[str]]]:
    """Each with the globs of the code that it governs now."""
    succession = knowledge.succession
    for path, document in knowledge.documents.items():
        role, owner = knowledge.roles[path], knowledge.owner_of(path)
        contested = (topic for topic in document.topics if role is Role.CANONICAL and len(knowledge.sources[topic]) > 1)
        standing = Standing(
            document.title,
            role.value,
            owner.id if owner else None,
            (owner.contact or None) if owner else None,
            document.text("review_by"),
            [latest for latest in succession.latest(path) if latest != path],
            succession.predecessors.get(path, []),
            {topic: knowledge.sources.get(topic, []) for topic in document.consumes},
            {topic: knowledge.sources[topic][:20] for topic in contested},
        )
        yield document, standing, knowledge.scopes.get(path, [])


def signature(document: Document) -> str:
    """It changes with anything in the document that a standing may rest on, and with no other edit."""
    claims = [claim._replace(line=0) for claim in document.claims]
    return digest(repr((document.title, document.declared, document.stage, claims, document.values)))
