"""Findings as SARIF 2.1.0, with all that GitHub code scanning requires and within its limits."""

import json
import re
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import quote

from sayso import __version__
from sayso.base.files import Unreadable
from sayso.base.findings import Finding, Report, Severity
from sayso.cli.reports.fingerprints import FindingHashes, LineHashes
from sayso.project.project import Project
from sayso.rules.catalogue import Rule, all_rules

# Code scanning rejects a log with more results, and shows no more locations or text than this.
MOST_RESULTS = 25_000
_MOST_LOCATIONS = 100
_LONGEST_DESCRIPTION = 1000
# It shows a related location only if the message links to it.
_MOST_LINKED_LOCATIONS = 5
_FILES_KEPT_OPEN = 16


def render(report: Report, project: Project, *, outgoing: bool = False) -> str:
    """The files of an `outgoing` folder are not read, since the hash of a line could give a short secret away."""
    findings = report.findings
    notices = [f"Cannot tell: {obstacle}" for obstacle in report.cannot_tell]
    if len(findings) > MOST_RESULTS:
        notices.append(f"Only {MOST_RESULTS:,} of {len(findings):,} findings are here. `--json` lists them all.")
        errors_first = sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)
        findings = errors_first[:MOST_RESULTS]

    descriptions = [_description(rule) for rule in all_rules().values()]
    notifications = [{"level": "warning", "message": {"text": _literal(notice)}} for notice in notices]
    writer = _ResultWriter(project, may_read=not outgoing)
    run = {
        "tool": {"driver": {"name": "Sayso", "version": __version__, "rules": descriptions}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [writer.result(finding) for finding in findings],
        "properties": {"checked": report.checked._asdict(), "unchecked": report.unchecked},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _description(rule: Rule) -> dict[str, Any]:
    family, _, _ = rule.name.partition("/")
    whole = f"{rule.summary}\n\n{rule.explanation}".strip()
    help_text = f"{whole}\n\n`sayso explain {rule.name}` shows an example and its repair."
    return {
        "id": rule.name,
        "shortDescription": {"text": _one_paragraph(rule.summary)},
        "fullDescription": {"text": _one_paragraph(whole)},
        "help": {"text": help_text, "markdown": help_text},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [family], "problem.severity": rule.severity},
    }


def _one_paragraph(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_DESCRIPTION]


def _literal(text: str) -> str:
    """Escape what a SARIF message would take for a placeholder, `{0}`, or for a link, `[text](target)`."""
    text = text.replace("{", "{{").replace("}", "}}")
    if "](" in text:
        return re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text


class _Source:
    """The lines of a file. One that is not read has none."""

    def __init__(self, text: str | None) -> None:
        self.lines = [] if text is None else text.split("\n")

    @cached_property
    def hashes(self) -> LineHashes:
        return LineHashes("\n".join(self.lines))

    def has_line(self, line: int) -> bool:
        return 1 <= line <= len(self.lines)

    def end_column(self, line: int, column: int, subject: str) -> int:
        """Return the column after the subject, or else after the line."""
        if not self.has_line(line):
            return column + 1
        text = self.lines[line - 1]
        start = text.find(subject, column - 1)
        if subject and start >= 0:
            return start + len(subject) + 1
        return max(len(text) + 1, column)


class _ResultWriter:
    """Turns the findings of one report into results."""

    def __init__(self, project: Project, *, may_read: bool) -> None:
        self._project = project
        self._may_read = may_read
        self._source = lru_cache(maxsize=_FILES_KEPT_OPEN)(self._read)
        self._finding_hashes = FindingHashes()

    def result(self, finding: Finding) -> dict[str, Any]:
        sentences = [_literal(f"{finding.message} {finding.fix}")]
        related = []
        for number, location in enumerate(finding.related[:_MOST_LOCATIONS]):
            place = self._location(location.path, location.line)
            related.append({"id": number, "message": {"text": _literal(location.note)}, **place})
            if number < _MOST_LINKED_LOCATIONS:
                sentences.append(f"See [{_uri(self._project, location.path)}:{location.line}]({number}).")
        return {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": " ".join(sentences)},
            "locations": [self._location(finding.path, finding.line, finding.column, finding.subject)],
            "partialFingerprints": {"primaryLocationLineHash": self._fingerprint(finding)},
            "relatedLocations": related,
        }

    def _read(self, path: str) -> _Source:
        if not self._may_read:
            return _Source(None)
        try:
            return _Source(self._project.read(path).text)
        except Unreadable:
            return _Source(None)

    def _fingerprint(self, finding: Finding) -> str:
        source = self._source(finding.path)
        if source.has_line(finding.line):
            return source.hashes.of(finding.line)
        return self._finding_hashes.next_for(finding)

    def _location(self, path: str, line: int, column: int = 1, subject: str = "") -> dict[str, Any]:
        end_column = self._source(path).end_column(line, column, subject)
        region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column}
        artifact = {"uri": _uri(self._project, path), "uriBaseId": "%SRCROOT%"}
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _uri(project: Project, path: str) -> str:
    """Code scanning rejects an empty address, so the top of the repository is `.`."""
    return quote(project.tree.to_top(path), errors="surrogateescape") or "."
