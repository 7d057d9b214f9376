"""Reading a document or one of its sections, together with the authority that it has."""

from typing import NamedTuple

from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import Unreadable
from sayso.base.wording import did_you_mean
from sayso.documents.knowledge.vocabulary import Role, slug
from sayso.documents.routing.index import consult_index
from sayso.documents.routing.sections import HEADING_SEPARATOR
from sayso.markdown.page import Heading, Page
from sayso.project.project import Project

_LONGEST_TEXT = 40_000  # characters
_MOST_HEADINGS = 200
_MOST_HEADINGS_IN_ERROR = 30


class Excerpt(NamedTuple):
    """The text of a document or of one section, and the authority of that document."""

    path: str
    role: Role
    owner: str | None
    superseded_by: list[str]
    amended_by: list[str]
    maybe_changed_by: list[str]
    start_line: int
    end_line: int
    is_cut: bool
    text: str
    headings: list[str]  # of the whole document


def read_excerpt(project: Project, document: str, heading: str = "") -> Excerpt:
    """Return a document, or the section under a heading. That may come with those above it: `Install > Linux`."""
    path = project.path_of(document)
    if path not in project.documents:
        fix = did_you_mean(path, project.documents, "Name a Markdown file.")
        raise UsageError("no-such-path", f"{document} is no document of this project.", fix)
    try:
        lines = project.read(path).lines()
    except Unreadable as error:
        raise SaysoError("unreadable", f"{path} {error.reason}.", error.fix) from error

    page = project.page_as(path, project.documents[path])
    start, end = _find_section(path, page, heading, last_line=len(lines))
    text = "".join(lines[start - 1 : end])
    standing = consult_index(project, lambda index: index.standing(path))
    return Excerpt(
        path=path,
        role=Role(standing.role),
        owner=standing.owner,
        superseded_by=standing.latest,
        amended_by=standing.amended_by,
        maybe_changed_by=standing.maybe_changed_by,
        start_line=start,
        end_line=end,
        is_cut=len(text) > _LONGEST_TEXT,
        text=text[:_LONGEST_TEXT],
        headings=_heading_texts(page)[:_MOST_HEADINGS],
    )


def _find_section(path: str, page: Page, trail: str, *, last_line: int) -> tuple[int, int]:
    """Return the first and the last line of the section that a trail of headings leads to."""
    start = page.body_line
    end = last_line
    for name in trail.split(HEADING_SEPARATOR):
        if not name:
            continue
        inside = [heading for heading in page.headings if start <= heading.line <= end]
        heading = _heading_named(name, inside)
        if heading is None:
            raise _no_such_heading(path, page, name)
        start = heading.line
        for other in inside:
            if other.line > start and other.level <= heading.level:
                end = other.line - 1
                break
    return start, end


def _heading_named(name: str, headings: list[Heading]) -> Heading | None:
    wanted = slug(name)
    for heading in headings:
        if slug(heading.text) == wanted:
            return heading
    return None


def _heading_texts(page: Page) -> list[str]:
    return [heading.text for heading in page.headings]


def _no_such_heading(path: str, page: Page, name: str) -> UsageError:
    names = _heading_texts(page)
    listed = "; ".join(names[:_MOST_HEADINGS_IN_ERROR])
    fix = did_you_mean(name, names, f"Its headings are: {listed}.")
    return UsageError("usage", f"{path} has no heading `{name}`.", fix)
