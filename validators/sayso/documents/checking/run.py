"""Running the rules over a project, and gathering their findings into a report."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.findings import Finding, Report, Severity
from sayso.base.paths import is_within
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.coverage import coverage_report
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.project.writing.unfinished import HOW_TO_RECOVER, unfinished_changes
from sayso.rules.catalogue import Rule, rules_of

_report_order = attrgetter("path", "line", "column", "rule", "message")
_PLACE_AND_WORDING = slice(Finding._fields.index("subject") + 1)  # the fields from `path` to `subject`


class RuleResults(NamedTuple):
    """The findings of one run of the rules."""

    reported: list[Finding]  # in the order of the report
    suppressed: list[Finding]
    spared: list[Finding]


def check(project: Project, paths: Iterable[str | Path] = ()) -> Report:
    """Check the whole project. `paths` keep only the findings that have a location or a target in one of them."""
    scope = [project.path_of(path) for path in paths]
    return build_report(CheckContext(project, scope=scope))


def build_report(context: CheckContext) -> Report:
    """Run the rules, and report the findings that concern the context's scope, or all if it has none."""
    project = context.project
    scope = context.scope
    reported, suppressed, spared = run_rules(context)
    unfinished = [f"{change} {HOW_TO_RECOVER}" for change in unfinished_changes(project.root)]
    if not project.pages and not reported and not unfinished:
        fix = "Run Sayso in a folder that has some, and see that `exclude` and .gitignore leave them in."
        raise CannotTell("nothing-to-check", f"There is no Markdown document in {project.root}.", fix)
    if scope:
        _validate_scope(context, scope)
        reported = [finding for finding in reported if _is_in_scope(finding, scope)]
        suppressed = [finding for finding in suppressed if _is_in_scope(finding, scope)]
    return coverage_report(context)._replace(
        findings=reported,
        suppressed=len(suppressed),
        cannot_tell=unfinished + sorted(context.obstacles),
        spared=context.sparing.tally(spared),
    )


def run_rules(context: CheckContext) -> RuleResults:
    """Run every rule that is switched on, apply the suppressions, and set aside what is in spared files."""
    rules = rules_of(context.families)
    unsuppressed = []
    suppressed = []
    # Which suppressions are unused is known only once every other rule has run.
    for name in sorted(context.levels, key=is_suppression_rule):
        findings = _run_rule(rules[name], context)
        hidden, shown = context.suppressions.split(findings)
        suppressed += hidden
        unsuppressed += shown
    spared, reported = context.sparing.split(unsuppressed)
    reported.sort(key=_report_order)
    return RuleResults(reported=reported, suppressed=suppressed, spared=spared)


def is_suppression_rule(name: str) -> bool:
    """Return whether this rule judges the suppressions themselves."""
    return name.startswith("suppression/")


def _run_rule(rule: Rule, context: CheckContext) -> list[Finding]:
    """Return each of a rule's findings once, with the rule's name and its severity filled in."""
    name = rule.name
    severity = Severity(context.levels[name])
    lenient_paths = context.governed if name.startswith("link/") else {}
    findings = {}
    for finding in rule.find(context):
        # A fault in a snippet is found once for each page that includes it.
        key = finding[_PLACE_AND_WORDING]
        if key not in findings:
            # History is not rewritten, so a link that has since died in it is only a warning.
            is_history = finding.path in lenient_paths and finding.path in context.historical
            findings[key] = finding.under(name, Severity.WARNING if is_history else severity)
    return list(findings.values())


def _is_in_scope(finding: Finding, scope: Sequence[str]) -> bool:
    places = [finding.path, *(location.path for location in finding.related)]
    if finding.target is not None:
        places.append(finding.target)
    return any(_contains_any(path, places) for path in scope)


def _validate_scope(context: CheckContext, scope: Sequence[str]) -> None:
    """Raise if a path of the scope is mistyped, or if none of them holds anything to check.

    A path that does not exist is fine while something still links to it.
    """
    project = context.project
    checked_files = {*project.pages, *project.renderers.defects}
    empty_paths = [path for path in scope if not _contains_any(path, checked_files)]
    if not empty_paths:
        return

    link_ends = _link_ends(context) | {project.tree.from_top(stale.fate.file) for stale in context.stale.names}
    empty_paths = [path for path in empty_paths if not _contains_any(path, link_ends)]
    for path in empty_paths:
        if project.tree.find(path).kind is EntryKind.MISSING:
            raise UsageError("no-such-path", f"{path} does not exist, and nothing links to it.", "Check the spelling.")
    if len(empty_paths) == len(scope):
        message = f"No document is in {', '.join(empty_paths)}, and none links there."
        raise CannotTell("nothing-to-check", message, "Name a Markdown file that is not excluded, or leave PATH out.")


def _link_ends(context: CheckContext) -> set[str]:
    """Return every path that holds a link, or that a link leads to."""
    paths = set()
    for reference in context.links:
        if reference.file:
            paths.add(reference.file)
        if reference.verdict.target:
            paths.add(reference.verdict.target)
    return paths


def _contains_any(scope_path: str, paths: Iterable[str]) -> bool:
    return any(is_within(path, scope_path) for path in paths)
