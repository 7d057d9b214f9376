"""Where a change must land: the source for a topic, a document or a piece of code."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.base.wording import closest
from sayso.documents.knowledge.base import Knowledge, governing
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.project.project import Project


class Source(NamedTuple):
    path: str
    title: str
    role: Role
    why: str
    topics: list[str]
    owner: str | None
    contact: str | None
    consumers: list[str]


class Ownership(NamedTuple):
    sources: list[Source]
    code_owners: list[str]  # from CODEOWNERS, when the subject is a file
    similar_topic: str | None  # when there is no source
    consumers: list[str]  # of a topic that has no source here, such as another project's


def owner(project: Project, subject: str) -> Ownership:
    """The sources that have the say-so on a topic, a document or a code path, with their owners and consumers."""
    if not subject.strip():
        raise UsageError("usage", "The subject is empty.", "Name a topic, a document or a code path.")
    knowledge, path = Knowledge(project), ""
    with suppress(UsageError):  # a topic may look like a path that leaves the project
        path = project.path_of(subject)
    found = dict(_sources(knowledge, fold(subject.strip()), path))
    sources = []
    for source, why in found.items():
        document, whose = knowledge.documents[source], knowledge.owner_of(source)
        name, contact = (whose.id, whose.contact or None) if whose else (None, None)
        role = knowledge.roles[source]
        sources.append(
            Source(source, document.title, role, why, document.topics, name, contact, knowledge.consumers(source))
        )
    code_owners = knowledge.codeowners.of(path) if project.tree.is_file(path) else []
    consumers = [] if sources else knowledge.direct_consumers.get(fold(subject.strip()), [])
    similar = None if sources or consumers else closest(subject, knowledge.sources, 0.6)
    return Ownership(sources, code_owners, similar, consumers)


def _sources(knowledge: Knowledge, topic: str, path: str) -> Iterator[tuple[str, str]]:
    if topic in knowledge.sources:
        yield from ((source, f"the source for `{topic}`") for source in knowledge.sources[topic])
        return
    if path in knowledge.documents and knowledge.documents[path].own_role is not Role.REFERENCE:
        yield from _leading_from(knowledge, [path])
        return
    is_code = path and path not in knowledge.succession.successors
    governors = governing(knowledge.scopes, path, is_folder=knowledge.project.tree.is_folder(path)) if is_code else []
    yield from ((source, f"governs `{glob}`") for source, glob in governors)
    if not governors:
        former = [found.path for found in knowledge.claimants.get(topic, ()) if found.own_role is Role.HISTORICAL]
        named = [path] if path in knowledge.documents else knowledge.lookup.anywhere(topic)
        yield from _leading_from(knowledge, former or named)


def _leading_from(knowledge: Knowledge, paths: list[str]) -> Iterator[tuple[str, str]]:
    for path in paths:
        for latest in knowledge.succession.latest(path) or [path]:
            yield latest, "the document itself" if latest == path else f"replaced {path}"
