"""Obsidian: wikilinks, embeds, block ids and `%%` comments."""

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
_CODE_OR_COMMENT = re.compile(r"(?s:(`{3,}+|~{3,}+).*?(?:\1|\Z))|`[^`\n]*`|(?P<comment>(?s:%%.*?(?:%%|\Z)))")
_BLOCK_ID = re.compile(r"(?<![\w\[#])\^[A-Za-z0-9-]+(?=[ \t]*\|?[ \t]*$)", re.MULTILINE)
_PROPERTY_LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_IGNORED_IN_HEADINGS = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")


@dataclass(frozen=True)
class ObsidianDialect(Dialect):
    wikilinks: bool = True

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        return _CODE_OR_COMMENT.sub(_blank_comment, text) if "%%" in text else text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        # A link may name a heading as it is typed, markup and all.
        as_typed = [self.slug(lines[heading.line - 1].lstrip(" >-")) for heading in scan.headings]
        blocks = [match[0].lower() for match, _ in scan.in_prose(_BLOCK_ID)]
        links = [*_property_links(page), *page.links]
        return page._replace(ids=[*page.ids, *as_typed, *blocks], links=links), scan.headings

    def slug(self, text: str) -> str:
        return " ".join(_IGNORED_IN_HEADINGS.sub(" ", fold(text)).split())

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return [self.slug(heading.text) for heading in headings]


def fold(name: str) -> str:
    """Obsidian compares names without regard to case or Unicode form."""
    return unicodedata.normalize("NFC", name).lower()


def _blank_comment(match: re.Match[str]) -> str:
    return re.sub(r"\S", ".", match[0]) if match["comment"] else match[0]


def _property_links(page: Page) -> Iterator[Link]:
    for key, value in page.meta.items():
        for index, item in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(item, str) and (link := _PROPERTY_LINK.fullmatch(item)):
                line = page.meta_lines.get(f"{key}/{index}") or page.meta_lines.get(key, 1)
                yield Link("wiki", link[1], line, 1, line, 1, link[1])
