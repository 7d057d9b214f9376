"""Obsidian's Markdown: wikilinks, embeds, block ids and `%%` comments."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Heading, Link, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# Code comes first, so that a `%%` inside it, such as a Mermaid comment, opens nothing.
_CODE_OR_COMMENT = re.compile(
    r"(?s:(?P<fence>`{3,}+|~{3,}+).*?(?:(?P=fence)|\Z))"  # a fenced block
    r"|`[^`\n]*`"  # a code span
    r"|(?P<comment>(?s:%%.*?(?:%%|\Z)))"
)
# `^id` at the end of a line or of a table row.
_BLOCK_ID = re.compile(r"(?<![\w\[#])\^[A-Za-z0-9-]+(?=[ \t]*+\|?[ \t]*+$)", re.MULTILINE)
_WIKILINK = re.compile(r"\[\[(?P<target>[^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_IGNORED_IN_HEADINGS = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")


@dataclass(frozen=True)
class ObsidianDialect(Dialect):
    """Markdown as Obsidian reads it."""

    wikilinks: bool = True

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        if "%%" not in text:
            return text
        return _CODE_OR_COMMENT.sub(_blank_if_comment, text)

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        # A link may name a heading as it is typed, markup and all.
        as_typed = [self.slug(lines[heading.line - 1].lstrip(" >-")) for heading in scan.headings]
        block_ids = [match[0].lower() for match, _ in scan.in_prose(_BLOCK_ID)]
        links = [*_links_in_properties(page), *page.links]
        return page._replace(ids=[*page.ids, *as_typed, *block_ids], links=links), scan.headings

    def slug(self, text: str) -> str:
        words = _IGNORED_IN_HEADINGS.sub(" ", fold_name(text)).split()
        return " ".join(words)

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return [self.slug(heading.text) for heading in headings]


def fold_name(name: str) -> str:
    """Return a name as Obsidian compares it: without regard to case or Unicode form."""
    return unicodedata.normalize("NFC", name).lower()


def _blank_if_comment(match: re.Match[str]) -> str:
    if match["comment"]:
        return re.sub(r"\S", ".", match[0])
    return match[0]


def _links_in_properties(page: Page) -> Iterator[Link]:
    """Yield each value in the front matter that is a wikilink."""
    for key, value in page.meta.items():
        items = value if isinstance(value, list) else [value]
        for index, item in enumerate(items):
            wikilink = _WIKILINK.fullmatch(item) if isinstance(item, str) else None
            if wikilink:
                line = page.meta_lines.get(f"{key}/{index}") or page.meta_lines.get(key, 1)
                yield Link.on_line("wiki", wikilink["target"], line)
