"""A sound line from each old decision to the current one."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location, Severity
from sayso.base.paths import basename, parent, relative
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.knowledge.cycles import cycles
from sayso.documents.knowledge.succession import Unresolved
from sayso.documents.knowledge.vocabulary import Role
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER, canonical, document

_OLD = {"kb/jwt.md": document("historical")}


def _unresolved(survey: Survey) -> Iterator[Unresolved]:
    governed = survey.knowledge.governed
    return (
        found for found in (survey.knowledge.succession.unresolved if governed else ()) if found.stated_in in governed
    )


@rule(
    "supersession/dangling",
    example={**OWNER, **_OLD, "kb/sessions.md": canonical("auth", "supersedes: jtw.md")},
    repair={"kb/sessions.md": canonical("auth", "supersedes: jwt.md")},
)
def dangling(survey: Survey) -> Iterator[Finding]:
    """`supersedes` or `superseded_by` names no document.

    Other conventions, such as `replaces` or a status line, may name what is not here.
    """
    for path, claim, candidates in _unresolved(survey):
        if claim.strict and not candidates:
            siblings = [name for name in survey.project.tree.names_in(parent(path))[:500] if name != basename(path)]
            fix = did_you_mean(claim.reference, siblings, "Name it by its path from this file, its stem or its number.")
            yield Finding(path, claim.line, 1, f"There is no document `{claim.reference}`.", fix, claim.reference)


@rule(
    "supersession/ambiguous",
    example={
        "kb/api/jwt.md": document("historical"),
        "kb/web/jwt.md": document("historical"),
        "kb/sessions.md": document("draft", "supersedes: jwt"),
    },
    repair={"kb/sessions.md": document("draft", "supersedes: web/jwt.md")},
)
def ambiguous(survey: Survey) -> Iterator[Finding]:
    """A stem or number names several documents. The referring folder is searched first, then everywhere."""
    for path, claim, candidates in _unresolved(survey):
        if candidates:
            message = f"`{claim.reference}` may mean any of {len(candidates)} documents."
            fix = f"Write the path, as in `{relative(candidates[0], parent(path))}`."
            related = [Location(candidate, 1, "may be meant") for candidate in candidates[:20]]
            yield Finding(path, claim.line, 1, message, fix, claim.reference, related=related)


@rule(
    "supersession/cycle",
    example={
        "kb/a.md": document("historical", "superseded_by: b"),
        "kb/b.md": document("historical", "superseded_by: a"),
    },
    repair={"kb/b.md": document("historical")},
)
def cycle(survey: Survey) -> Iterator[Finding]:
    """Documents supersede each other in a circle, so none of them is current."""
    knowledge = survey.knowledge
    stated = {(found.old, found.new): found for found in knowledge.succession.effective} if knowledge.governed else {}
    for paths in cycles(stated):
        steps = [stated[step] for step in zip(paths, [*paths[1:], paths[0]], strict=True)]
        if first := next((step for step in steps if step.stated_in in knowledge.governed), None):
            message = f"Supersession runs in a circle: {' -> '.join([*paths[:8], paths[0]])}."
            related = [Location(step.stated_in, step.claim.line, "in the circle") for step in steps if step != first]
            fix = "Remove the claim that points from the newest document back to an older one."
            yield Finding(first.stated_in, first.claim.line, 1, message, fix, related=related)


@rule(
    "supersession/still-canonical",
    example={**OWNER, "kb/jwt.md": canonical("tokens"), "kb/sessions.md": canonical("auth", "supersedes: jwt.md")},
    repair={"$": "sayso supersede kb/jwt.md kb/sessions.md"},
)
def still_canonical(survey: Survey) -> Iterator[Finding]:
    """A document is superseded and still says that it is canonical.

    The claim of a draft takes effect only once the draft is canonical.
    """
    governed, seen = survey.knowledge.governed, set()
    for old, new, stated_in, claim in survey.knowledge.succession.effective if governed else ():
        if old in governed and governed[old].declared is Role.CANONICAL and old != new and old not in seen:
            seen.add(old)
            role, said = (
                Location(old, governed[old].line("role"), "its role"),
                Location(stated_in, claim.line, "the claim"),
            )
            here, there = (said, role) if stated_in in governed else (role, said)
            message = f"`{old}` is superseded by `{new}`, and is still canonical."
            yield Finding(here.path, here.line, 1, message, f"Run `sayso supersede {old} {new}`.", old, new, [there])


@rule(
    "supersession/leans-on-history",
    Severity.WARNING,
    example={
        **OWNER,
        **_OLD,
        "kb/sessions.md": canonical("auth", "supersedes: jwt.md"),
        "kb/deploy.md": canonical("deploy", body="Sign in [as decided](jwt.md)."),
    },
    repair={"kb/deploy.md": canonical("deploy", body="Sign in [as decided](sessions.md).")},
)
def leans_on_history(survey: Survey) -> Iterator[Finding]:
    """A canonical document links to a historical one, other than one that it replaced.

    A reader who follows the link takes the old decision for the current one. Reference pages, such as an index, may.
    """
    knowledge = survey.knowledge
    if not knowledge.governed or not any(knowledge.having(Role.HISTORICAL)):
        return
    for path in knowledge.governed.keys() & survey.project.pages.linking():
        for _, file, link, verdict in survey.links.on(path) if knowledge.roles[path] is Role.CANONICAL else ():
            old = verdict.target or ""
            if knowledge.roles.get(old) is Role.HISTORICAL and path not in (latest := knowledge.succession.latest(old)):
                heir = next((new for new in latest if new != old), None)
                fix = (
                    f"Link to its successor, `{heir}`."
                    if heir
                    else "Drop the link, or suppress this if history is meant."
                )
                related = [Location(heir, 1, "the successor")] if heir else []
                yield Finding(file, link.line, link.column, f"`{old}` is history.", fix, link.target, old, related)
