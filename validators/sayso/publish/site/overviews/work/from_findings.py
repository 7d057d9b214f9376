"""The findings of `sayso check` as tasks, in words that are fit to be published."""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayso.base.findings import Finding
from sayso.base.wording import shortened
from sayso.publish.site.layout import Layout
from sayso.publish.site.overviews.work.tasks import Kind, Level, Task
from sayso.publish.site.overviews.work.upkeep import HOW_TO_REVIEW

# By the rule's name, or else its family.
_KINDS = {
    "role/review-overdue": Kind.OVERDUE,
    "owner/unknown": Kind.UNOWNED,
    "topic/no-source": Kind.BEHIND,
    "agent/dead-path": Kind.STALE,
    "supersession/leans-on-history": Kind.LINK,
    "supersession": Kind.REPLACEMENT,
    "role": Kind.AUTHORITY,
    "topic": Kind.AUTHORITY,
    "pin": Kind.BEHIND,
    "spec": Kind.BEHIND,
    "stale": Kind.STALE,
    "link": Kind.LINK,
}
# The subject of the commit that ended a name, as `what_happened` words it.
_COMMIT_SUBJECT = re.compile(r'(?<=, in [0-9a-f]{9}) \(".*"\)(?=\.$)')
_PROBLEMS_WITHOUT_QUOTES = {
    "spec/signature": "A signature here differs from that in the code.",
    "spec/omitted-symbol": "The code has a public symbol that this spec omits.",
}
# Their repairs may suggest a heading or a symbol of the file that they point at.
_RULES_THAT_QUOTE_A_TARGET = ("link/missing-anchor", "link/broken-include", "structure/dead-definition")
_LONGEST_TEXT = 400


def finding_tasks(layout: Layout, findings: Iterable[Finding]) -> Iterator[Task]:
    """Yield a task for each finding in a published document."""
    pages = set(layout.pages)
    for finding in findings:
        if finding.path not in pages:
            continue
        problem = _PROBLEMS_WITHOUT_QUOTES.get(finding.rule) or _COMMIT_SUBJECT.sub("", finding.message)
        kind = _kind_of(finding)
        yield Task(
            level=level_of(finding),
            kind=kind,
            path=finding.path,
            line=finding.line,
            problem=_without_local_folders(layout, problem),
            repair=_without_local_folders(layout, _repair(layout, finding)),
            rule=finding.rule,
            due=finding.subject if kind is Kind.OVERDUE else "",
        )


def level_of(finding: Finding) -> Level:
    return Level[finding.severity.name]


def _kind_of(finding: Finding) -> Kind:
    if finding.rule == "role/incomplete" and finding.subject == "owner":
        return Kind.UNOWNED
    family, _, _ = finding.rule.partition("/")
    return _KINDS.get(finding.rule) or _KINDS.get(family, Kind.OTHER)


def _repair(layout: Layout, finding: Finding) -> str:
    path = shlex.quote(finding.path)
    quotes_its_target = finding.rule in _RULES_THAT_QUOTE_A_TARGET and finding.target not in layout.places
    quotes_code = finding.rule in (*_PROBLEMS_WITHOUT_QUOTES, "spec/unknown-symbol")
    if quotes_its_target or quotes_code:
        return f"Correct it as `sayso check {path}` suggests."
    if finding.rule == "role/review-overdue":
        return HOW_TO_REVIEW
    if finding.edit:
        return f"{finding.fix} Or run `sayso check --fix {path}`."
    return finding.fix


def _without_local_folders(layout: Layout, text: str) -> str:
    """Return a text of a bearable length that does not say where the project lies on this machine."""
    project = layout.project
    for folder in (project.root, project.tree.repository, Path.home()):
        if folder and folder.name:
            text = re.sub(rf"(?<![\w./-]){re.escape(str(folder))}(?![\w-])", "…", text)
    return shortened(text, _LONGEST_TEXT)
