"""MkDocs: Python-Markdown, with the extensions that the site turns on."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialects import Dialect, allow_spaces
from sayso.markdown.page import Heading, Include, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# A block whose body is indented by four is a list item in all but its marker.
_INDENTING_MARKERS = {
    "admonition": r"!!! *(?=\w)",
    "pymdownx.details": r'\?\?\?\+? *(?=[\w"])',
    "pymdownx.tabbed": r'===[+!]{0,2} +(?=")',
    "def_list": r": {1,3}(?=\S)",
}
_TIGHT_HEADING = re.compile(r"^(#{1,6}+)(?=[^\s])", re.MULTILINE)
_SPACED_TARGET = re.compile(r"""(?<=\]\()[^\s()<>"']++(?: [^\s()<>"']++)+(?=\)| ["'])""")
_MARKDOWN_IN_HTML = re.compile(r"^([ \t]*)(?=<\w[^<>\n]*\smarkdown\b|</(?:div|details|figure|section)>)", re.MULTILINE)
_HEADING_ATTRIBUTES = re.compile(r" \{:? *([^}\n ][^\n{]*)\} *$")
_OTHER_ATTRIBUTES = re.compile(r"(?:(?<=[)\]*_`:])|^[ \t>]*|(?<= )(?=[^|\n]{0,200}\} *\|))\{:? *([^{}\n]+)\}", re.M)
_ID = re.compile(r"""(?:^|\s)(?:#|id=["']?)([^\s"']+)""")
_SNIPPET = re.compile(r"""^[ \t]*-+8<-+(?:[ \t]+(["'])(.+)\1|\n((?:.*\n){0,200}?)[ \t]*-+8<-+)$""", re.MULTILINE)
_EMOJI = re.compile(r":(?:[a-z][\w+-]*|[+-]1|100):")
_COUNTED = re.compile(r"(.*)_([0-9]+)", re.DOTALL)
_TEMPLATE = re.compile(r"\{\{|\{%|\{!|^:::+ ?\S", re.MULTILINE)
_RAW_BLOCKS = frozenset(("div", "details", "table", "section", "figure", "center", "aside", "blockquote"))


@dataclass(frozen=True)
class MkDocs(Dialect):
    extensions: tuple[str, ...] = ()
    slugify: str = "ascii"  # or "unicode", or pymdownx's with its case: "none", "lower", "lower-ascii", "fold"
    separator: str = "-"
    templates: bool = False  # a plugin expands macros, includes or API references

    def prepare(self, text: str) -> str:
        text = _TIGHT_HEADING.sub(r"\1 ", allow_spaces(_SPACED_TARGET, super().prepare(text)))
        if markers := [marker for name, marker in _INDENTING_MARKERS.items() if name in self.extensions]:
            text = re.sub(rf"(?m)^([ \t>]*+)(?:{'|'.join(markers)})", r"\1-   ", text)
        if "md_in_html" in self.extensions:
            text = _MARKDOWN_IN_HTML.sub(r"\1.", text)
        return text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        raw = set(self._raw_lines(scan))
        headings = [heading for heading in scan.headings if heading.line not in raw]
        links = [link for link in page.links if link.line not in raw or link.kind in ("href", "src")]
        ids = list(page.ids)
        if "attr_list" in self.extensions:
            headings = [_with_attributes(heading) for heading in headings]
            ids += [found[1] for match, _ in scan.in_prose(_OTHER_ATTRIBUTES) if (found := _ID.search(match[1]))]
        if "footnotes" in self.extensions:
            ids += [f"{kind}:{name}" for name in scan.footnotes for kind in ("fn", "fnref")]
        includes = list(_snippets(scan)) if "pymdownx.snippets" in self.extensions and "8<" in scan.original else []
        dynamic = self.templates and any(scan.in_prose(_TEMPLATE))
        return page._replace(links=links, ids=ids, includes=includes, dynamic=dynamic), headings

    def slug(self, text: str) -> str:
        if "pymdownx.emoji" in self.extensions:
            text = _EMOJI.sub("", text)
        if "smarty" in self.extensions:
            text = re.sub(r"(?<!-)-{2,3}(?!-)", "\N{EN DASH}", text)
        text = " ".join(text.split())
        if self.slugify in ("ascii", "unicode"):
            if self.slugify == "ascii":
                text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
            text = re.sub(r"[^\w\s-]", "", text).strip().lower()
            return re.sub(rf"[{re.escape(self.separator)}\s]+", lambda _: self.separator, text)
        text = unicodedata.normalize("NFC", text)
        if self.slugify == "lower-ascii":
            text = text.encode().lower().decode()
        elif self.slugify != "none":
            text = text.casefold() if self.slugify == "fold" else text.lower()
        return re.sub(r"[^\w\- ]", "", text).replace(" ", self.separator)

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        """The anchor of each heading. Repeats count from `_1`, and explicit ids are taken first."""
        taken = {"", *(heading.explicit_id for heading in headings)}
        latest: dict[str, str] = {}  # where the search for each slug ended, so that repeats stay linear
        slugs = []
        for heading in headings:
            if not (slug := heading.explicit_id):
                first = self.slug(heading.text)
                slug = latest.get(first, first)
                while slug in taken:
                    counted = _COUNTED.fullmatch(slug)
                    slug = f"{counted[1]}_{int(counted[2]) + 1}" if counted else f"{slug}_1"
                latest[first] = slug
                taken.add(slug)
            slugs.append(slug)
        return slugs

    def _raw_lines(self, scan: "Scan") -> Iterator[int]:
        """Unlike CommonMark's, a block of raw HTML runs to its closing tag, across blank lines."""
        name, first, depth = "", 0, 0
        for tag, (line, column), _ in scan.located_tags():
            if depth and tag.name == name:
                depth += -1 if tag.closing else 1
                if not depth:
                    yield from range(first, line)
            elif not depth and column == 1 and tag.name in _RAW_BLOCKS and not tag.closing:
                parsed = "markdown" in tag.attributes and "md_in_html" in self.extensions
                name, first, depth = tag.name, line, 0 if parsed else 1


def _with_attributes(heading: Heading) -> Heading:
    if not (attributes := _HEADING_ATTRIBUTES.search(heading.text)):
        return heading
    found = _ID.search(attributes[1])
    return heading._replace(text=heading.text[: attributes.start()].rstrip("# "), explicit_id=found[1] if found else "")


def _snippets(scan: "Scan") -> Iterator[Include]:
    for match, line in scan.matches(_SNIPPET):
        names = [(match[2], line)] if match[2] else [(name, line + n) for n, name in enumerate(match[3].split("\n"), 1)]
        for name, at in names:
            if name.strip() and not name.strip().startswith(";"):
                yield Include(name.strip(), at, scan.in_code(line))
