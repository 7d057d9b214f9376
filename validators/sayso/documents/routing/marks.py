"""Marking the quoted sections that name code which is gone."""

import re

from sayso.base.processes import in_background
from sayso.documents.routing.packing import Section, StaleMark
from sayso.documents.stale.audit import Audit
from sayso.documents.stale.records import NameKind, StaleName
from sayso.project.project import Project

_WHOLE_FILE = 0
_MAY_CITE = re.compile(r"[`|]|~~~|://|<code>|^    ", re.MULTILINE)


class StaleMarker:
    """Marks the sections of one route. While those are being chosen, it finds out whether its answers still hold."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._wait_for_audit = in_background(self._open_audit)

    def mark(self, sections: dict[str, list[Section]]) -> dict[str, list[Section]]:
        """Return the sections of each document, each with its stale names."""
        audit = self._wait_for_audit()
        documents = {path for path, quoted in sections.items() if any(_MAY_CITE.search(part.text) for part in quoted)}
        if not audit or not documents:
            return sections
        names = [stale for stale in audit.names_in(documents) if not _is_dismissed(self._project, stale)]
        return {path: [_marked(path, section, names) for section in quoted] for path, quoted in sections.items()}

    def _open_audit(self) -> Audit | None:
        project = self._project
        if not project.tree.repository or all(_is_off(project, kind) for kind in NameKind):
            return None
        return Audit(project)


def _is_off(project: Project, kind: str) -> bool:
    levels = project.config.rules
    return levels.get(f"stale/{kind}", levels.get("stale/*")) == "off"


def _is_dismissed(project: Project, stale: StaleName) -> bool:
    """Return whether the team has called a finding wrong. One in the suppressions file is only put off."""
    if _is_off(project, stale.citation.kind):
        return True
    if "sayso-ignore" not in project.text_or_nothing(stale.document):
        return False
    from sayso.rules.catalogue import selector_matches

    for comment in project.page(stale.document).suppressions:
        is_covered = comment.covers in (_WHOLE_FILE, stale.citation.line) or comment.line == stale.citation.line
        if is_covered and selector_matches(comment.rule, f"stale/{stale.citation.kind}"):
            return True
    return False


def _marked(path: str, section: Section, names: list[StaleName]) -> Section:
    marks = [
        StaleMark(name=citation.name, line=citation.line, now=fate.successor or None)
        for document, citation, fate in names
        if document == path and section.start_line <= citation.line <= section.end_line
    ]
    return section._replace(stale=sorted(marks, key=lambda mark: mark.line))
