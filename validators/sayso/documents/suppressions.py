"""Reading and writing the file of findings that a team has chosen to live with."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from sayso.base.findings import Finding
from sayso.project import versioned_json
from sayso.project.project import Project

FILE = ".sayso/suppressions.json"
_FORMAT_VERSION = 1


class SuppressionEntry(NamedTuple):
    """A suppressed finding. It is named without its line, so that the entry survives edits around it."""

    path: str
    rule: str
    subject: str

    @classmethod
    def of(cls, finding: Finding) -> "SuppressionEntry":
        """Return the entry that would suppress this finding."""
        return cls(path=finding.path, rule=finding.rule, subject=finding.subject)


def read(project: Project) -> Counter[SuppressionEntry]:
    """Return the project's entries, each with the number of findings that it suppresses."""
    entries = versioned_json.read(project.tree, FILE, [_FORMAT_VERSION], _parse, remade_by="sayso check --suppress-all")
    return entries or Counter()


def _parse(content: Any) -> Counter[SuppressionEntry]:
    entries: Counter[SuppressionEntry] = Counter()
    for row in content["suppressions"]:
        entry = SuppressionEntry(path=str(row["path"]), rule=str(row["rule"]), subject=str(row["subject"]))
        entries[entry] += int(row["count"])
    return entries


def render(entries: Iterable[SuppressionEntry]) -> bytes:
    """Return the file's content. It has one entry a line, in order, so that it merges and reads well in a diff."""
    rows = []
    for entry, count in sorted(Counter(entries).items()):
        rows.append(json.dumps({**entry._asdict(), "count": count}, ensure_ascii=False))
    body = ",".join(f"\n    {row}" for row in rows)
    text = f'{{\n  "version": {_FORMAT_VERSION},\n  "suppressions": [{body}\n  ]\n}}\n'
    return text.encode(errors="backslashreplace")
