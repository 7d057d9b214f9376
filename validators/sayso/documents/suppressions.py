"""The file of findings that a team has chosen to live with."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from sayso.base.findings import Finding
from sayso.project import versioned_json
from sayso.project.project import Project

FILE = ".sayso/suppressions.json"
FORMAT = 1


class Entry(NamedTuple):
    """Names a finding without its line, so that it survives edits around it."""

    path: str
    rule: str
    subject: str

    @classmethod
    def of(cls, finding: Finding) -> "Entry":
        return cls(finding.path, finding.rule, finding.subject)


def read(project: Project) -> Counter[Entry]:
    def parse(file: Any) -> Counter[Entry]:
        entries: Counter[Entry] = Counter()
        for row in file["suppressions"]:
            entries[Entry(*(str(row[key]) for key in Entry._fields))] += int(row["count"])
        return entries

    return versioned_json.read(project.tree, FILE, FORMAT, parse, remade_by="sayso check --suppress-all") or Counter()


def render(entries: Iterable[Entry]) -> bytes:
    """One entry a line, in order, so that the file merges and reads well in a diff."""
    counted = sorted(Counter(entries).items())
    rows = (json.dumps({**entry._asdict(), "count": count}, ensure_ascii=False) for entry, count in counted)
    body = ",".join(f"\n    {row}" for row in rows)
    return f'{{\n  "version": {FORMAT},\n  "suppressions": [{body}\n  ]\n}}\n'.encode(errors="backslashreplace")
