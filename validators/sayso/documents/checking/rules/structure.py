"""Damage to a document's structure, and in governed folders its outline."""

from collections.abc import Iterator
from itertools import pairwise

from sayso.base.findings import Finding, Location, Severity
from sayso.documents.checking.context import Survey
from sayso.documents.checking.rules.link import finding
from sayso.renderers.verdicts import Problem
from sayso.rules.catalogue import rule

_COMMENT_LABELS = ("//", "comment", "_")
_HEAD = "---\nrole: reference\n---\n\n"


@rule(
    "structure/unclosed-fence",
    example={"README.md": "```sh\nmake\n\n## Next steps\n"},
    repair={"README.md": "```sh\nmake\n```\n\n## Next steps\n"},
)
def unclosed_fence(survey: Survey) -> Iterator[Finding]:
    """A code fence runs to the end of the document.

    Fences pair up from the top, so the one that lacks its partner may be an earlier one.
    """
    return survey.defects("unclosed-fence")


@rule(
    "structure/conflict-marker",
    example={"README.md": "<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> style\n"},
    repair={"README.md": "Use spaces.\n"},
)
def conflict_marker(survey: Survey) -> Iterator[Finding]:
    """A merge conflict was left in the text. One that is shown inside a code block is taken for an example."""
    return survey.defects("conflict-marker")


@rule(
    "structure/dead-definition",
    Severity.WARNING,
    example={"README.md": "Nothing uses this.\n\n[guide]: guide.md\n"},
    repair={"README.md": "Nothing uses this.\n"},
)
def dead_definition(survey: Survey) -> Iterator[Finding]:
    """A reference definition leads nowhere, and nothing uses it yet.

    No reader meets a dead link, so it is no `link/` fault. Definitions that serve as comments are passed over.
    """
    for reference, hint in (*survey.audit.broken[Problem.MISSING], *survey.audit.broken[Problem.NO_ANCHOR]):
        link = reference.link
        if link.kind == "unused" and link.label not in _COMMENT_LABELS and any(sign in link.target for sign in "./#"):
            message = f"The definition `[{link.label}]` is unused, and `{link.target}` leads nowhere."
            yield finding(survey, reference, message, "Remove it.", hint)


@rule(
    "structure/accidental-link",
    Severity.WARNING,
    example={"README.md": "Call handlers[name](event).\n"},
    repair={"README.md": "Call `handlers[name](event)`.\n"},
)
def accidental_link(survey: Survey) -> Iterator[Finding]:
    """Code outside backticks, such as `handlers[name](event)`, is rendered as a link."""
    for reference, _ in survey.audit.broken[Problem.MISSING]:
        if reference.link.kind == "subscript":
            message = f"This looks like code, and is rendered as a link to `{reference.link.target}`."
            yield finding(survey, reference, message, "Put it in backticks or a code block.")


@rule(
    "structure/missing-title",
    Severity.WARNING,
    example={"kb/retries.md": f"{_HEAD}Retry three times.\n"},
    repair={"kb/retries.md": f"{_HEAD}# Retries\n\nRetry three times.\n"},
)
def missing_title(survey: Survey) -> Iterator[Finding]:
    """A governed document has neither a top heading nor a `title`."""
    for path, page in survey.governed.items():
        if not page.title and not page.defects and not page.includes:
            yield Finding(path, page.body_line, 1, "The document has no title.", "Start it with a `# Title` line.")


@rule(
    "structure/several-titles",
    Severity.WARNING,
    example={"kb/retries.md": f"{_HEAD}# Retries\n\n# Limits\n"},
    repair={"kb/retries.md": f"{_HEAD}# Retries\n\n## Limits\n"},
)
def several_titles(survey: Survey) -> Iterator[Finding]:
    """A governed document has more than one top heading."""
    for path, page in survey.governed.items():
        titles = [heading for heading in page.headings if heading.level == 1]
        for extra in titles[1:]:
            message, first = f"`{extra.text}` is a second top heading.", Location(path, titles[0].line, "the first")
            yield Finding(
                path, extra.line, 1, message, "Make it `##`, or a document of its own.", extra.text, related=[first]
            )


@rule(
    "structure/skipped-level",
    Severity.WARNING,
    example={"kb/retries.md": f"{_HEAD}# Retries\n\n### Limits\n"},
    repair={"kb/retries.md": f"{_HEAD}# Retries\n\n## Limits\n"},
)
def skipped_level(survey: Survey) -> Iterator[Finding]:
    """In a governed document, a heading is more than one level below the one before it."""
    for path, page in survey.governed.items():
        for above, heading in pairwise(page.headings):
            if heading.level > above.level + 1:
                message = f"`{heading.text}` is at level {heading.level}, under a heading of level {above.level}."
                yield Finding(path, heading.line, 1, message, f"Make it `{'#' * (above.level + 1)}`.", heading.text)
