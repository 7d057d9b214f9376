"""Rules for damage to a document's structure, and for the outline of a governed document."""

from collections.abc import Iterator
from itertools import pairwise

from sayso.base.findings import Finding, Location, Severity
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.rules.link import link_finding
from sayso.renderers.verdicts import LinkProblem
from sayso.rules.catalogue import rule

# A definition with one of these labels is a comment, as in `[//]: # (a remark)`.
_COMMENT_LABELS = ("//", "comment", "_")

_FRONT_MATTER = "---\nrole: reference\n---\n\n"


@rule(
    "structure/unclosed-fence",
    example={"README.md": "```sh\nmake\n\n## Next steps\n"},
    repair={"README.md": "```sh\nmake\n```\n\n## Next steps\n"},
)
def unclosed_fence(context: CheckContext) -> Iterator[Finding]:
    """A code fence is never closed, so the code block runs to the end of the document.

    Fences pair up from the top, so the one that lacks its partner may be an earlier one than is reported.
    """
    return context.defect_findings("unclosed-fence")


@rule(
    "structure/conflict-marker",
    example={"README.md": "<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> style\n"},
    repair={"README.md": "Use spaces.\n"},
)
def conflict_marker(context: CheckContext) -> Iterator[Finding]:
    """A merge conflict was left in the text.

    A conflict that is shown inside a code block is taken for an example, and is not reported.
    """
    return context.defect_findings("conflict-marker")


@rule(
    "structure/dead-definition",
    Severity.WARNING,
    example={"README.md": "Nothing uses this.\n\n[guide]: guide.md\n"},
    repair={"README.md": "Nothing uses this.\n"},
)
def dead_definition(context: CheckContext) -> Iterator[Finding]:
    """A reference definition leads nowhere, and nothing uses it yet.

    No reader meets a dead link, so this is not one of the `link/` rules.
    Sayso passes over definitions that serve as comments.
    """
    broken = context.link_audit.broken
    for reference, hint in broken[LinkProblem.MISSING] + broken[LinkProblem.NO_ANCHOR]:
        link = reference.link
        if link.kind == "unused" and link.label not in _COMMENT_LABELS and _looks_like_address(link.target):
            message = f"The definition `[{link.label}]` is unused, and `{link.target}` leads nowhere."
            yield link_finding(context, reference, message, "Remove it.", hint)


def _looks_like_address(target: str) -> bool:
    return any(character in target for character in "./#")


@rule(
    "structure/accidental-link",
    Severity.WARNING,
    example={"README.md": "Call handlers[name](event).\n"},
    repair={"README.md": "Call `handlers[name](event)`.\n"},
)
def accidental_link(context: CheckContext) -> Iterator[Finding]:
    """Code outside backticks, such as `handlers[name](event)`, is rendered as a link."""
    for reference, _ in context.link_audit.broken[LinkProblem.MISSING]:
        if reference.link.kind == "subscript":
            message = f"This looks like code, and is rendered as a link to `{reference.link.target}`."
            yield link_finding(context, reference, message, "Put it in backticks or a code block.")


@rule(
    "structure/missing-title",
    Severity.WARNING,
    example={"kb/retries.md": f"{_FRONT_MATTER}Retry three times.\n"},
    repair={"kb/retries.md": f"{_FRONT_MATTER}# Retries\n\nRetry three times.\n"},
)
def missing_title(context: CheckContext) -> Iterator[Finding]:
    """A governed document has neither a top-level heading nor a `title` in its front matter."""
    for path, page in context.governed_pages.items():
        if not page.title and not page.defects and not page.includes:
            yield Finding(
                path=path,
                line=page.body_line,
                column=1,
                message="The document has no title.",
                fix="Start it with a `# Title` line.",
            )


@rule(
    "structure/several-titles",
    Severity.WARNING,
    example={"kb/retries.md": f"{_FRONT_MATTER}# Retries\n\n# Limits\n"},
    repair={"kb/retries.md": f"{_FRONT_MATTER}# Retries\n\n## Limits\n"},
)
def several_titles(context: CheckContext) -> Iterator[Finding]:
    """A governed document has more than one top-level heading."""
    for path, page in context.governed_pages.items():
        titles = [heading for heading in page.headings if heading.level == 1]
        for extra in titles[1:]:
            yield Finding(
                path=path,
                line=extra.line,
                column=1,
                message=f"`{extra.text}` is a second top heading.",
                fix="Make it `##`, or a document of its own.",
                subject=extra.text,
                related=[Location(path=path, line=titles[0].line, note="the first")],
            )


@rule(
    "structure/skipped-level",
    Severity.WARNING,
    example={"kb/retries.md": f"{_FRONT_MATTER}# Retries\n\n### Limits\n"},
    repair={"kb/retries.md": f"{_FRONT_MATTER}# Retries\n\n## Limits\n"},
)
def skipped_level(context: CheckContext) -> Iterator[Finding]:
    """In a governed document, a heading is more than one level below the heading before it."""
    for path, page in context.governed_pages.items():
        for previous, heading in pairwise(page.headings):
            deepest_allowed = previous.level + 1
            if heading.level > deepest_allowed:
                yield Finding(
                    path=path,
                    line=heading.line,
                    column=1,
                    message=f"`{heading.text}` is at level {heading.level}, under a heading of level {previous.level}.",
                    fix=f"Make it `{'#' * deepest_allowed}`.",
                    subject=heading.text,
                )
