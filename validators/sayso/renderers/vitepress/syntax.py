"""VitePress's Markdown: its slugs, attributes in braces, containers, includes and code snippets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, take_slug
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.renderers.patterns import blanked, includes_in

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

SNIPPET = "<<<"
IN_AN_EXAMPLE = "example"  # the form of an include in a code block, which stays as it is if there is no such file
PROPERTY = "<property>"  # the label of a link that is given to a component, which may do anything with it

_DROPPED_FROM_A_SLUG = re.compile("[\u0300-\u036f\x00-\x1f]")
_SEPARATORS = re.compile(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'\u201c\u201d\u2018\u2019<>,.?/]+""")
_CONTAINER_LINE = re.compile(r"^[ \t]*+:::[^\[<>\n]*+$", re.MULTILINE)
_CLOSING_ATTRIBUTES = re.compile(r"(?<![{\\])\{(?P<attributes>[^{}]++)\}%?[ \t#]*+$")  # some sites write `%{#id}%`
_ID_ATTRIBUTE = re.compile(r"""(?:^|\s)(?:#|id=["']?)(?P<id>[^\s"']+)""")
_ATTRIBUTES_WITH_AN_ID = re.compile(r"\{(?P<attributes>[^{}#\n]{0,200}+#[^{}\n]{1,200}+)\}")
_EMOJI = re.compile(r"(?<![\w:]):(?:[a-z][a-z0-9_+-]{0,40}|[+-]1|100):(?![\w:])")
_ENTITY = re.compile(r"&#?\w{2,30};")
_INCLUDE = re.compile(
    r"(?<!`)<!--\s*+@include:\s*+(?P<target>[^#{\n>]{1,500}?)"
    r"(?P<part>(?:#[^\s{>]{1,200}?)?(?:\{\d*+,\d*+\})?)\s*+-->"
)
_SNIPPET = re.compile(
    r"^[ \t>]*+(?P<form><<<) *+(?P<target>[^\s<#{](?:[^\s#{\[]|\[[^\s\]]++\](?=\S)| (?=[\w.]))*+)(?P<part>#[\w.-]+)?",
    re.MULTILINE,
)
_HTML_WITH_AN_ADDRESS = re.compile(r"<(?:a|area|audio|embed|iframe|img|link|object|script|source|track|video)\b")


@dataclass(frozen=True)
class VitePressDialect(Dialect):
    """Markdown as markdown-it reads it, with the plugins that VitePress always has."""

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        if ":::" not in text:
            return text
        return blanked(_CONTAINER_LINE, text)  # it ends a paragraph, as an empty line does

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        headings = [_without_markers(heading, lines[heading.line - 1]) for heading in scan.headings]
        ids = list(page.ids)
        for match, _ in scan.in_prose(_ATTRIBUTES_WITH_AN_ID):
            ids += _ID_ATTRIBUTE.findall(match["attributes"])
        page = page._replace(
            ids=ids,
            links=_links(scan),
            includes=list(_includes(scan)),
            dynamic="<!-- @content -->" in scan.original,
        )
        return page, headings

    def slug(self, text: str) -> str:
        plain = _DROPPED_FROM_A_SLUG.sub("", unicodedata.normalize("NFKD", text))
        slug = _SEPARATORS.sub("-", plain).strip("-").lower()
        return re.sub(r"^(?=[0-9])", "_", slug)

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        """Return the anchor of each heading. An explicit id counts as taken too."""
        repeats: dict[str, int] = {}
        slugs = []
        for heading in headings:
            wanted = heading.explicit_id or self.slug(heading.sluggable or heading.text)
            slugs.append(take_slug(wanted, repeats))
        return slugs


def _without_markers(heading: Heading, line: str) -> Heading:
    """Return a heading without its attributes, and with the text of its slug. Its line tells what is only code."""
    text = heading.text
    explicit_id = ""
    attributes = _CLOSING_ATTRIBUTES.search(line)
    if attributes and "{" in text:
        text = text[: text.rindex("{")].removesuffix("%").rstrip()
        ids = _ID_ATTRIBUTE.findall(attributes["attributes"])
        explicit_id = ids[-1] if ids else ""
    prose = "".join(line.split("`")[::2])
    sluggable = text
    for emoji in dict.fromkeys(_EMOJI.findall(prose)):
        sluggable = sluggable.replace(emoji, "")
    for entity in dict.fromkeys(_ENTITY.findall(prose)):  # VitePress does not decode it
        sluggable = sluggable.replace(unescape(entity), entity)
    return heading._replace(text=text, explicit_id=explicit_id, sluggable=None if sluggable == text else sluggable)


def _includes(scan: "Scan") -> Iterator[Include]:
    for include in includes_in(scan, _INCLUDE):
        yield include._replace(form=IN_AN_EXAMPLE) if include.in_code else include
    for snippet in includes_in(scan, _SNIPPET):
        if not snippet.in_code:
            yield snippet._replace(in_code=True)


def _links(scan: "Scan") -> list[Link]:
    """Return the links, with those of components and of SVG told apart from those of HTML."""
    properties: set[str] = set()
    drawings: set[str] = set()
    for tag in scan.tags:
        values = [attribute.written for attribute in tag.attributes.values()]
        if tag.name in ("use", "image"):  # of SVG; Vite bundles what they name
            drawings.update(values)
        elif values and not _HTML_WITH_AN_ADDRESS.match(scan.source_of(tag)):
            properties.update(values)
    links = []
    for link in scan.links:
        if link.kind == "href" and link.written in drawings:
            link = link._replace(kind="src")
        elif link.kind in ("href", "src") and link.written in properties:
            link = link._replace(label=PROPERTY)
        links.append(link)
    return links
