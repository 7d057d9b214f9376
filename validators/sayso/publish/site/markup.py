"""Writing Markdown in which a document's own words stay text."""

import re
from collections.abc import Iterable

from sayso.base.paths import child
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import slug
from sayso.publish.site.layout import Layout, between
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

OWNERS = child(GENERATED_FOLDER, "owners.md")

_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Every dialect reads a character reference as text, whereas each allows a backslash before other characters.
_SPECIAL = re.compile(r"""[<>&"\\`*\[\]{}|~$^#!+=]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|^\W|(?<=^\d)\.""")
_CONTACT = re.compile(r"https?://[\w./#?=&%~+-]+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def text(words: str) -> str:
    words = " ".join(words.encode(errors="replace").decode().split())
    return _SPECIAL.sub(lambda found: _NAMED.get(found[0]) or f"&#{ord(found[0])};", words)


def tag(words: str) -> str:
    return f"<code>{text(words)}</code>"


def block(kind: str, content: str) -> str:
    """The blank lines make CommonMark read the inside as Markdown, and the attribute makes Python-Markdown do so."""
    return f'<div class="{kind}" data-search-exclude markdown>\n\n{content}\n\n</div>'


def table(columns: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    columns = list(columns)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, ["---"] * len(columns), *rows))


def owner_anchor(owner: Owner | None) -> str:
    return f"owner-{slug(owner.id)}" if owner else "no-owner"


def contact(owner: Owner) -> str:
    if not _CONTACT.fullmatch(owner.contact):
        return text(owner.contact)
    return f"[{text(owner.contact)}]({'' if '://' in owner.contact else 'mailto:'}{owner.contact})"


class Pen:
    """Writes links as they must read at one place of the site."""

    def __init__(self, layout: Layout, place: str) -> None:
        self.layout, self.place, self.knowledge = layout, place, layout.knowledge

    def link(self, path: str, label: str | None = None) -> str:
        return f"[{text(label or self.knowledge.documents[path].title)}]({self.layout.address(path, self.place)})"

    def links(self, paths: Iterable[str], most: int = 30) -> str:
        paths = list(paths)
        return ", ".join(map(self.link, paths[:most])) + (f" and {len(paths) - most} more" if paths[most:] else "")

    def owner(self, owner: Owner | None) -> str:
        if owner is None:
            return "nobody"
        return self.link(owner.path) if owner.path and owner.path in self.layout.places else text(owner.id)

    def documents_of(self, owner: Owner | None, label: str) -> str:
        return f"[{label}]({between(self.place, OWNERS)}#{owner_anchor(owner)})"
