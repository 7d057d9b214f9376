"""Findings that a team has chosen to live with: by a comment at the place, or by an entry in one file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sayso.base.findings import Finding
from sayso.documents import suppressions as suppressed
from sayso.documents.suppressions import Entry
from sayso.markdown.page import Suppression
from sayso.project.project import Project
from sayso.rules.catalogue import selects


class Suppressions:
    def __init__(self, project: Project) -> None:
        self._comments = {path: page.suppressions for path, page in project.pages.remarkable.items()}
        self._by_line: dict[str, dict[int, list[Suppression]]] = defaultdict(lambda: defaultdict(list))
        for path, comments in self._comments.items():
            for comment in comments:
                for line in {comment.line, comment.covers}:
                    self._by_line[path][line].append(comment)
        self.stored = suppressed.read(project)
        self.used: Counter[Entry] = Counter()
        self._used_comments: set[tuple[str, Suppression]] = set()

    def absorb(self, finding: Finding) -> bool:
        """Whether the finding is suppressed. An entry of the file absorbs only as many as it counts."""
        covering = self._by_line.get(finding.path)
        for comment in (*covering[finding.line], *covering[0]) if covering else ():
            if selects(comment.rule, finding.rule):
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
