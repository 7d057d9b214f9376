"""MkDocs: Python-Markdown, with the extensions that the site turns on."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, allow_spaces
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
_DEFINITION = re.compile(r"^(?=\[[^\]^\n][^\]\n]*\]:)", re.MULTILINE)
_TAG_FIRST = re.compile(r"^([ \t]*+)(?=<(?!script|style|pre|textarea)/?\w|<!--.{0,500}?-->)", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*+\|.*`.*", re.MULTILINE)
_CODE_SPAN = re.compile(r"(?<!`)(`++)(.{1,300}?)\1")
_HEADING_ATTRIBUTES = re.compile(r" \{:? *+([^}\n ][^\n{]*)\} *$")
_OTHER_ATTRIBUTES = re.compile(r"(?:(?<=[)\]*_`:])|^[ \t>]*|(?<= )(?=[^|\n]{0,200}\} *\|))\{:? *([^{}\n]+)\}", re.M)
_ID = re.compile(r"""(?:^|\s)(?:#|id=["']?)([^\s"']+)""")
_SNIPPET = re.compile(r"""^[ \t]*-+8<-+(?:[ \t]+(["'])(.+)\1|\n((?:.*\n){0,200}?)[ \t]*-+8<-+)$""", re.MULTILINE)
_EMOJI = re.compile(r"(?<![\w:]):(?:[a-z][\w+-]*|[+-]1|100)(?::(?::[\w+-]+:)*)(?!\w)")
_COUNTED = re.compile(r"(.*)_([0-9]+)", re.DOTALL)
_TEMPLATE = re.compile(r"\{\{|\{%|\{!|^:::+ ?\S", re.MULTILINE)
_RAW_BLOCKS = frozenset(
    "address article aside blockquote center details div dl figcaption figure footer form h1 h2 h3 h4 h5 h6 header "  # noqa: SIM905
    "iframe main nav object ol p section summary table ul video".split()
)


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
        text = _TABLE_ROW.sub(lambda row: _CODE_SPAN.sub(lambda code: code[0].replace("|", "!"), row[0]), text)
        # A definition may interrupt a paragraph, as a quote does. A tag does not hide the lines after it.
        return _TAG_FIRST.sub(r"\1.", _DEFINITION.sub("> ", text))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines, edges = scan.original.split("\n"), list(self._raw_html_edges(scan))

        def is_raw(line: int, column: int) -> bool:
            return bisect(edges, (line, column)) % 2 == 1

        headings = [
            self._as_rendered(heading, lines[heading.line - 1])
            for heading in scan.headings
            if not is_raw(heading.line, 1) and not re.match(r" {1,3}#", lines[heading.line - 1])
        ]
        links = [link for link in page.links if link.kind in ("href", "src") or not is_raw(link.line, link.column)]
        # Only the extension knows which shortcodes are emoji, so a heading also answers to its plain slug.
        ids = [
            *page.ids,
            *(self.slug(found.text) for found in headings if found.sluggable and _EMOJI.search(found.text)),
        ]
        if "attr_list" in self.extensions:
            ids += [found[1] for match, _ in scan.in_prose(_OTHER_ATTRIBUTES) if (found := _ID.search(match[1]))]
        if "footnotes" in self.extensions:
            ids += [f"{kind}:{name}" for name in scan.footnotes for kind in ("fn", "fnref")]
        includes = list(_snippets(scan)) if "pymdownx.snippets" in self.extensions and "8<" in scan.original else []
        dynamic = self.templates and any(scan.in_prose(_TEMPLATE))
        return page._replace(links=links, ids=ids, includes=includes, dynamic=dynamic), headings

    def slug(self, text: str) -> str:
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
                first = self.slug(heading.text if heading.sluggable is None else heading.sluggable)
                slug = latest.get(first, first)
                while slug in taken:
                    counted = _COUNTED.fullmatch(slug)
                    slug = f"{counted[1]}_{int(counted[2]) + 1}" if counted else f"{slug}_1"
                latest[first] = slug
                taken.add(slug)
            slugs.append(slug)
        return slugs

    def _as_rendered(self, heading: Heading, source: str) -> Heading:
        """Extensions act on a heading's text, but not on the code in it."""
        in_code = source.rstrip("# ").endswith("`")
        if "attr_list" in self.extensions and not in_code and (attributes := _HEADING_ATTRIBUTES.search(heading.text)):
            found = _ID.search(attributes[1])
            heading = Heading(
                heading.level, heading.line, heading.text[: attributes.start()].rstrip("# "), found[1] if found else ""
            )
        codes = [code[2].strip() for code in _CODE_SPAN.finditer(source) if code[2].strip()][:20]
        parts = re.split(f"({'|'.join(map(re.escape, codes))})", heading.text) if codes else [heading.text]
        if "pymdownx.emoji" in self.extensions:
            parts[::2] = (_EMOJI.sub("", part) for part in parts[::2])
        if "smarty" in self.extensions:
            parts[::2] = (re.sub(r"(?<!-)-{2,3}(?!-)", "\N{EN DASH}", part) for part in parts[::2])
        return heading if (sluggable := "".join(parts)) == heading.text else heading._replace(sluggable=sluggable)

    def _raw_html_edges(self, scan: "Scan") -> Iterator[tuple[int, int]]:
        """Where each block of raw HTML starts and ends. Unlike CommonMark's, it runs to its closing tag."""
        name, start, depth = "", (0, 0), 0
        for tag, place, _ in scan.located_tags():
            if depth and tag.name == name:
                depth += -1 if tag.closing else 1
                if not depth:
                    yield from (start, place)
            elif not depth and place[1] == 1 and tag.name in _RAW_BLOCKS and not tag.closing:
                parsed = "markdown" in tag.attributes and "md_in_html" in self.extensions
                name, start, depth = tag.name, place, 0 if parsed else 1


def _snippets(scan: "Scan") -> Iterator[Include]:
    for match, line in scan.matches(_SNIPPET):
        names = [(match[2], line)] if match[2] else [(name, line + n) for n, name in enumerate(match[3].split("\n"), 1)]
        for name, at in names:
            if name.strip() and not name.strip().startswith(";"):
                yield Include(name.strip(), at, scan.in_code(line))
