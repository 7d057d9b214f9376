"""Rules that make sure that each owner exists, and exists once."""

from collections.abc import Iterator
from itertools import islice

from sayso.base.findings import Finding, Location
from sayso.base.paths import stem
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import CheckContext
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.cycles import find_cycles
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER_FILE, document_text

_MAX_OWNERS_TO_COMPARE = 200
_MAX_OWNERS_SHOWN_IN_CYCLE = 9


@rule(
    "owner/unknown",
    example={**OWNER_FILE, "kb/a.md": document_text("reference", "owner: platfrom")},
    repair={"kb/a.md": document_text("reference", "owner: platform")},
)
def unknown(context: CheckContext) -> Iterator[Finding]:
    """The name under `owner` or `parent` belongs to no document with `role: owner`.

    A historical document may name an owner that is gone.
    """
    knowledge = context.knowledge
    # A document whose front matter does not parse may be an owner's.
    possible_owners = {fold(stem(path)) for path in context.unparsed_front_matter}
    for path, document in knowledge.governed.items():
        key = "parent" if document.declared_role is Role.OWNER else "owner"
        name = document.text(key)
        if not name or document.declared_role is Role.HISTORICAL:
            continue
        if fold(name) in knowledge.owners or fold(name) in possible_owners:
            continue
        known_owners = islice(knowledge.owners, _MAX_OWNERS_TO_COMPARE)
        yield Finding(
            path=path,
            line=document.line(key),
            column=1,
            message=f"There is no owner `{name}`.",
            fix=did_you_mean(name, known_owners, "Add it: `sayso new --role owner NAME`."),
            subject=name,
        )


@rule(
    "owner/duplicate-id",
    example={**OWNER_FILE, "kb/web.md": document_text("owner", "id: platform")},
    repair={"kb/web.md": document_text("owner")},
)
def duplicate_id(context: CheckContext) -> Iterator[Finding]:
    """Two owners have the same id.

    Ids ignore case. An owner without an `id` goes by the name of its file, without the extension.
    """
    knowledge = context.knowledge
    if not knowledge.governed:
        return

    def best_claim_first(owner: Document) -> tuple[bool, bool]:
        # Among governed owners, the one that goes by its file's name has the better claim.
        return owner.path not in knowledge.governed, "id" in owner.values

    for namesakes in knowledge.owners.values():
        first, *others = sorted(namesakes, key=best_claim_first)
        for owner in others:
            if owner.path in knowledge.governed:
                yield Finding(
                    path=owner.path,
                    line=owner.line("id"),
                    column=1,
                    message=f"The owner id `{owner.id}` is taken.",
                    fix="Give one of them another `id`, or merge the two.",
                    subject=owner.id,
                    related=[Location(path=first.path, line=first.line("id"), note="has it too")],
                )


@rule(
    "owner/cycle",
    example={"kb/a.md": document_text("owner", "parent: b"), "kb/b.md": document_text("owner", "parent: a")},
    repair={"kb/b.md": document_text("owner")},
)
def cycle(context: CheckContext) -> Iterator[Finding]:
    """Following `parent` leads back to the same owner, so nobody is at the top."""
    knowledge = context.knowledge
    for paths in find_cycles(_edges_to_parents(knowledge)):
        owners = [knowledge.documents[path] for path in paths]
        first, *others = owners
        shown_ids = [owner.id for owner in owners[:_MAX_OWNERS_SHOWN_IN_CYCLE]]
        yield Finding(
            path=first.path,
            line=first.line("parent"),
            column=1,
            message=f"The owners form a cycle: {' -> '.join(shown_ids)} -> {first.id}.",
            fix="Remove `parent` from the topmost.",
            related=[Location(path=owner.path, line=owner.line("parent"), note="in the cycle") for owner in others],
        )


def _edges_to_parents(knowledge: KnowledgeBase) -> list[tuple[str, str]]:
    """Return the path of each governed owner that has a parent, with the path of that parent."""
    edges = []
    for path, document in knowledge.governed.items():
        if document.declared_role is not Role.OWNER:
            continue
        parents = knowledge.owners.get(fold(document.text("parent")))
        if parents:
            edges.append((path, parents[0].path))
    return edges
