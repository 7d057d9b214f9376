"""One owner for each source."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location
from sayso.base.paths import stem
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.knowledge.cycles import cycles
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER, document


@rule(
    "owner/unknown",
    example={**OWNER, "kb/a.md": document("reference", "owner: platfrom")},
    repair={"kb/a.md": document("reference", "owner: platform")},
)
def unknown(survey: Survey) -> Iterator[Finding]:
    """`owner` or `parent` names no `role: owner` document.

    A historical document may name an owner that is gone.
    """
    knowledge = survey.knowledge
    maybe_owners = {fold(stem(path)) for path in survey.unparsed}
    for path, found in knowledge.governed.items():
        key = "parent" if found.declared is Role.OWNER else "owner"
        name = found.text(key)
        if (
            name
            and fold(name) not in knowledge.owners
            and fold(name) not in maybe_owners
            and found.declared is not Role.HISTORICAL
        ):
            fix = did_you_mean(name, list(knowledge.owners)[:200], "Add it: `sayso new --role owner NAME`.")
            yield Finding(path, found.line(key), 1, f"There is no owner `{name}`.", fix, name)


@rule(
    "owner/duplicate-id",
    example={**OWNER, "kb/web.md": document("owner", "id: platform")},
    repair={"kb/web.md": document("owner")},
)
def duplicate_id(survey: Survey) -> Iterator[Finding]:
    """Two owners have the same id. Ids ignore case, and default to the file's stem."""
    knowledge = survey.knowledge
    for documents in knowledge.owners.values() if knowledge.governed else ():
        # The one that goes by its file's name has the better claim.
        first, *others = sorted(
            documents, key=lambda found: (found.path not in knowledge.governed, "id" in found.values)
        )
        for found in (other for other in others if other.path in knowledge.governed):
            message, fix = f"The owner id `{found.id}` is taken.", "Give one of them another `id`, or merge the two."
            also = [Location(first.path, first.line("id"), "has it too")]
            yield Finding(found.path, found.line("id"), 1, message, fix, found.id, related=also)


@rule(
    "owner/cycle",
    example={"kb/a.md": document("owner", "parent: b"), "kb/b.md": document("owner", "parent: a")},
    repair={"kb/b.md": document("owner")},
)
def cycle(survey: Survey) -> Iterator[Finding]:
    """Following `parent` leads back to the same owner, so nobody is at the top."""
    knowledge = survey.knowledge
    edges = [
        (path, above[0].path)
        for path, found in knowledge.governed.items()
        if found.declared is Role.OWNER and (above := knowledge.owners.get(fold(found.text("parent"))))
    ]
    for paths in cycles(edges):
        first, *others = (knowledge.documents[path] for path in paths)
        message = f"The owners form a cycle: {' -> '.join(found.id for found in (first, *others[:8], first))}."
        related = [Location(found.path, found.line("parent"), "in the cycle") for found in others]
        yield Finding(
            first.path, first.line("parent"), 1, message, "Remove `parent` from the topmost.", related=related
        )
