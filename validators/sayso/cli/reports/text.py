"""Findings for a person: the place, the source line, and the repair."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import click

from sayso.base.findings import Finding, Report, Severity
from sayso.base.wording import counted
from sayso.cli.base import terminal_safe
from sayso.cli.phrases import shortened, tense
from sayso.project.project import Project

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
_STRUCTURE_ONLY = "Sayso checks structure and references, not whether a document is true."
_PATTERNS_ONLY = "Sayso checks known patterns, not whether all of this may be published."
_EXCERPT_WIDTH = 110
_CONTEXT_BEFORE = 30  # characters that stay in front of the fault when a long line is cut
_FARTHEST_SUBJECT = 10_000  # characters after the column; a line may be long and have many findings
_LONGEST_MESSAGE = 500
_MOST_RELATED = 5


class _Excerpt(NamedTuple):
    """The part of a line around a fault, and where to underline it, in terminal cells."""

    text: str
    underline_start: int
    underline_width: int


def render(report: Report, project: Project, *, dry_run: bool = False, outgoing: bool = False) -> str:
    parts = blocks(report.findings, None if outgoing else project)
    if report.fixed:
        verb = tense("Fixed", "Would fix", dry_run=dry_run)
        repairs = [f"{verb} {edit.path}:{edit.line}: {edit.old} -> {edit.new}" for edit in report.fixed]
        parts.append(terminal_safe("\n".join(repairs)))
    parts.append("\n".join(summary(report, outgoing=outgoing)))
    return "\n\n".join(parts)


def blocks(findings: list[Finding], project: Project | None) -> list[str]:
    """Return a paragraph for each finding. Without a project, no source line is shown."""

    @lru_cache(maxsize=1)  # findings come file by file
    def source_of(path: str) -> list[str]:
        if not project:
            return []
        return project.text_or_nothing(path).split("\n")

    return ["\n".join(_finding_lines(finding, source_of(finding.path))) for finding in findings]


def summary(report: Report, *, outgoing: bool = False) -> Iterator[str]:
    """Yield the closing lines: what was found, what was checked, and what was not."""
    verdict = _verdict(report)
    if report.suppressed:
        verdict += f" ({report.suppressed:,} suppressed)"
    files = counted(report.checked.documents, "file" if outgoing else "document")
    yield f"{verdict}. Checked {files} and {counted(report.checked.links, 'link')}."

    fixable = [finding for finding in report.findings if finding.edit is not None]
    if fixable:
        yield f"`sayso check --fix` repairs {len(fixable):,} of them."
    if report.unchecked:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in report.unchecked.items())
        yield f"Not checked: {counts}."
    for obstacle in report.cannot_tell:
        yield f"Cannot tell: {_one_line(obstacle)}"
    yield _dim(_PATTERNS_ONLY if outgoing else _STRUCTURE_ONLY)


def _verdict(report: Report) -> str:
    if not report.findings:
        return click.style("No faults", fg="green", bold=True)
    errors = report.count_of(Severity.ERROR)
    warnings = report.count_of(Severity.WARNING)
    colour = "red" if errors else "yellow"
    return click.style(f"{counted(errors, 'error')}, {counted(warnings, 'warning')}", fg=colour, bold=True)


def _finding_lines(finding: Finding, source: list[str]) -> Iterator[str]:
    place = click.style(terminal_safe(f"{finding.path}:{finding.line}:{finding.column}:"), bold=True)
    severity = click.style(f"{finding.severity}:", fg=_COLOURS[finding.severity], bold=True)
    rule = _dim(f"[{finding.rule}]")
    yield f"{place} {severity} {_one_line(finding.message)} {rule}"

    is_about_whole_file = finding.rule.startswith("gate/")
    if not is_about_whole_file and finding.line <= len(source):
        yield from _source_lines(finding, source[finding.line - 1])

    for location in finding.related[:_MOST_RELATED]:
        related = _one_line(f"{location.path}:{location.line}, {location.note}")
        yield f"  {_dim('see:')} {related}"
    if len(finding.related) > _MOST_RELATED:
        yield f"       and {len(finding.related) - _MOST_RELATED} more, which --json lists"

    first, *rest = terminal_safe(finding.fix).split("\n")
    yield f"  {click.style('fix:', fg='green')} {first}"
    for line in rest:
        yield f"       {line}"


def _source_lines(finding: Finding, line: str) -> Iterator[str]:
    if not line:
        return
    excerpt = _excerpt(line, finding)
    yield _dim(f"{finding.line:>5} | ") + excerpt.text
    if excerpt.underline_width:
        underline = click.style("^" * excerpt.underline_width, fg=_COLOURS[finding.severity])
        yield _dim("      | ") + " " * excerpt.underline_start + underline


def _excerpt(line: str, finding: Finding) -> _Excerpt:
    fault_start, fault_end = _fault_span(line, finding)
    start = 0
    if fault_end > _EXCERPT_WIDTH:
        start = max(0, fault_start - _CONTEXT_BEFORE)
    end = start + _EXCERPT_WIDTH

    before = line[start:fault_start]
    if start > 0:
        before = f"…{before}"
    text = before + line[fault_start:end]
    if len(line) > end:
        text += "…"
    return _Excerpt(
        text=terminal_safe(text.replace("\t", " ")),
        underline_start=_terminal_width(before),
        underline_width=_terminal_width(line[fault_start : min(fault_end, end)]),
    )


def _fault_span(line: str, finding: Finding) -> tuple[int, int]:
    """Return where the fault starts and ends in its line. The span is empty if the whole line is meant."""
    column = finding.column - 1
    if finding.subject:
        start = line.find(finding.subject, column, column + _FARTHEST_SUBJECT + len(finding.subject))
        if start >= 0:
            return start, start + len(finding.subject)
    if column > 0:
        return column, column + 1
    return column, column


def _terminal_width(text: str) -> int:
    width = 0
    for character in text:
        if unicodedata.combining(character):
            continue
        is_wide = unicodedata.east_asian_width(character) in ("W", "F")
        width += 2 if is_wide else 1
    return width


def _dim(text: str) -> str:
    return click.style(text, dim=True)


def _one_line(text: str) -> str:
    return shortened(terminal_safe(text.replace("\n", " ")), _LONGEST_MESSAGE)
