"""Handing a document's authority over to its successor."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import parent, relative
from sayso.documents.editing.front_matter import Value, key_with_items
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.statuses import mark_accepted, mark_superseded
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import series_and_name
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.project.project import Project

_MOST_CANDIDATES_IN_ERROR = 5


def supersede(project: Project, old: str, new: str, *, dry_run: bool = False) -> EditOutcome:
    """Make `old` historical, and `new` canonical with the topics, owner and `applies_to` that it lacks."""
    knowledge = KnowledgeBase(project)
    predecessor = _find_document(knowledge, old)
    successor = _find_document(knowledge, new)
    _refuse_impossible(knowledge, predecessor, successor)

    path_to_successor = relative(successor.path, parent(predecessor.path))
    path_to_predecessor = relative(predecessor.path, parent(successor.path))
    predecessor_keys: dict[str, Value] = {"role": Role.HISTORICAL.value}
    successor_keys: dict[str, Value] = {"role": Role.CANONICAL.value}
    successor_keys |= _inherited_keys(knowledge, predecessor, successor)

    already_stated_in = _documents_stating(knowledge, predecessor, successor)
    if successor.path not in already_stated_in:
        successor_keys |= key_with_items(successor, "supersedes", [path_to_predecessor])
    if predecessor.path not in already_stated_in:
        predecessor_keys |= key_with_items(predecessor, "superseded_by", [path_to_successor])

    transaction = Transaction(project)
    mark_superseded(project, transaction, predecessor, _markdown_link(knowledge, successor, path_to_successor))
    mark_accepted(project, transaction, successor)
    transaction.set_keys(predecessor.path, predecessor_keys)
    transaction.set_keys(successor.path, successor_keys)

    notes = [
        *_notes_on_statuses(predecessor, successor),
        *_notes_on_missing_keys(knowledge, successor, successor_keys),
        *_notes_on_other_documents(knowledge, predecessor, successor),
    ]
    return commit_and_report(transaction, notes, dry_run=dry_run)


def _find_document(knowledge: KnowledgeBase, name: str) -> Document:
    """Return the one document that a path, a stem or a number names."""
    path = knowledge.project.path_of(name)
    if path in knowledge.documents:
        return knowledge.documents[path]

    candidates = knowledge.lookup.anywhere(name)
    if not candidates:
        raise UsageError("no-such-document", f"There is no document `{name}`.", "Give its path.")
    if len(candidates) > 1:
        alternatives = " or ".join(candidates[:_MOST_CANDIDATES_IN_ERROR])
        raise UsageError("no-such-document", f"`{name}` may mean {alternatives}.", "Give its path.")
    return knowledge.documents[candidates[0]]


def _refuse_impossible(knowledge: KnowledgeBase, predecessor: Document, successor: Document) -> None:
    if predecessor.path == successor.path:
        raise UsageError("usage", f"{predecessor.path} cannot supersede itself.", "Name two documents: OLD, then NEW.")
    for document in (predecessor, successor):
        if document.declared_role is Role.OWNER:
            fix = "Edit `owner` in its documents instead."
            raise SaysoError("not-a-decision", f"{document.path} is an owner.", fix)
    later_successors = knowledge.succession.successors.get(successor.path)
    if later_successors:
        message = f"{successor.path} is itself superseded by {later_successors[0]}."
        raise SaysoError("superseded", message, "Name the current document, or a new one, as NEW.")
    if successor.own_role is Role.HISTORICAL:
        fix = "If it is to hold after all, make it a draft first."
        raise SaysoError("historical", f"{successor.path} is history.", fix)


def _inherited_keys(knowledge: KnowledgeBase, predecessor: Document, successor: Document) -> dict[str, Value]:
    """Return the owner, the topics and the globs that the successor takes over."""
    keys: dict[str, Value] = {}
    if predecessor.text("owner") and not successor.text("owner"):
        keys["owner"] = predecessor.text("owner")

    free_topics = []
    for topic in predecessor.items("topics"):
        sources = knowledge.sources.get(fold(topic), ())
        if all(source == predecessor.path for source in sources):
            free_topics.append(topic)
    keys |= key_with_items(successor, "topics", free_topics)
    keys |= key_with_items(successor, "applies_to", predecessor.items("applies_to"))
    return keys


def _documents_stating(knowledge: KnowledgeBase, predecessor: Document, successor: Document) -> set[str]:
    """Return those of the two documents that already say that one supersedes the other."""
    return {
        supersession.stated_in
        for supersession in knowledge.succession.stated
        if supersession.old == predecessor.path and supersession.new == successor.path
    }


def _markdown_link(knowledge: KnowledgeBase, document: Document, address: str) -> str:
    """Return a link with a document's title, or with its name if others have that title too."""
    label = document.title
    if sum(other.title == label for other in knowledge.documents.values()) > 1:
        _, label = series_and_name(document.path)
    label = re.sub(r"[][|]", "", label)
    return f"[{label}]({quote(address)})"


def _notes_on_statuses(*documents: Document) -> Iterator[Note]:
    for document in documents:
        if document.status and document.status.stage is None:
            yield Note(document.path, "Its status is in words that Sayso does not know: bring it up to date.")


def _notes_on_missing_keys(knowledge: KnowledgeBase, successor: Document, new_keys: dict[str, Value]) -> Iterator[Note]:
    if successor.path not in knowledge.governed:
        return
    if not successor.topics and "topics" not in new_keys and not successor.is_skill:
        yield Note(successor.path, "Neither document has topics: add `topics`.")
    if not knowledge.owner_of(successor.path) and "owner" not in new_keys:
        yield Note(successor.path, "Neither document has an owner: add `owner`.")


def _notes_on_other_documents(knowledge: KnowledgeBase, predecessor: Document, successor: Document) -> Iterator[Note]:
    """Yield a note for each third document that the supersession bears on."""
    old = predecessor.path
    new = successor.path
    for topic in successor.topics:
        for rival in knowledge.sources.get(topic, ()):
            if rival not in (old, new):
                yield Note(new, f"{rival} is also canonical for `{topic}`: supersede it too, or drop the topic.")

    for supersession in knowledge.succession.stated:
        is_claimed_by_new = supersession.new == new and supersession.stated_in == new
        if is_claimed_by_new and supersession.old != old and knowledge.roles[supersession.old] is Role.CANONICAL:
            yield Note(supersession.old, f"{new} claims to supersede this too: run `sayso supersede` for it.")

    for other in knowledge.succession.successors.get(old, ()):
        if other != new:
            yield Note(old, f"It is also superseded by {other}: see that the two divide its topics as you mean.")

    for consumer in knowledge.consumers(old):
        if consumer != new:
            yield Note(consumer, f"It relies on {old}: see that it still agrees with {new}.")
