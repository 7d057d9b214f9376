"""The places of the internal links that a check only counts as unjudged."""

from collections.abc import Sequence

from sayso.base.findings import UnjudgedLink
from sayso.base.paths import is_within
from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project
from sayso.renderers.verdicts import UncheckedReason


def unjudged_links(project: Project, scope: Sequence[str] = ()) -> list[UnjudgedLink]:
    """Return each such link once, in order. A `scope` keeps those that are written in one of its paths."""
    links = set()
    for _, file, link, verdict in ProjectLinks(project):
        if verdict.unchecked in (None, UncheckedReason.EXTERNAL):
            continue
        if not scope or any(is_within(file, path) for path in scope):
            reason = str(verdict.unchecked)
            links.add(UnjudgedLink(path=file, line=link.line, column=link.column, target=link.target, reason=reason))
    return sorted(links)
