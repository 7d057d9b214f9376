"""The signs that a document has been replaced, where nothing settles whether it has, or by what."""

import shlex
from collections.abc import Iterator

from sayso.base.paths import parent, relative
from sayso.base.wording import shortened
from sayso.documents.editing.relation_notes import find_disputes
from sayso.documents.knowledge.relations import Relation, UnresolvedClaim
from sayso.documents.knowledge.vocabulary import Role, means_none
from sayso.publish.site.layout import Layout
from sayso.publish.site.overviews.work.tasks import Kind, Level, Task

_LONGEST_REFERENCE = 120


def replacement_tasks(layout: Layout) -> Iterator[Task]:
    """Yield the tasks for the signs that `sayso check` does not report."""
    knowledge = layout.knowledge
    checked = {(sign.old, sign.new) for sign in knowledge.relations.overruled if _is_checked(layout, sign)}
    for signs in knowledge.amendments.signs.values():
        unchecked = [sign for sign in signs if (sign.old, sign.new) not in checked]
        yield from _sign_tasks(layout, unchecked, "may change")
    disputes = list(find_disputes(knowledge).values())
    yield from _sign_tasks(layout, disputes, "is said both to replace and only to amend")

    for unresolved in knowledge.succession.unresolved:
        is_strict = unresolved.claim.strict or bool(unresolved.candidates)
        yield from _unresolved_tasks(layout, unresolved, ("predecessor", "successor"), is_strict=is_strict)
    for unresolved in knowledge.amendments.unresolved:
        nouns = ("amended record", "amendment")
        yield from _unresolved_tasks(layout, unresolved, nouns, is_strict=unresolved.claim.strict)


def _is_checked(layout: Layout, sign: Relation) -> bool:
    """Return whether `supersession/only-in-prose` reports a replacement in prose, and on a published page."""
    knowledge = layout.knowledge
    is_source = sign.old in knowledge.governed and knowledge.roles[sign.old] is Role.CANONICAL
    return is_source and knowledge.is_in_force(sign.new) and sign.stated_in in layout.places


def _sign_tasks(layout: Layout, signs: list[Relation], verb: str) -> Iterator[Task]:
    """Yield a task at the line of each sign. One in an unpublished file goes to the document that it is about."""
    knowledge = layout.knowledge
    for old, new, stated_in, claim in signs:
        if old not in layout.places or not knowledge.is_in_force(old):
            continue
        path = stated_in
        line = claim.line
        problem = f"`{new}` {verb} `{old}`."
        if stated_in not in layout.places:
            path = old
            line = 1
            problem += f" See line {claim.line} of `{stated_in}`."
        repair = _how_to_settle(layout, old, new)
        yield Task(level=Level.WARNING, kind=Kind.REPLACEMENT, path=path, line=line, problem=problem, repair=repair)


def _how_to_settle(layout: Layout, old: str, new: str) -> str:
    amends = f"amends: {relative(old, parent(new))}"
    advice = f"If it changes a part, give the later one `{amends}`."
    # `sayso supersede` makes the later one canonical, which must not happen to history.
    if layout.knowledge.is_in_force(new):
        advice += f" If it replaces all, run `{shlex.join(['sayso', 'supersede', old, new])}`."
    return f"{advice} Otherwise, reword the line."


def _unresolved_tasks(
    layout: Layout, unresolved: UnresolvedClaim, nouns: tuple[str, str], *, is_strict: bool
) -> Iterator[Task]:
    """Yield the task for a reference that names no single document. `nouns` name the earlier and the later one."""
    path, claim, candidates = unresolved
    is_checked = is_strict and path in layout.knowledge.governed
    if is_checked or path not in layout.places or means_none(claim.reference) or claim.reference.startswith("http"):
        return
    earlier, later = nouns
    noun = later if claim.is_successor else earlier
    fault = "may mean several documents" if candidates else "leads to no document"
    yield Task(
        level=Level.WARNING,
        kind=Kind.REPLACEMENT,
        path=path,
        line=claim.line,
        problem=f"Its {noun} `{shortened(claim.reference, _LONGEST_REFERENCE)}` {fault}.",
        repair="Write that document's path from this file, or take the reference out.",
    )
