"""Writing Markdown in which words taken from a document stay plain text."""

import re
from collections.abc import Iterable, Sequence

from sayso.base.paths import child
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role, slug
from sayso.publish.site.layout import Layout
from sayso.publish.site.standing import standing_of
from sayso.publish.site.titles import title_on_site
from sayso.publish.site.urls import link_between
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

OWNERS_PAGE = child(GENERATED_FOLDER, "owners.md")
TOPICS_PAGE = child(GENERATED_FOLDER, "topics.md")

_NAMED_REFERENCES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP_CHARACTER = re.compile(
    r"""
      [<>&"\\`*\[\]{}|~$^#!+=]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore, except within a word
    | :(?=\S)                     # a colon that may start an emoji, or end a URL's scheme
    | ^\W                         # what may start a list or another block
    | (?<=^\d)\.                  # the dot that makes a numbered list
    """,
    re.VERBOSE,
)
_URL = re.compile(r"https?://[\w./#?=&%~+-]+")
_EMAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_MAX_LINKS = 30


def escaped(text: str) -> str:
    """Return the text on one line, with nothing in it that a dialect could read as markup."""
    encodable = text.encode(errors="replace").decode()
    return _MARKUP_CHARACTER.sub(_character_reference, " ".join(encodable.split()))


def _character_reference(match: re.Match[str]) -> str:
    # Every dialect reads a character reference as text, whereas they differ in what a backslash may escape.
    character = match[0]
    return _NAMED_REFERENCES.get(character, f"&#{ord(character)};")


def inline_code(text: str) -> str:
    return f"<code>{escaped(text)}</code>"


def role_badge(role: Role) -> str:
    return f'<span class="sayso-role sayso-{role}">{role}</span>'


def mark_badge(mark: str) -> str:
    """Return the mark as it follows a title. Its brackets are for wherever the stylesheet is not."""
    return f'<span class="sayso-mark sayso-{mark.lower()}"><span>(</span>{mark}<span>)</span></span>'


def aside(markdown: str) -> str:
    """Return words that only explain what stands before them."""
    return f'<span class="sayso-aside">{markdown}</span>'


def bullet_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    separator = ["---"] * len(columns)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, separator, *rows))


def dot_separated(*parts: str) -> str:
    """Join the parts that are not empty with middle dots."""
    return " · ".join(part for part in parts if part)


def owner_id(owner: Owner | None) -> str:
    return escaped(owner.id) if owner else "nobody"


def owner_anchor(owner: Owner) -> str:
    """Return the id of an owner's section on the owners page."""
    return f"owner-{slug(owner.id)}"


def contact_link(owner: Owner) -> str:
    """Return an owner's contact: as a link if it is a URL or an email address, and otherwise as text."""
    label = escaped(owner.contact)
    if _URL.fullmatch(owner.contact):
        return f"[{label}]({owner.contact})"
    if _EMAIL_ADDRESS.fullmatch(owner.contact):
        return f"[{label}](mailto:{owner.contact})"
    return label


class LinkWriter:
    """Writes Markdown links as they must read at one place of the site."""

    def __init__(self, layout: Layout, place: str) -> None:
        self._layout = layout
        self._place = place

    def is_on_site(self, path: str) -> bool:
        return path in self._layout.places

    def to_place(self, place: str, label: str) -> str:
        """Return a link to a place. The label is Markdown."""
        return f"[{label}]({link_between(self._place, place)})"

    def to_document(self, path: str) -> str:
        """Return a link by the document's title, and its mark if it has one."""
        label = escaped(title_on_site(self._layout, path))
        mark = standing_of(self._layout.knowledge, path).mark
        if mark:
            label += f" {mark_badge(mark)}"
        return f"[{label}]({self._layout.address(path, self._place)})"

    def to_documents(self, paths: Sequence[str], most: int = _MAX_LINKS) -> str:
        """Return links separated by commas. Of a long list, the rest is only counted."""
        links = ", ".join(self.to_document(path) for path in paths[:most])
        if len(paths) > most:
            links += f" and {len(paths) - most} more"
        return links

    def to_owner(self, owner: Owner | None) -> str:
        """Return a link to an owner's page, or only the owner's id if the site has no such page."""
        if owner is None:
            return "nobody"
        if owner.path and owner.path in self._layout.places:
            return self.to_document(owner.path)
        return escaped(owner.id)

    def to_documents_of(self, owner: Owner, label: str) -> str:
        """Return a link to the list of what an owner owns."""
        return f"[{label}]({link_between(self._place, OWNERS_PAGE)}#{owner_anchor(owner)})"
