"""What adopting a series leaves to a person about records that replace or change others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.base.wording import name_a_few
from sayso.documents.editing.adoption_notes import LineShift, once_for_all, quoted
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.statuses import stated_statuses
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.relations import Relation, UnresolvedClaim
from sayso.documents.knowledge.statements import Change, Stage
from sayso.documents.knowledge.vocabulary import Role, means_none


def find_disputes(knowledge: KnowledgeBase) -> dict[str, Relation]:
    """Return, by the earlier record, each supersession in front matter that the text limits to a part.

    Once that record declares a role, the front matter alone counts, and so the record would be retired.
    """
    disputes = {}
    for relation in knowledge.amendments.stated:
        as_written = relation.claim._replace(change=Change.REPLACES)
        is_softened = relation.claim.strict and as_written in knowledge.documents[relation.stated_in].claims
        if is_softened and knowledge.roles[relation.old] is Role.CANONICAL:
            disputes[relation.old] = relation
    return disputes


def on_dispute(relation: Relation) -> str:
    """Return the note on a record that `find_disputes` found."""
    key, other_key = ("superseded_by", "amended_by") if relation.claim.is_successor else ("supersedes", "amends")
    return (
        f"By `{key}` in {relation.stated_in} it is replaced, but the text limits that to a part. "
        f"Move that entry to `{other_key}` and run this again, or run `sayso supersede`."
    )


def retirements(knowledge: KnowledgeBase, records: Sequence[Document], shift: LineShift) -> Iterator[Note]:
    """Yield a note for each record that says it holds, and is history all the same."""
    for document in records:
        if knowledge.roles[document.path] is Role.HISTORICAL:
            message = _on_retirement(knowledge, document, shift)
            if message:
                yield Note(document.path, message)


def _on_retirement(knowledge: KnowledgeBase, document: Document, shift: LineShift) -> str | None:
    path = document.path
    successors = knowledge.succession.successors.get(path)
    if document.own_role is Role.CANONICAL and successors:
        cause = knowledge.succession.first_claims[path, successors[0]]
        reason = f"its line {shift(path, cause.claim.line)} says that {cause.new} replaces it"
        if cause.stated_in == cause.new:
            reason = f"{_place(cause, shift)} replaces it"
        if document.declared_role:
            return f"Its role is `canonical`, but {reason}: run `sayso supersede`, or correct that line."
        advice = 'If only a part is replaced, write "amends" there, and make this one canonical.'
        return f"It was accepted, and is now history, since {reason}. {advice}"

    status = document.status
    if document.declared_role or status is None:
        return None
    if status.stage is Stage.CURRENT:
        return "It was accepted, and is now history, since it has `superseded_by`."
    header = Document.of(path, knowledge.project.pages[path], knowledge.project.config.decisions)
    stages = [stated.stage for stated in stated_statuses(knowledge.project, document)]
    if Stage.CURRENT in (header.stage, *stages):
        advice = "If it still holds, reword that, and make it canonical."
        return f"It was accepted, and is now history: it says {quoted(status.text)}. {advice}"
    return None


def unsure_changes(knowledge: KnowledgeBase, folder: str, paths: set[str], shift: LineShift) -> list[Note]:
    """Return the notes on records in force that a later one speaks of in words of change that are not clear."""
    advice = "If so, add `amended_by` or run `sayso supersede`."
    notes = {}
    for old, signs in knowledge.amendments.signs.items():
        if old in paths and knowledge.is_in_force(old):
            later = name_a_few(sign.new for sign in signs)
            places = name_a_few(_place(sign, shift) for sign in signs)
            notes[old] = f"It may be changed by {later}: see {places}. {advice}"
    several = "may be changed by later ones. This can wait: `sayso route` and `sayso owner FILE` name the lines."
    return once_for_all(folder, notes, several=several)


def unresolved_claims(knowledge: KnowledgeBase, paths: set[str]) -> Iterator[Note]:
    """Yield a note for each successor or predecessor that a record names, and that was not found in another way."""
    later = defaultdict(set)
    earlier = defaultdict(set)
    for relation in (*knowledge.succession.stated, *knowledge.amendments.stated):
        later[relation.old].add(relation.new)
        earlier[relation.new].add(relation.old)

    for unresolved in knowledge.succession.unresolved:
        path, claim, _ = unresolved
        if path in paths and not claim.reference.startswith("http") and not means_none(claim.reference):
            found = later[path] if claim.is_successor else earlier[path]
            yield Note(path, _problem_with(knowledge, unresolved, found))


def _problem_with(knowledge: KnowledgeBase, unresolved: UnresolvedClaim, found: set[str]) -> str:
    """Say what is wrong with a claim. `found` has the records that were found for it in other ways."""
    path, claim, candidates = unresolved
    relation = "successor" if claim.is_successor else "predecessor"
    if candidates:
        return f"Its {relation} `{claim.reference}` is ambiguous: write its path."
    if found:
        return f"Its {relation} is {name_a_few(found)}. It also names `{claim.reference}`, which leads to no document."
    namesakes = knowledge.lookup.behind_stale_link(claim.reference, claim.label, path)
    if namesakes and path not in namesakes:
        return f"Its {relation} `{claim.reference}` may be {namesakes[0]}: if so, write that path."
    return f"Its {relation} `{claim.reference}` is not here."


def _place(relation: Relation, shift: LineShift) -> str:
    return f"{relation.stated_in}:{shift(relation.stated_in, relation.claim.line)}"
