"""Findings as GitHub Actions annotations."""

import click

from sayso.base.findings import Report
from sayso.cli.reports.summary import summary
from sayso.project.project import Project

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, project: Project, *, outgoing: bool = False) -> str:
    # A green step shows its annotations, and nobody opens its log.
    lines = [f"::notice title=Not judged::{spot.translate(_IN_MESSAGE)}" for spot in report.blind_spots]
    for finding in report.findings:
        file = project.tree.to_top(finding.path).translate(_IN_PROPERTY)
        # The log does not show the properties, so the message repeats the place.
        message = f"{finding.path}:{finding.line}: {finding.message}\n{finding.fix}".translate(_IN_MESSAGE)
        properties = f"file={file},line={finding.line},col={finding.column},title={finding.rule}"
        lines.append(f"::{finding.severity} {properties}::{message}")
    lines += [click.unstyle(line) for line in summary(report, outgoing=outgoing)]
    return "\n".join(lines)
