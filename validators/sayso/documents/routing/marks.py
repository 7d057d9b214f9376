"""Marking the quoted sections that name code which is gone."""

import re

from sayso.documents.routing.packing import Section, StaleMark
from sayso.documents.stale.records import NameKind, StaleName
from sayso.project.project import Project

_WHOLE_FILE = 0
_MAY_CITE = re.compile(r"[`|]|~~~|://|<code>|^    ", re.MULTILINE)


def with_stale_marks(project: Project, sections: dict[str, list[Section]]) -> dict[str, list[Section]]:
    """Return the sections of each document, each with its stale names."""
    documents = {path for path, quoted in sections.items() if any(_MAY_CITE.search(section.text) for section in quoted)}
    if not documents or not project.tree.repository or all(_is_off(project, kind) for kind in NameKind):
        return sections
    from sayso.documents.stale.audit import stale_names_in

    names = [stale for stale in stale_names_in(project, documents) if not _is_dismissed(project, stale)]
    return {path: [_marked(path, section, names) for section in quoted] for path, quoted in sections.items()}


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
