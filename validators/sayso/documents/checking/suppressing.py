"""Matching findings with suppressions, which are comments in a document or entries in the suppressions file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from sayso.base.findings import Finding
from sayso.documents import suppressions
from sayso.markdown.page import Suppression
from sayso.project.project import Project
from sayso.rules.catalogue import selector_matches

# The line that a comment covers when it is meant for its whole file.
_WHOLE_FILE = 0
# Earlier releases reported a link to build output under these rules, unless it had been built. Suppressions name them.
_FORMER_RULES = {"link/ignored-file": ("link/missing-file", "link/broken-include")}


class SuppressionTracker:
    """The suppressions of a project, and which of them have been used so far in this run."""

    def __init__(self, project: Project) -> None:
        self._comments = {path: page.suppressions for path, page in project.pages.remarkable.items()}
        self._comments_by_line = {path: _by_line(comments) for path, comments in self._comments.items() if comments}
        # Many findings may meet the same many comments.
        self._covering_comment = cache(self._find_covering_comment)
        self._used_comments: set[tuple[str, Suppression]] = set()
        self.stored_entries = suppressions.read(project)
        self.used_entries: Counter[suppressions.SuppressionEntry] = Counter()

    def split(self, findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Return the findings that are suppressed, and then the others."""
        if not self._comments_by_line and not self.stored_entries:
            return [], findings
        suppressed = []
        others = []
        for finding in findings:
            if self.try_suppress(finding):
                suppressed.append(finding)
            else:
                others.append(finding)
        return suppressed, others

    def try_suppress(self, finding: Finding) -> bool:
        """Return whether the finding is suppressed, and if so count its suppression as used."""
        if self._try_comments(finding) or self._try_entries(finding):
            return True
        if finding.rule not in _FORMER_RULES:
            return False
        return any(self.try_suppress(finding._replace(rule=rule)) for rule in _FORMER_RULES[finding.rule])

    def unused_comments(self) -> Iterator[tuple[str, Suppression]]:
        """Yield each comment that has suppressed nothing, after the path of its document."""
        for path, comments in self._comments.items():
            for comment in comments:
                if (path, comment) not in self._used_comments:
                    yield path, comment

    def _try_comments(self, finding: Finding) -> bool:
        if finding.path not in self._comments_by_line:
            return False
        for line in (finding.line, _WHOLE_FILE):
            comment = self._covering_comment(finding.path, line, finding.rule)
            if comment:
                self._used_comments.add((finding.path, comment))
                return True
        return False

    def _find_covering_comment(self, path: str, line: int, rule: str) -> Suppression | None:
        """Return the first comment that covers this line and this rule."""
        comments = self._comments_by_line[path][line]
        return next((comment for comment in comments if selector_matches(comment.rule, rule)), None)

    def _try_entries(self, finding: Finding) -> bool:
        if not self.stored_entries:
            return False
        entry = suppressions.SuppressionEntry.of(finding)
        # An entry suppresses only as many findings as it counts.
        if self.used_entries[entry] >= self.stored_entries[entry]:
            return False
        self.used_entries[entry] += 1
        return True


def _by_line(comments: Iterable[Suppression]) -> defaultdict[int, list[Suppression]]:
    """Return the comments that cover each line. A comment covers its own line too."""
    by_line = defaultdict(list)
    for comment in comments:
        for line in {comment.line, comment.covers}:
            by_line[line].append(comment)
    return by_line
