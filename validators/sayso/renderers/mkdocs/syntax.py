"""MkDocs's Markdown: Python-Markdown, with the extensions that the site turns on."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, allow_spaces
from sayso.markdown.page import Heading, Include, Page
from sayso.renderers.mkdocs import definitions, directives, fences, indentation
from sayso.renderers.mkdocs.slugs import heading_slugs, slugify

if TYPE_CHECKING:
    from sayso.markdown.scan import Position, Scan

# By extension, what opens a block whose body is indented by four. That is a list item in all but its marker.
_INDENTING_MARKERS = {
    "admonition": r"!!! *(?=\w)",
    "pymdownx.details": r'\?\?\?\+? *(?=[\w"])',
    "pymdownx.tabbed": r'===[+!]{0,2} +(?=")',
    "def_list": r": {1,3}(?=\S)",
}
# The body of an item is indented by four, however wide its marker is.
_WIDE_MARKER = re.compile(r"^([ \t]*+)(?:[-*+] {4}|\d\. {3}|\d\d\. {2}|\d{3,9}\. ) *+(?=\S)", re.MULTILINE)
_HEADING_WITHOUT_SPACE = re.compile(r"^(#{1,6}+)(?=[^\s])", re.MULTILINE)
_PORTABLE_HEADING_WITHOUT_SPACE = re.compile(r"(?<![^\n]\n)^(#{2,6}+|#(?=[A-Z]))(?=\S)", re.MULTILINE)
_INDENTED_HASH = re.compile(r" {1,3}#")
_TARGET_WITH_SPACES = re.compile(r"""(?<=\]\()[^\s()<>"']++(?: [^\s()<>"']++)+(?=\)| ["'])""")
_BEFORE_DEFINITION = re.compile(r"^(?=\[[^\]^\n][^\]\n]*\]:)", re.MULTILINE)
_BEFORE_LEADING_TAG = re.compile(
    r"^([ \t]*+)(?="
    r"<(?!script|style|pre|textarea)/?\w[\w-]*+(?![:@.])"  # a tag, and no address in angle brackets,
    r"|<!--.{0,500}?--> *+\S"  # or a comment with more on its line
    r")",
    re.MULTILINE,
)
_TABLE_ROW_WITH_CODE = re.compile(r"^[ \t]*+\|.*`.*", re.MULTILINE)
_CODE_SPAN = re.compile(r"(?<!`)(?P<marks>`++)(?P<code>.{1,300}?)(?P=marks)")
_HEADING_ATTRIBUTES = re.compile(r" \{:? *+(?P<attributes>[^}\n ][^\n{]*)\} *$")
_OTHER_ATTRIBUTES = re.compile(
    r"(?:(?<=[)\]*_`:])"  # after an inline element,
    r"|^[ \t>]*"  # at the start of a line,
    r"|(?<= )(?=[^|\n]{0,200}\} *\|))"  # or at the end of a table cell
    r"\{:? *+(?P<attributes>[^{}\n]++)\}",
    re.MULTILINE,
)
_ID_ATTRIBUTE = re.compile(r"""(?:^|\s)(?:#|id=["']?)(?P<id>[^\s"']+)""")
_EMOJI = re.compile(r"(?<![\w:]):(?:[a-z][\w+-]*|[+-]1|100)(?::(?::[\w+-]+:)*)(?!\w)")
_SMART_DASH = re.compile(r"(?<!-)-{2,3}(?!-)")
_TEMPLATE_EXPRESSION = re.compile(r"\{\{|\{%|\{!|^:::+ ?\S", re.MULTILINE)
_BLOCK_TAGS = frozenset(
    "address article aside blockquote center details div dl figcaption figure footer form h1 h2 h3 h4 h5 h6 header "  # noqa: SIM905
    "iframe main nav object ol p section summary table ul video".split()
)
_MAX_CODE_SPANS_IN_HEADING = 20


@dataclass(frozen=True)
class MkDocsDialect(Dialect):
    """Markdown as one MkDocs site reads it."""

    extensions: tuple[str, ...] = ()
    slug_style: str = "ascii"  # see `slugs.slugify`
    separator: str = "-"
    templates: bool = False  # a plugin expands macros, includes or API references
    include_tags: directives.IncludeTags | None = None  # those of the plugin include-markdown
    portable: bool = False  # Sayso rewrites each page first, so that it has the blocks that it has on GitHub

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        if "pymdownx.superfences" in self.extensions:
            text = fences.without_nested_code(text)
        text = allow_spaces(_TARGET_WITH_SPACES, text)
        heading_without_space = _PORTABLE_HEADING_WITHOUT_SPACE if self.portable else _HEADING_WITHOUT_SPACE
        text = heading_without_space.sub(r"\1 ", text)
        text = _WIDE_MARKER.sub(r"\1-   ", text)
        markers = "|".join(marker for name, marker in _INDENTING_MARKERS.items() if name in self.extensions)
        if markers:
            text = re.sub(rf"(?m)^([ \t>]*+(?:[-*+] ++|\d++\. ++)?)(?:{markers})", r"\1-   ", text)
        # Each test for a character spares a slow search of most pages.
        if "|" in text:
            text = _TABLE_ROW_WITH_CODE.sub(_hide_bars_in_code, text)
        if "]:" in text:
            if not self.portable:
                text = definitions.without_replaced(text)
            text = _BEFORE_DEFINITION.sub("> ", text)  # a definition may interrupt a paragraph, as a quote does
        if "<" in text:  # a tag does not hide the lines after it
            text = _BEFORE_LEADING_TAG.sub(r"\1.", text)
        return text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        raw_html_edges = list(self._raw_html_edges(scan, lines))

        def is_in_raw_html(line: int, column: int) -> bool:
            edges_passed = bisect(raw_html_edges, (line, column))
            return edges_passed % 2 == 1

        headings = []
        for heading in scan.headings:
            source = lines[heading.line - 1]
            is_text = not self.portable and _INDENTED_HASH.match(source)
            if not is_text and not is_in_raw_html(heading.line, 1):
                headings.append(self._as_rendered(heading, source))
        links = [
            link for link in page.links if link.kind in ("href", "src") or not is_in_raw_html(link.line, link.column)
        ]
        if any(lines[link.line - 1].startswith(("    ", "\t")) for link in links):
            code_lines = self._indented_code_lines(scan)
            links = [link for link in links if link.line not in code_lines]
        includes = self._includes(scan)
        page = page._replace(
            links=links,
            ids=[*page.ids, *self._ids_from_extensions(scan, headings)],
            includes=includes,
            dynamic=self.templates and _has_template_expression(scan, includes),
        )
        return page, headings

    def slug(self, text: str) -> str:
        return slugify(text, self.slug_style, self.separator)

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return heading_slugs(headings, self.slug_style, self.separator)

    def _indented_code_lines(self, scan: "Scan") -> set[int]:
        if self.portable:
            return set()
        if any("lists" in name and name != "sane_lists" for name in self.extensions):
            return set()  # an extension has rules of its own for lists
        return indentation.indented_code_lines(scan.original, fences.code_lines(scan.original))

    def _includes(self, scan: "Scan") -> list[Include]:
        includes: list[Include] = []
        if "pymdownx.snippets" in self.extensions and "8<" in scan.original:
            includes += directives.snippets(scan)
        if "markdown_include.include" in self.extensions and "{!" in scan.original:
            includes += directives.markdown_includes(scan)
        if self.include_tags and self.include_tags.opening in scan.original:
            includes += directives.tagged_includes(scan, self.include_tags)
        if includes and "pymdownx.superfences" in self.extensions:
            fenced = fences.code_lines(scan.original)
            return [include._replace(in_code=include.in_code or include.line in fenced) for include in includes]
        return includes

    def _ids_from_extensions(self, scan: "Scan", headings: list[Heading]) -> Iterator[str]:
        # Only the extension knows which shortcodes are emoji, so a heading also answers to its plain slug.
        for heading in headings:
            if heading.sluggable and _EMOJI.search(heading.text):
                yield self.slug(heading.text)
        if "attr_list" in self.extensions and "{" in scan.original:
            for match, _ in scan.in_prose(_OTHER_ATTRIBUTES):
                explicit_id = _id_in(match["attributes"])
                if explicit_id:
                    yield explicit_id
        if "footnotes" in self.extensions:
            for name in scan.footnotes:
                yield f"fn:{name}"
                yield f"fnref:{name}"

    def _as_rendered(self, heading: Heading, source: str) -> Heading:
        """Return a heading as the extensions leave it. They act on its text, but not on the code in it."""
        ends_in_code = source.rstrip("# ").endswith("`")
        if "attr_list" in self.extensions and not ends_in_code:
            match = _HEADING_ATTRIBUTES.search(heading.text)
            if match:
                text = heading.text[: match.start()].rstrip("# ")
                heading = heading._replace(text=text, explicit_id=_id_in(match["attributes"]))
        if "pymdownx.emoji" not in self.extensions and "smarty" not in self.extensions:
            return heading

        parts = _split_at_code(heading.text, source)
        parts[::2] = [self._without_emoji_and_dashes(prose) for prose in parts[::2]]
        sluggable = "".join(parts)
        if sluggable == heading.text:
            return heading
        return heading._replace(sluggable=sluggable)

    def _without_emoji_and_dashes(self, prose: str) -> str:
        if "pymdownx.emoji" in self.extensions:
            prose = _EMOJI.sub("", prose)
        if "smarty" in self.extensions:
            prose = _SMART_DASH.sub("\N{EN DASH}", prose)
        return prose

    def _raw_html_edges(self, scan: "Scan", lines: list[str]) -> Iterator["Position"]:
        """Yield where each block of raw HTML starts and ends. Unlike CommonMark's, it runs to its closing tag."""
        block_name = ""
        block_start = (0, 0)
        depth = 0
        for tag, line, column, _ in scan.located_tags():
            if depth == 0:
                opens_block = column == 1 and tag.name in _BLOCK_TAGS and not tag.closing
                holds_markdown = "markdown" in tag.attributes and "md_in_html" in self.extensions
                if opens_block and not holds_markdown:
                    block_name = tag.name
                    block_start = (line, column)
                    depth = 1
            elif tag.name == block_name:
                depth += -1 if tag.closing else 1
                if depth == 0 and not self._is_made_to_hold_markdown(lines, block_start[0], line):
                    yield block_start
                    yield (line, column)

    def _is_made_to_hold_markdown(self, lines: list[str], first: int, last: int) -> bool:
        """On GitHub, Markdown begins again after a blank line in an element."""
        return self.portable and not all(map(str.strip, lines[first:last]))


def _hide_bars_in_code(row: re.Match[str]) -> str:
    """A bar in a code span does not end a table cell, as it does on GitHub."""
    return _CODE_SPAN.sub(lambda span: span[0].replace("|", "!"), row[0])


def _id_in(attributes: str) -> str:
    match = _ID_ATTRIBUTE.search(attributes)
    return match["id"] if match else ""


def _split_at_code(text: str, source: str) -> list[str]:
    """Split a heading's text at the code spans of its source line. Prose and code alternate, and prose comes first."""
    spans = [span["code"].strip() for span in _CODE_SPAN.finditer(source)]
    patterns = [re.escape(code) for code in spans if code]
    if not patterns:
        return [text]
    any_code = "|".join(patterns[:_MAX_CODE_SPANS_IN_HEADING])
    return re.split(f"({any_code})", text)


def _has_template_expression(scan: "Scan", includes: list[Include]) -> bool:
    """Return whether a page has something for a plugin to expand, other than the includes that Sayso follows."""
    lines_of_includes = {include.line for include in includes}
    return any(line not in lines_of_includes for _, line in scan.in_prose(_TEMPLATE_EXPRESSION))
