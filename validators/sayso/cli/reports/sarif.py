"""Findings as SARIF 2.1.0."""

import json
from typing import Any
from urllib.parse import quote

from sayso import __version__
from sayso.base.findings import Finding, Report
from sayso.project.project import Project
from sayso.rules.catalogue import Rule, all_rules


def render(report: Report, project: Project) -> str:
    descriptions = [_description(rule) for rule in all_rules().values()]
    run = {
        "tool": {"driver": {"name": "Sayso", "version": __version__, "rules": descriptions}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, project) for finding in report.findings],
        "properties": {"checked": report.checked._asdict(), "unchecked": report.unchecked},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _description(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.explanation or rule.summary},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, project: Project) -> dict[str, Any]:
    related = [
        {"id": number, "message": {"text": location.note}, **_location(project, location.path, location.line)}
        for number, location in enumerate(finding.related)
    ]
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": f"{finding.message} {finding.fix}"},
        "locations": [_location(project, finding.path, finding.line, finding.column)],
        "relatedLocations": related,
    }


def _location(project: Project, path: str, line: int, column: int = 1) -> dict[str, Any]:
    uri = quote(project.tree.to_top(path), errors="surrogateescape")
    region = {"startLine": line, "startColumn": column}
    return {"physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}
