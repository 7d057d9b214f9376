"""Handing a document's authority over to its successor."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from sayso.base.errors import SaysoError, UsageError
from sayso.base.findings import Edit
from sayso.base.paths import parent, relative
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note, Outcome, conclude
from sayso.documents.editing.transaction import Change
from sayso.documents.knowledge.base import Knowledge
from sayso.documents.knowledge.conventions import Stage
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.project.project import Project


def supersede(project: Project, old: str, new: str, *, dry_run: bool = False) -> Outcome:
    """Make `old` history, and `new` canonical with the topics, owner and `applies_to` that it lacks."""
    knowledge = Knowledge(project)
    before, after = _named(knowledge, old), _named(knowledge, new)
    _refuse_nonsense(knowledge, before, after)

    retired: dict[str, Value] = {"role": Role.HISTORICAL.value}
    promoted: dict[str, Value] = {"role": Role.CANONICAL.value}
    if not after.text("owner") and before.text("owner"):
        promoted["owner"] = before.text("owner")
    free = [topic for topic in before.items("topics") if set(knowledge.sources.get(fold(topic), ())) <= {before.path}]
    stated = {found.stated_in for found in knowledge.succession.stated if found[:2] == (before.path, after.path)}
    promoted |= _extended(after, "topics", free) | _extended(after, "applies_to", before.items("applies_to"))
    if after.path not in stated:
        promoted |= _extended(after, "supersedes", [relative(before.path, parent(after.path))])
    path_to_new = relative(after.path, parent(before.path))
    if before.path not in stated:
        retired |= _extended(before, "superseded_by", [path_to_new])

    change = Change(project)
    if before.stage is not Stage.ENDED:
        link = f"[{re.sub(r'[][|]', '', after.title)}]({quote(path_to_new)})"
        retired |= _restate(change, project, before, "superseded", f" by {link}")
    if after.stage not in (None, Stage.CURRENT):
        promoted |= _restate(change, project, after, "accepted")
    change.set_keys(before.path, retired)
    change.set_keys(after.path, promoted)
    return conclude(change, list(_left_open(knowledge, before, after, promoted)), dry_run=dry_run)


def _named(knowledge: Knowledge, name: str) -> Document:
    path = knowledge.project.path_of(name)
    found = [path] if path in knowledge.documents else knowledge.lookup.anywhere(name)
    if len(found) != 1:
        problem = f"`{name}` may mean {' or '.join(found[:5])}." if found else f"There is no document `{name}`."
        raise UsageError("no-such-document", problem, "Give its path.")
    return knowledge.documents[found[0]]


def _refuse_nonsense(knowledge: Knowledge, before: Document, after: Document) -> None:
    if before.path == after.path:
        raise UsageError("usage", f"{before.path} cannot supersede itself.", "Name two documents: OLD, then NEW.")
    for document in (before, after):
        if document.declared is Role.OWNER:
            raise SaysoError(
                "not-a-decision", f"{document.path} is an owner.", "Edit `owner` in its documents instead."
            )
    if successors := knowledge.succession.successors.get(after.path):
        message = f"{after.path} is itself superseded by {successors[0]}."
        raise SaysoError("superseded", message, "Name the current document, or a new one, as NEW.")
    if after.own_role is Role.HISTORICAL:
        raise SaysoError(
            "historical", f"{after.path} is history.", "If it is to hold after all, make it a draft first."
        )


def _extended(document: Document, key: str, items: list[str]) -> dict[str, Value]:
    """The key with the items that it lacks. Those that it has stay as they are written."""
    own = document.items(key)
    lacking = [item for item in items if fold(item) not in map(fold, own)]
    written = document.values.get(key)
    kept = written if isinstance(written, list) and len(written) == len(own) else own
    return {key: [*kept, *lacking]} if lacking else {}


def _restate(change: Change, project: Project, document: Document, word: str, detail: str = "") -> dict[str, Value]:
    """Rewrite a status in the body. For one in the front matter, return the key to set."""
    if not (status := document.status) or status.stage is None:
        return {}
    in_front_matter = status.line < project.pages[document.path].body_line
    text = _restated(status.text, word, "" if in_front_matter else detail)
    if in_front_matter:
        key = next(key for key, line in document.lines.items() if line == status.line and key != "role")
        return {key: False if isinstance(document.values[key], bool) else text}
    line = change.read(document.path).lines()[status.line - 1]
    # A status may run on into the next lines, which stay as they are.
    written = next(status.text[:end] for end in range(len(status.text), -1, -1) if status.text[:end] in line)
    kept = len(status.text) - len(written)
    change.edit([Edit(document.path, status.line, line.rfind(written) + 1, written, text[: len(text) - kept])])
    return {}


def _restated(status: str, word: str, detail: str) -> str:
    """Only a status that is one word is replaced. Whatever else it says, such as a date, is kept."""
    first = re.search(r"[A-Za-z]+", status)
    sample = first[0] if first else ""
    word = word.upper() if sample.isupper() else word.capitalize() if sample[:1].isupper() else word
    if alone := re.match(r"([*_]*)(?i:in |under )?[A-Za-z]+\1(?=\s*(?:$|[.|<;]))", status):
        return f"{alone[1]}{word}{alone[1]}{detail}{status[alone.end() :]}"
    return f"{word}{detail}; before that: {status}"


def _left_open(knowledge: Knowledge, before: Document, after: Document, promoted: dict[str, Value]) -> Iterator[Note]:
    if after.path in knowledge.governed:
        if not (after.topics or "topics" in promoted or after.is_skill):
            yield Note(after.path, "Neither document has topics: add `topics`.")
        if not (knowledge.owner_of(after.path) or "owner" in promoted):
            yield Note(after.path, "Neither document has an owner: add `owner`.")
    for topic in after.topics:
        for rival in set(knowledge.sources.get(topic, ())) - {before.path, after.path}:
            yield Note(after.path, f"{rival} is also canonical for `{topic}`: supersede it too, or drop the topic.")
    for other in knowledge.succession.stated:
        if (
            other.stated_in == other.new == after.path
            and other.old != before.path
            and knowledge.roles[other.old] is Role.CANONICAL
        ):
            yield Note(other.old, f"{after.path} claims to supersede this too: run `sayso supersede` for it.")
    for heir in set(knowledge.succession.successors.get(before.path, ())) - {after.path}:
        yield Note(before.path, f"It is also superseded by {heir}: see that the two divide its topics as you mean.")
    for consumer in knowledge.consumers(before.path):
        if consumer != after.path:
            yield Note(consumer, f"It relies on {before.path}: see that it still agrees with {after.path}.")
