"""The rule for suppressions that no longer suppress anything."""

from collections.abc import Iterator

from sayso.base.findings import Cause, Finding, Location, Severity
from sayso.documents import suppressions
from sayso.documents.checking.context import CheckContext
from sayso.rules.catalogue import rule, selected_rules, suggest_rule

_OUTDATED_ENTRIES = Cause(message="Suppressed findings are gone.", fix="Run `sayso check --prune-suppressions`.")


@rule(
    "suppression/unused",
    Severity.WARNING,
    example={"README.md": "<!-- sayso-ignore: link/missing-file -->\n[Licence](LICENSE)\n", "LICENSE": "MIT\n"},
    repair={"README.md": "[Licence](LICENSE)\n"},
)
def unused(context: CheckContext) -> Iterator[Finding]:
    """A suppression matches no finding.

    If it were left in place, it would hide the fault when that came back.
    """
    yield from _unused_comments(context)
    yield from _unused_entries(context)


def _unused_comments(context: CheckContext) -> Iterator[Finding]:
    for path, comment in context.suppressions.unused_comments():
        selector = comment.rule
        names = selected_rules(selector)
        if not names:
            message = f"This comment suppresses `{selector}`, which is no rule."
            fix = suggest_rule(selector)
        elif not names <= context.dormant_rules:
            selected = f"`{selector}`" if selector else "every rule"
            message = f"This comment suppresses {selected}, and there is no such finding."
            fix = "Remove it."
        else:
            continue
        yield Finding(path=path, line=comment.line, column=1, message=message, fix=fix, subject=selector)


def _unused_entries(context: CheckContext) -> Iterator[Finding]:
    for entry in context.suppressions.stored_entries - context.suppressions.used_entries:
        if entry.rule in context.dormant_rules:
            continue
        description = f"`{entry.rule}`"
        if entry.subject:
            description += f" about `{entry.subject}`"
        yield Finding(
            path=suppressions.FILE,
            line=1,
            column=1,
            message=f"A suppressed {description} in `{entry.path}` is gone.",
            fix="Run `sayso check --prune-suppressions`.",
            subject=f"{entry.path} {entry.rule} {entry.subject}",
            related=[Location(path=entry.path, line=1, note="it was here")],
            cause=_OUTDATED_ENTRIES,
        )
