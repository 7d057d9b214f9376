"""One section of a document, with the authority that it has."""

from typing import NamedTuple

from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import Unreadable
from sayso.base.wording import did_you_mean
from sayso.documents.knowledge.vocabulary import Role, slug
from sayso.documents.routing.index import consult
from sayso.project.project import Project

_LONGEST = 40_000  # characters


class Reading(NamedTuple):
    path: str
    role: Role
    owner: str | None
    superseded_by: list[str]
    start_line: int
    end_line: int
    is_cut: bool
    text: str
    headings: list[str]


def read(project: Project, document: str, heading: str = "") -> Reading:
    """A heading may be given with those above it, as a route does: `Install > Linux`."""
    if (path := project.path_of(document)) not in project.documents:
        raise UsageError(
            "no-such-path",
            f"{document} is no document of this project.",
            did_you_mean(path, project.documents, "Name a Markdown file."),
        )
    try:
        lines = project.read(path).lines()
    except Unreadable as error:
        raise SaysoError("unreadable", f"{path} {error.reason}.", error.fix) from error
    page = project.page_as(path, project.documents[path])
    start, end, names = page.body_line, len(lines), [found.text for found in page.headings]
    for wanted in filter(None, heading.split(" > ")):
        within = [found for found in page.headings if start <= found.line <= end]
        if not (found := next((one for one in within if slug(one.text) == slug(wanted)), None)):
            fix = did_you_mean(wanted, names, f"Its headings are: {'; '.join(names[:30])}.")
            raise UsageError("usage", f"{path} has no heading `{wanted}`.", fix)
        start = found.line
        end = next((other.line - 1 for other in within if other.line > start and other.level <= found.level), end)
    text, standing = "".join(lines[start - 1 : end]), consult(project, lambda index: index.standing(path))
    return Reading(
        path,
        Role(standing.role),
        standing.owner,
        standing.latest,
        start,
        end,
        len(text) > _LONGEST,
        text[:_LONGEST],
        names[:200],
    )
