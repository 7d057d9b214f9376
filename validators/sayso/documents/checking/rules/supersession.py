"""Rules that keep a sound line from each old decision to the current one."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from sayso.base.findings import Finding, Location, Severity
from sayso.base.paths import basename, parent, relative
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import CheckContext
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.cycles import find_cycles
from sayso.documents.knowledge.relations import UnresolvedClaim
from sayso.documents.knowledge.vocabulary import Role
from sayso.renderers.verdicts import Reference
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER_FILE, canonical_text, document_text

_MAX_NAMES_TO_COMPARE = 500
_MAX_CANDIDATES_SHOWN = 20
_MAX_PATHS_SHOWN_IN_CYCLE = 8

_OLD_DECISION = {"kb/jwt.md": document_text("historical")}


@rule(
    "supersession/dangling",
    example={**OWNER_FILE, **_OLD_DECISION, "kb/sessions.md": canonical_text("auth", "supersedes: jtw.md")},
    repair={"kb/sessions.md": canonical_text("auth", "supersedes: jwt.md")},
)
def dangling(context: CheckContext) -> Iterator[Finding]:
    """`supersedes` or `superseded_by` names a document that does not exist.

    Other conventions, such as `replaces` or a status line, are allowed to name something that is not here.
    """
    names_in = cache(context.project.tree.names_in)
    for path, claim, candidates in _unresolved_claims(context.knowledge):
        if candidates or not claim.strict:
            continue
        names = names_in(parent(path))[:_MAX_NAMES_TO_COMPARE]
        siblings = [name for name in names if name != basename(path)]
        advice = "Name it by its path from this file, its stem or its number."
        yield Finding(
            path=path,
            line=claim.line,
            column=1,
            message=f"There is no document `{claim.reference}`.",
            fix=did_you_mean(claim.reference, siblings, advice),
            subject=claim.reference,
        )


@rule(
    "supersession/ambiguous",
    example={
        "kb/api/jwt.md": document_text("historical"),
        "kb/web/jwt.md": document_text("historical"),
        "kb/sessions.md": document_text("draft", "supersedes: jwt"),
    },
    repair={"kb/sessions.md": document_text("draft", "supersedes: web/jwt.md")},
)
def ambiguous(context: CheckContext) -> Iterator[Finding]:
    """A reference by file stem or by number could mean several documents.

    Sayso looks in the folder of the referring document first, and then in the whole project.
    """
    for path, claim, candidates in _unresolved_claims(context.knowledge):
        if not candidates:
            continue
        shown = candidates[:_MAX_CANDIDATES_SHOWN]
        yield Finding(
            path=path,
            line=claim.line,
            column=1,
            message=f"`{claim.reference}` may mean any of {len(candidates)} documents.",
            fix=f"Write the path, as in `{relative(candidates[0], parent(path))}`.",
            subject=claim.reference,
            related=[Location(path=candidate, line=1, note="may be meant") for candidate in shown],
        )


def _unresolved_claims(knowledge: KnowledgeBase) -> list[UnresolvedClaim]:
    """Return the claims in governed documents that name no document, or several."""
    if not knowledge.governed:
        return []
    return [unresolved for unresolved in knowledge.succession.unresolved if unresolved.stated_in in knowledge.governed]


@rule(
    "supersession/cycle",
    example={
        "kb/a.md": document_text("historical", "superseded_by: b"),
        "kb/b.md": document_text("historical", "superseded_by: a"),
    },
    repair={"kb/b.md": document_text("historical")},
)
def cycle(context: CheckContext) -> Iterator[Finding]:
    """Documents supersede each other in a circle, so none of them is current."""
    knowledge = context.knowledge
    if not knowledge.governed:
        return
    replacements = {(replacement.old, replacement.new): replacement for replacement in knowledge.succession.effective}
    for paths in find_cycles(replacements):
        start = paths[0]
        steps = [replacements[edge] for edge in pairwise([*paths, start])]
        governed_steps = [step for step in steps if step.stated_in in knowledge.governed]
        if not governed_steps:
            continue
        reported = governed_steps[0]
        others = [step for step in steps if step != reported]
        shown = paths[:_MAX_PATHS_SHOWN_IN_CYCLE]
        yield Finding(
            path=reported.stated_in,
            line=reported.claim.line,
            column=1,
            message=f"Supersession runs in a circle: {' -> '.join(shown)} -> {start}.",
            fix="Remove the claim that points from the newest document back to an older one.",
            related=[Location(path=step.stated_in, line=step.claim.line, note="in the circle") for step in others],
        )


@rule(
    "supersession/still-canonical",
    example={
        **OWNER_FILE,
        "kb/jwt.md": canonical_text("tokens"),
        "kb/sessions.md": canonical_text("auth", "supersedes: jwt.md"),
    },
    repair={"$": "sayso supersede kb/jwt.md kb/sessions.md"},
)
def still_canonical(context: CheckContext) -> Iterator[Finding]:
    """A document is superseded and still says that it is canonical.

    A draft that claims to supersede a document does so only once the draft becomes canonical.
    """
    governed = context.knowledge.governed
    if not governed:
        return
    reported = set()
    for old, new, stated_in, claim in context.knowledge.succession.effective:
        is_canonical = old in governed and governed[old].declared_role is Role.CANONICAL
        if not is_canonical or old == new or old in reported:
            continue
        reported.add(old)
        role_location = Location(path=old, line=governed[old].line("role"), note="its role")
        claim_location = Location(path=stated_in, line=claim.line, note="the claim")
        if stated_in in governed:
            location = claim_location
            related = role_location
        else:
            location = role_location
            related = claim_location
        yield Finding(
            path=location.path,
            line=location.line,
            column=1,
            message=f"`{old}` is superseded by `{new}`, and is still canonical.",
            fix=f"Run `sayso supersede {old} {new}`.",
            subject=old,
            target=new,
            related=[related],
        )


@rule(
    "supersession/dangling-amendment",
    Severity.WARNING,
    example={"kb/jwt.md": document_text("reference"), "kb/expiry.md": document_text("reference", "amends: jtw.md")},
    repair={"kb/expiry.md": document_text("reference", "amends: jwt.md")},
)
def dangling_amendment(context: CheckContext) -> Iterator[Finding]:
    """`amends` or `amended_by` names no document, or could mean several.

    The amended document is then shown without the one that changes it.
    """
    knowledge = context.knowledge
    if not knowledge.governed:
        return
    for path, claim, candidates in knowledge.amendments.unresolved:
        if path not in knowledge.governed or not claim.strict:
            continue
        if candidates:
            message = f"`{claim.reference}` may mean any of {len(candidates)} documents."
            fix = f"Write the path, as in `{relative(candidates[0], parent(path))}`."
        else:
            message = f"There is no document `{claim.reference}`."
            names = context.project.tree.names_in(parent(path))[:_MAX_NAMES_TO_COMPARE]
            fix = did_you_mean(claim.reference, names, "Name it by its path from this file, its stem or its number.")
        yield Finding(path=path, line=claim.line, column=1, message=message, fix=fix, subject=claim.reference)


@rule(
    "supersession/only-in-prose",
    Severity.WARNING,
    example={
        **OWNER_FILE,
        "kb/jwt.md": canonical_text("tokens"),
        "kb/sessions.md": canonical_text("auth", body="This decision replaces [the old one](jwt.md)."),
    },
    repair={"$": "sayso supersede kb/jwt.md kb/sessions.md"},
)
def only_in_prose(context: CheckContext) -> Iterator[Finding]:
    """A sentence says that a document is replaced, and the document still declares that it is canonical.

    Prose does not overrule a declared role, so `sayso route` shows both documents, with the sentence.
    """
    knowledge = context.knowledge
    if not knowledge.governed:
        return
    for old, new, stated_in, claim in knowledge.relations.overruled:
        if old in knowledge.governed and knowledge.roles[old] is Role.CANONICAL and knowledge.is_in_force(new):
            yield Finding(
                path=stated_in,
                line=claim.line,
                column=1,
                message=f"This says that `{new}` replaces `{old}`, which is still canonical.",
                fix=f"Run `sayso supersede {old} {new}`, or list it under `amends` if only a part is replaced.",
                subject=old,
                target=new,
            )


@rule(
    "supersession/leans-on-history",
    Severity.WARNING,
    example={
        **OWNER_FILE,
        **_OLD_DECISION,
        "kb/sessions.md": canonical_text("auth", "supersedes: jwt.md"),
        "kb/deploy.md": canonical_text("deploy", body="Sign in [as decided](jwt.md)."),
    },
    repair={"kb/deploy.md": canonical_text("deploy", body="Sign in [as decided](sessions.md).")},
)
def leans_on_history(context: CheckContext) -> Iterator[Finding]:
    """A canonical document links to a historical one, other than one that it replaced.

    A reader who follows the link takes the old decision for the current one.
    A reference document, such as an index, is allowed to link to history.
    """
    knowledge = context.knowledge
    if not knowledge.governed or not any(knowledge.paths_with_role(Role.HISTORICAL)):
        return
    for path in knowledge.governed.keys() & context.project.pages.with_links():
        if knowledge.roles[path] is not Role.CANONICAL:
            continue
        for reference in context.links.on_page(path):
            target = reference.verdict.target
            if not target or knowledge.roles.get(target) is not Role.HISTORICAL:
                continue
            latest = knowledge.succession.latest(target)
            if path not in latest:
                yield _link_to_history(reference, target, latest)


def _link_to_history(reference: Reference, old: str, latest: list[str]) -> Finding:
    successor = next((path for path in latest if path != old), None)
    if successor:
        fix = f"Link to its successor, `{successor}`."
        related = [Location(path=successor, line=1, note="the successor")]
    else:
        fix = "Drop the link, or suppress this if history is meant."
        related = []
    return Finding(
        path=reference.file,
        line=reference.link.line,
        column=reference.link.column,
        message=f"`{old}` is history.",
        fix=fix,
        subject=reference.link.target,
        target=old,
        related=related,
    )
