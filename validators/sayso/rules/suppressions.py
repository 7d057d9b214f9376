"""Findings that a team has chosen to live with: by a comment at the place, or by an entry in one file."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sayso.errors import UsageError
from sayso.files import Unreadable
from sayso.findings import Finding
from sayso.markdown.page import Suppression
from sayso.project import Project
from sayso.rules.catalogue import selects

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


class Suppressions:
    def __init__(self, project: Project) -> None:
        self._comments = {path: page.suppressions for path, page in project.pages.remarkable.items()}
        self.stored = read(project)
        self.used: Counter[Entry] = Counter()
        self._used_comments: set[tuple[str, Suppression]] = set()

    def absorb(self, finding: Finding) -> bool:
        """Whether the finding is suppressed. An entry of the file absorbs only as many as it counts."""
        for comment in self._comments.get(finding.path, ()):
            if selects(comment.rule, finding.rule) and (
                not comment.covers or finding.line in (comment.line, comment.covers)
            ):
                self._used_comments.add((finding.path, comment))
                return True
        if self.stored and self.used[entry := Entry.of(finding)] < self.stored[entry]:
            self.used[entry] += 1
            return True
        return False

    def unused_comments(self) -> Iterator[tuple[str, Suppression]]:
        for path, comments in self._comments.items():
            for comment in comments:
                if (path, comment) not in self._used_comments:
                    yield path, comment


def read(project: Project) -> Counter[Entry]:
    if not (project.root / FILE).exists():
        return Counter()
    fix = "Restore it from git, or delete it and run `sayso check --suppress-all`."
    try:
        stored = json.loads(project.read(FILE, even_if_ignored=True).text)
        if stored["version"] != FORMAT:
            message = f"{FILE} has format version {stored['version']!r}, which is unknown to this release."
            raise UsageError("bad-suppressions", message, "Upgrade Sayso.")
        entries: Counter[Entry] = Counter()
        for row in stored["suppressions"]:
            entries[Entry(*(str(row[key]) for key in Entry._fields))] += int(row["count"])
    except Unreadable as error:
        raise UsageError("bad-suppressions", f"{FILE} {error.reason}.", fix) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise UsageError("bad-suppressions", f"{FILE} is damaged: {cause}.", fix) from error
    return entries


def render(entries: Iterable[Entry]) -> bytes:
    """One entry a line, in order, so that the file merges and reads well in a diff."""
    counted = sorted(Counter(entries).items())
    rows = (json.dumps({**entry._asdict(), "count": count}, ensure_ascii=False) for entry, count in counted)
    body = ",".join(f"\n    {row}" for row in rows)
    return f'{{\n  "version": {FORMAT},\n  "suppressions": [{body}\n  ]\n}}\n'.encode(errors="backslashreplace")
