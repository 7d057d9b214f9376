"""Jekyll's Markdown: Liquid first, and then kramdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.base.paths import is_markdown
from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.renderers.jekyll import kramdown, liquid
from sayso.renderers.jekyll.liquid import BADGE, OUTPUT, SILENCE

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_HEADING_ID = re.compile(r" \{#(?P<id>[^\W\d][\w:.-]*+)\}\s*$")
_SPAN_ATTRIBUTES = re.compile(r"\{:[^{}]*+\}")
_LIQUID_RUN = re.compile(f"[{OUTPUT}{SILENCE}]+")
# Liquid that brings in a whole text which Sayso cannot find.
_UNKNOWN_TEXT = re.compile(r"\.content\b|markdownify|\.md\b|\.markdown\b|^\{%-?\s*+include\w*+\s++\S{0,200}\{\{")
_KEYWORDS = frozenset({"raw", "endraw", "comment", "highlight", "if", "elsif", "unless", "for", "assign", "when"})


@dataclass(frozen=True)
class JekyllDialect(Dialect):
    """Markdown as Jekyll reads it. An anchor that Liquid helps to make has `OUTPUT` where its text is unknown."""

    is_kramdown: bool = True
    has_github_slugs: bool = True
    parses_html_blocks: bool = False
    id_prefix: str = ""  # before each anchor that is made from a heading's text

    def prepare(self, text: str) -> str:
        if liquid.is_in(text):
            text = liquid.masked(text)
        return kramdown.as_commonmark(text) if self.is_kramdown else text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        ids = list(page.ids)
        ids += [match["id"] for match, _ in scan.in_prose(kramdown.ATTRIBUTE_ID)]
        for name in scan.footnotes:
            ids += [f"fn:{name}", f"fnref:{name}"]
        if "auto_ids}" in scan.original:
            ids += [kramdown.plain_slug(match["term"]) for match, _ in scan.in_prose(kramdown.DEFINED_TERM)]
        page = page._replace(ids=ids, links=[_unmasked(link, lines) for link in page.links])
        if liquid.is_in(scan.original) and page.meta.get("render_with_liquid") is not False:
            page = _with_liquid(page, scan)
        headings = with_explicit_ids(scan.headings, _HEADING_ID)
        headings = [self._as_rendered(heading, lines, page) for heading in headings]
        if self.is_kramdown and "</" in scan.original:
            headings = list(self._among_html(headings, scan.original))
        return page, headings

    def slug(self, text: str) -> str:
        if text.endswith(BADGE):
            return self.slug(text.rstrip(BADGE)) + BADGE
        if not self.has_github_slugs:
            return self.id_prefix + kramdown.plain_slug(text)
        return self.id_prefix + OUTPUT.join(Dialect.slug(self, piece) for piece in text.split(OUTPUT))

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return super().slugs([heading._replace(text=heading.sluggable or heading.text) for heading in headings])

    def _as_rendered(self, heading: Heading, lines: list[str], page: Page) -> Heading:
        """Return a heading with the text that its slug is made from, or with the id that a line beside it sets."""
        source = lines[heading.line - 1]
        text = heading.text.replace(SILENCE, "")
        if "`{:" not in source:
            text = _SPAN_ATTRIBUTES.sub("", text)
        tags = list(liquid.tags(source))
        outputs = [tag.text for tag in tags if not tag.name]
        if len(outputs) == 1:
            value = liquid.with_variables(outputs[0], {"page": page.meta})
            if not liquid.is_in(value):
                text = _LIQUID_RUN.sub(lambda _: value, text)
        sluggable = _LIQUID_RUN.sub(OUTPUT, text)
        if any(tag.name in liquid.INCLUDE_TAGS for tag in tags):  # such as a badge
            sluggable += BADGE
        if "--" in text and self.is_kramdown and self.has_github_slugs:
            sluggable = kramdown.without_dashes(sluggable, source)
        heading = heading._replace(text=text.replace(OUTPUT, ""), sluggable=sluggable)

        last_line = heading.line if source.lstrip(" >").startswith("#") else heading.line + 1
        for neighbour in lines[last_line : last_line + 1]:
            attributes = kramdown.ATTRIBUTE_ID.fullmatch(neighbour.strip())
            if attributes:
                return heading._replace(explicit_id=attributes["id"])
        return heading

    def _among_html(self, headings: list[Heading], text: str) -> Iterator[Heading]:
        """Inside an element a heading is plain text, or else it gets kramdown's own slug."""
        blocks = {line: block for block in kramdown.html_blocks(liquid.masked(text)) for line in block.lines}
        for heading in headings:
            block = blocks.get(heading.line)
            if block is None or heading.explicit_id:
                yield heading
            elif block.holds_markdown or self.parses_html_blocks or "parse_block_html" in text:
                yield heading._replace(sluggable=kramdown.plain_slug(heading.sluggable or ""))


def _unmasked(link: Link, lines: list[str]) -> Link:
    """Return a link with the Liquid that its target was written with."""
    if not _LIQUID_RUN.search(link.target):
        return link
    start = link.target_column - 1
    written = lines[link.target_line - 1][start : start + len(link.written)]
    if link.kind == "unused" and any(tag.name in liquid.FILE_TAGS for tag in liquid.tags(written)):
        link = link._replace(kind="link")  # a tag that names no file stops the build all the same
    return link._replace(target=written or link.target, written=written)


def _with_liquid(page: Page, scan: "Scan") -> Page:
    """Return the page with its includes, and with each tag that names a file outside the target of a link."""
    places = liquid.Places(scan.original)
    links = list(page.links)
    includes = []
    dynamic = False
    in_links = {
        (link.target_line, link.target_column + tag.start) for link in links for tag in liquid.tags(link.written)
    }
    for tag in liquid.tags(scan.original):
        line, column = places.of(tag.start)
        argument = tag.argument
        if tag.name in liquid.FILE_TAGS:
            if (line, column) not in in_links:
                links.append(Link.at("href", tag.text, line=line, column=column))
        elif tag.name in liquid.INCLUDE_TAGS and argument and not liquid.is_in(argument["path"]):
            path = argument["path"]
            line, column = places.of(tag.start + argument.start("path"))
            is_prose = is_markdown(path) and not scan.in_code(line)
            includes.append(Include(target=path, line=line, column=column, form=tag.name, in_code=not is_prose))
        elif tag.name not in _KEYWORDS and _UNKNOWN_TEXT.search(tag.text) and not scan.in_code(line):
            dynamic = True
    return page._replace(links=links, includes=includes, dynamic=dynamic)
