"""Finding where a change must land: the source for a topic, a document or a piece of code."""

from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.base.globs import is_catch_all
from sayso.base.paths import basename, parent
from sayso.base.wording import closest
from sayso.documents.knowledge.base import KnowledgeBase, governing_documents
from sayso.documents.knowledge.grounds import Ground, grounds_of
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.project.project import Project

_LEAST_TOPIC_SIMILARITY = 0.6
_LEAST_TYPO_SIMILARITY = 0.8


class Source(NamedTuple):
    """A document that has the say-so on the subject."""

    path: str
    title: str
    role: Role
    why: str
    topics: list[str]
    owner: str | None
    contact: str | None
    consumers: list[str]
    amended_by: list[str]
    amends: list[str]
    maybe_changed_by: list[str]
    grounds: list[Ground]


class Ownership(NamedTuple):
    """The answer of `sayso owner`."""

    sources: list[Source]
    code_owners: list[str]  # from CODEOWNERS, when the subject is a file
    similar_topic: str | None  # when there is no source
    consumers: list[str]  # of a topic that has no source here, such as another project's


def owner(project: Project, subject: str) -> Ownership:
    """Return the sources for a topic, a document or a code path, with their owners and consumers."""
    if not subject.strip():
        raise UsageError("usage", "The subject is empty.", "Name a topic, a document or a code path.")

    knowledge = KnowledgeBase(project)
    topic = fold(subject.strip())
    try:
        path = project.path_of(subject)
    except UsageError:  # a topic may look like a path that leaves the project
        path = ""

    reasons = _find_sources(knowledge, topic, path)
    sources = [_describe_source(knowledge, source, why) for source, why in reasons.items()]
    code_owners = knowledge.codeowners.of(path) if project.tree.is_file(path) else []
    if sources:
        return Ownership(sources=sources, code_owners=code_owners, similar_topic=None, consumers=[])

    consumers = knowledge.direct_consumers.get(topic, [])
    similar_topic = None
    if not consumers:
        similar_topic = closest(subject, knowledge.sources, _LEAST_TOPIC_SIMILARITY)
    return Ownership(sources=[], code_owners=code_owners, similar_topic=similar_topic, consumers=consumers)


def _find_sources(knowledge: KnowledgeBase, topic: str, path: str) -> dict[str, str]:
    """Return each source with the reason why it is one. `topic` and `path` are two readings of the subject."""
    if topic in knowledge.sources:
        return dict.fromkeys(knowledge.sources[topic], f"the source for `{topic}`")

    is_document = path in knowledge.documents
    if is_document and knowledge.documents[path].own_role is not Role.REFERENCE:
        return _latest_successors(knowledge, [path])

    if path and path not in knowledge.succession.successors:
        matches = governing_documents(knowledge.scopes, path, is_folder=knowledge.project.tree.is_folder(path))
        if not _is_surely_a_path(knowledge, path):
            # A glob such as `**` would also match a misspelt topic.
            matches = [(source, glob) for source, glob in matches if not is_catch_all(glob)]
        if matches:
            return {source: f"governs `{glob}`" for source, glob in matches}

    claimants = knowledge.documents_by_topic.get(topic, ())
    former_sources = [document.path for document in claimants if document.own_role is Role.HISTORICAL]
    if former_sources:
        return _latest_successors(knowledge, former_sources)
    if is_document:
        return _latest_successors(knowledge, [path])
    return _latest_successors(knowledge, knowledge.lookup.anywhere(topic))


def _is_surely_a_path(knowledge: KnowledgeBase, path: str) -> bool:
    """Return whether a subject exists, or has an extension or an existing folder, as a file that is yet to be made."""
    tree = knowledge.project.tree
    if tree.is_file(path) or tree.is_folder(path) or "." in basename(path):
        return True
    is_like_a_topic = closest(path, knowledge.sources, _LEAST_TYPO_SIMILARITY)
    return "/" in path and tree.is_folder(parent(path)) and not is_like_a_topic


def _latest_successors(knowledge: KnowledgeBase, paths: list[str]) -> dict[str, str]:
    """Return the documents at the end of these documents' chains of successors, each with its reason."""
    reasons = {}
    for path in paths:
        for latest in knowledge.succession.latest(path) or [path]:
            reasons[latest] = "the document itself" if latest == path else f"replaced {path}"
    return reasons


def _describe_source(knowledge: KnowledgeBase, path: str, why: str) -> Source:
    document = knowledge.documents[path]
    owner_id, contact = knowledge.owner_id_and_contact(path)
    return Source(
        path=path,
        title=document.title,
        role=knowledge.roles[path],
        why=why,
        topics=document.topics,
        owner=owner_id,
        contact=contact,
        consumers=knowledge.consumers(path),
        amended_by=knowledge.amendments.amended_by.get(path, []),
        amends=knowledge.amendments.amends.get(path, []),
        maybe_changed_by=[sign.new for sign in knowledge.amendments.signs.get(path, [])],
        grounds=grounds_of(knowledge, path),
    )
