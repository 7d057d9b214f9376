"""Suppressions that no longer suppress anything."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location, Severity
from sayso.documents import suppressions as suppressed
from sayso.documents.checking.context import Survey
from sayso.rules.catalogue import rule, rules, selects, suggest


@rule(
    "suppression/unused",
    Severity.WARNING,
    example={"README.md": "<!-- sayso-ignore: link/missing-file -->\n[Licence](LICENSE)\n", "LICENSE": "MIT\n"},
    repair={"README.md": "[Licence](LICENSE)\n"},
)
def unused(survey: Survey) -> Iterator[Finding]:
    """A suppression matches no finding.

    Left in place, it would hide the fault if it came back.
    """
    for path, (name, line, _) in survey.suppressions.unused_comments():
        if not any(selects(name, known) for known in rules()):
            yield Finding(path, line, 1, f"This comment suppresses `{name}`, which is no rule.", suggest(name), name)
        elif name not in survey.switched_off:
            message = f"This comment suppresses {f'`{name}`' if name else 'every rule'}, and there is no such finding."
            yield Finding(path, line, 1, message, "Remove it.", name)
    for entry in survey.suppressions.stored - survey.suppressions.used:
        if entry.rule not in survey.switched_off:
            about = f" about `{entry.subject}`" if entry.subject else ""
            message = f"A suppressed `{entry.rule}`{about} in `{entry.path}` is gone."
            where, fix = [Location(entry.path, 1, "it was here")], "Run `sayso check --prune-suppressions`."
            yield Finding(suppressed.FILE, 1, 1, message, fix, " ".join(entry), related=where)
