"""Findings as SARIF 2.1.0."""

import json
from typing import Any
from urllib.parse import quote

from sayso import __version__
from sayso.base.findings import Report
from sayso.project.project import Project
from sayso.rules.catalogue import rules


def render(report: Report, project: Project) -> str:
    def place(path: str, line: int, column: int = 1) -> dict[str, Any]:
        uri = quote(project.tree.to_top(path), errors="surrogateescape")
        region = {"startLine": line, "startColumn": column}
        return {"physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}

    descriptions = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation or rule.summary},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in rules().values()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": f"{finding.message} {finding.fix}"},
            "locations": [place(finding.path, finding.line, finding.column)],
            "relatedLocations": [
                {"id": number, "message": {"text": note}, **place(path, line)}
                for number, (path, line, note) in enumerate(finding.related)
            ],
        }
        for finding in report.findings
    ]
    run = {
        "tool": {"driver": {"name": "Sayso", "version": __version__, "rules": descriptions}},
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"checked": report.checked._asdict(), "unchecked": report.unchecked},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)
