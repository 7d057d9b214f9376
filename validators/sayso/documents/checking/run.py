"""Running every rule over a project."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.base.findings import Checked, Finding, Report, Severity
from sayso.base.paths import is_within
from sayso.documents.checking.context import Survey
from sayso.documents.knowledge.vocabulary import Role
from sayso.filetree import Kind
from sayso.project.project import Project
from sayso.rules.catalogue import Rule, rules


def check(project: Project, paths: Iterable[str | Path] = ()) -> Report:
    """Check the whole project. `paths` keep only the findings that have a location or a target in one of them."""
    return report(Survey(project), [project.path_of(path) for path in paths])


def report(survey: Survey, scope: Sequence[str] = ()) -> Report:
    project = survey.project
    kept, suppressed = findings(survey)
    if not project.pages and not kept:
        fix = "Run Sayso in a folder that has some, and see that `exclude` and .gitignore leave them in."
        raise CannotTell("nothing-to-check", f"There is no Markdown document in {project.root}.", fix)
    if scope:
        _require_subjects(survey, scope)
        kept, suppressed = ([found for found in group if concerns(found, scope)] for group in (kept, suppressed))
    return Report(
        Checked(len(project.pages), survey.audit.checked),
        dict(sorted((survey.audit.unchecked + survey.unchecked).items())),
        kept,
        len(suppressed),
        cannot_tell=sorted(survey.obstacles),
    )


def findings(survey: Survey) -> tuple[list[Finding], list[Finding]]:
    """Those to report, in order, and those that are suppressed."""
    kept: list[Finding] = []
    suppressed: list[Finding] = []
    for finding in _findings(survey):
        (suppressed if survey.suppressions.absorb(finding) else kept).append(finding)
    kept.sort(key=attrgetter("path", "line", "column", "rule", "message"))
    return kept, suppressed


def concerns(finding: Finding, scope: Sequence[str]) -> bool:
    places = (finding.path, finding.target, *(location.path for location in finding.related))
    return any(place is not None and is_within(place, path) for path in scope for place in places)


def _findings(survey: Survey) -> Iterator[Finding]:
    # Which suppressions are unused is known only once every other rule has run.
    for rule in sorted(rules().values(), key=lambda rule: rule.name.startswith("suppression/")):
        if (level := survey.levels[rule.name]) != "off":
            yield from _run(rule, Severity(level), survey)


def _run(rule: Rule, severity: Severity, survey: Survey) -> Iterator[Finding]:
    # History is not rewritten, so a link that has since died in it is only a warning.
    governed = survey.knowledge.governed if rule.name.startswith("link/") else {}
    seen = set()  # a fault in a snippet is found once for each page that includes it
    for finding in rule.find(survey):
        if (key := finding[:6]) not in seen:  # the place and the words
            seen.add(key)
            is_history = finding.path in governed and survey.knowledge.roles[finding.path] is Role.HISTORICAL
            yield Finding._make((*finding[:-2], rule.name, Severity.WARNING if is_history else severity))


def _require_subjects(survey: Survey, scope: Sequence[str]) -> None:
    """A path that is gone is fine while something still links to it; otherwise it is a typing error."""
    known = {*survey.project.pages, *survey.project.renderers.defects}
    if not all(any(is_within(other, path) for other in known) for path in scope):
        known |= {place for _, file, _, verdict in survey.links for place in (file, verdict.target) if place}
    empty = [path for path in scope if not any(is_within(other, path) for other in known)]
    for path in empty:
        if survey.project.tree.find(path).kind is Kind.MISSING:
            raise UsageError("no-such-path", f"{path} does not exist, and nothing links to it.", "Check the spelling.")
    if len(empty) == len(scope):
        message = f"No document is in {', '.join(empty)}, and none links there."
        raise CannotTell("nothing-to-check", message, "Name a Markdown file that is not excluded, or leave PATH out.")
