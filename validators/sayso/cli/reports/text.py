"""Findings for a person: the place, the source line, and the repair."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import click

from sayso.base.findings import Finding, Report, Severity
from sayso.base.wording import counted
from sayso.cli.base import harmless
from sayso.project.project import Project

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
_STRUCTURE_ONLY = "Sayso checks structure and references, not whether a document is true."
_PATTERNS_ONLY = "Sayso checks known patterns, not whether all of this may be published."
_WIDTH = 110
_MOST_RELATED = 5


def render(report: Report, project: Project, *, dry_run: bool = False, outgoing: bool = False) -> str:
    parts = blocks(report.findings, None if outgoing else project)
    verb = "Would fix" if dry_run else "Fixed"
    if repairs := [harmless(f"{verb} {edit.path}:{edit.line}: {edit.old} -> {edit.new}") for edit in report.fixed]:
        parts.append("\n".join(repairs))
    return "\n\n".join([*parts, "\n".join(summary(report, outgoing=outgoing))])


def blocks(findings: list[Finding], project: Project | None) -> list[str]:
    """Without a project, no source line is shown."""

    @lru_cache(maxsize=1)  # findings come file by file
    def lines_of(path: str) -> list[str]:
        return project.text_or_nothing(path).split("\n") if project else []

    return ["\n".join(_lines(finding, lines_of(finding.path))) for finding in findings]


def _lines(finding: Finding, source: list[str]) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    place = click.style(harmless(f"{finding.path}:{finding.line}:{finding.column}:"), bold=True)
    severity = click.style(f"{finding.severity}:", fg=colour, bold=True)
    yield f"{place} {severity} {_one_line(finding.message)} {click.style(f'[{finding.rule}]', dim=True)}"
    is_whole_file = finding.rule.startswith("gate/")
    if not is_whole_file and finding.line <= len(source) and source[finding.line - 1]:
        shown, indent, length = _excerpt(source[finding.line - 1], finding)
        yield click.style(f"{finding.line:>5} | ", dim=True) + shown
        if length:
            yield click.style("      | ", dim=True) + " " * indent + click.style("^" * length, fg=colour)
    for location in finding.related[:_MOST_RELATED]:
        yield f"  {click.style('see:', dim=True)} {_one_line(f'{location.path}:{location.line}, {location.note}')}"
    if len(finding.related) > _MOST_RELATED:
        yield f"       and {len(finding.related) - _MOST_RELATED} more, which --json lists"
    first, *more = finding.fix.split("\n")
    yield f"  {click.style('fix:', fg='green')} {harmless(first)}"
    yield from (f"       {harmless(line)}" for line in more)


def summary(report: Report, *, outgoing: bool = False) -> Iterator[str]:
    errors, warnings = report.count_of(Severity.ERROR), report.count_of(Severity.WARNING)
    verdict = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}" if report.findings else "No faults"
    verdict = click.style(verdict, fg="red" if errors else "yellow" if warnings else "green", bold=True)
    suppressed = f" ({report.suppressed:,} suppressed)" if report.suppressed else ""
    files = counted(report.checked.documents, "file" if outgoing else "document")
    yield f"{verdict}{suppressed}. Checked {files} and {counted(report.checked.links, 'link')}."
    if fixable := sum(finding.edit is not None for finding in report.findings):
        yield f"`sayso check --fix` repairs {fixable:,} of them."
    if report.unchecked:
        yield f"Not checked: {', '.join(f'{count:,} {reason}' for reason, count in report.unchecked.items())}."
    yield from (f"Cannot tell: {_one_line(obstacle)}" for obstacle in report.cannot_tell)
    yield click.style(_PATTERNS_ONLY if outgoing else _STRUCTURE_ONLY, dim=True)


def _excerpt(line: str, finding: Finding) -> tuple[str, int, int]:
    """The part of the line around the fault, and where and how wide to underline it."""
    at = line.find(finding.subject, finding.column - 1) if finding.subject else -1
    length = len(finding.subject) if at >= 0 else int(finding.column > 1)
    at = at if at >= 0 else finding.column - 1
    start = max(0, at - 30) if at + length > _WIDTH else 0
    before = "…" * bool(start) + line[start:at]
    shown = before + line[at : start + _WIDTH] + "…" * (len(line) > start + _WIDTH)
    return harmless(shown.replace("\t", " ")), _cells(before), _cells(line[at : min(at + length, start + _WIDTH)])


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _one_line(text: str) -> str:
    text = harmless(text.replace("\n", " "))
    return text if len(text) <= 500 else f"{text[:500]}…"
