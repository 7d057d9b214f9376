"""Mintlify's MDX: its headings, the anchors and links of its components, and its snippets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Include, Link, LinkKind, Page
from sayso.renderers import mdx
from sayso.renderers.mintlify import slugs
from sayso.renderers.patterns import blanked, includes_in, link_at
from sayso.renderers.targets import is_external

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_DEEPEST_LEVEL_WITH_AN_ID = 4
_HEADING_ID = re.compile(r"\{ ?#(?P<id>[^\s{}]+) ?\}\s*$")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_CODE_SPAN_OR_COMMENT = re.compile(r"`(?<!\{`)[^`\n]++`|\{/\*(?s:.*?)(?:\*/\}|\Z)")
_EXPRESSION = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
# CommonMark knows no tag whose attribute is an expression with spaces.
_TAG = re.compile(rf"""<(?P<name>[A-Za-z][\w.]*+)(?:[^<>"'{{]++|"[^"]*+"|'[^']*+'|{_EXPRESSION}){{0,200}}+>""")
_ATTRIBUTE = re.compile(rf"""\s(?P<name>[\w-]++)=(?:(?P<quote>["'])(?P<target>.*?)(?P=quote)|{_EXPRESSION})""", re.S)
_KINDS_BY_ATTRIBUTE: dict[str, LinkKind] = {"href": "href", "src": "src", "img": "src"}
_IMPORT = re.compile(mdx.IMPORT_UP_TO_ITS_PATH + r"""(?P<target>[./][^'"\n]+\.(?:mdx?|jsx?|tsx))['"]""", re.MULTILINE)
_SNIPPET_TAG = re.compile(r"""(?<!`)<(?P<form>Snippet)\s+file=["'](?P<target>[^"'\n]+)""")
_FIELDS = ("ParamField", "Param", "ResponseField")
_DROP_THEIR_ID = frozenset(
    {"Note", "Info", "Tip", "Warning", "Check", "Danger", "Callout", "Card", "CardGroup", "Columns", "Frame"}
    | {"AccordionGroup", "CodeGroup", "Expandable", "Steps", "Tabs"}
)


@dataclass(frozen=True)
class MintlifyDialect(Dialect):
    """MDX as Mintlify reads it, in `.md` files too."""

    def prepare(self, text: str) -> str:
        return mdx.as_commonmark(super().prepare(text))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        headings = sorted([*scan.headings, *scan.html_headings], key=lambda heading: heading.line)
        headings = [
            heading._replace(sluggable=_as_shown(heading.text, lines[heading.line - 1]))
            for heading in with_explicit_ids(headings, _HEADING_ID)
            if heading.explicit_id or heading.level <= _DEEPEST_LEVEL_WITH_AN_ID
        ]
        ids = [f"user-content-fn-{name}" for name in scan.footnotes]
        links = {(link.target_line, link.target_column): link for link in page.links}
        for name, attributes in _tags(scan):
            ids += _ids_of(name, {key: unescape(link.target) for key, link in attributes.items()})
            for key, link in attributes.items():
                if key in _KINDS_BY_ATTRIBUTE and not is_external(link.target):
                    links.setdefault((link.line, link.column), link._replace(kind=_KINDS_BY_ATTRIBUTE[key]))
        page = page._replace(
            ids=ids,
            links=sorted(links.values(), key=lambda link: (link.line, link.column)),
            includes=list(_includes(scan)),
        )
        return page, headings

    def slug(self, text: str) -> str:
        return slugs.heading_slug(text)

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        """Return the anchor of each heading. Repeats count from `-2`."""
        counts: Counter[str] = Counter()
        anchors = []
        for heading in headings:
            slug = slugs.cleaned(heading.explicit_id) or self.slug(heading.sluggable or heading.text)
            counts[slug] += 1
            anchors.append(slug if counts[slug] == 1 else f"{slug}-{counts[slug]}")
        return anchors


def _as_shown(text: str, line: str) -> str:
    """Return a heading's text without tags and with the site's typography. Its line tells what is code."""
    shown = ""
    for code in _CODE_SPAN.findall(line):
        prose, found, text = text.partition(code)
        shown += slugs.with_typography(_TAG.sub("", prose)) + found
    return shown + slugs.with_typography(_TAG.sub("", text))


def _tags(scan: "Scan") -> Iterator[tuple[str, dict[str, Link]]]:
    """Yield the name of each opening tag, and the attributes that are plain text, each with its place."""
    numbered_lines = enumerate(scan.original.split("\n"), start=1)
    original = "\n".join("" if scan.in_code(number) else line for number, line in numbered_lines)
    text = blanked(_CODE_SPAN_OR_COMMENT, original, filler="`")
    line = 1
    counted_to = 0
    for tag in _TAG.finditer(text):
        attributes = {}
        for attribute in _ATTRIBUTE.finditer(original, tag.start(), tag.end()):
            line += text.count("\n", counted_to, attribute.start())
            counted_to = attribute.start()
            if attribute["target"]:
                attributes[attribute["name"]] = link_at(attribute, line, "href")
        yield tag["name"], attributes


def _ids_of(name: str, attributes: dict[str, str]) -> list[str]:
    """Return the id that an element or a component has on the page, if any."""
    title = attributes.get("title", "").replace("`", "")
    if name in _DROP_THEIR_ID:
        return []
    if "id" in attributes:
        return [attributes["id"]]
    if name in _FIELDS:
        keys = [key for key in ("query", "path", "body", "header", "name") if key in attributes]
        return [slugs.parameter_slug(attributes[key]) for key in keys[:1]]
    if name in ("Accordion", "View"):
        return [slugs.title_slug(title)]
    if name in ("Tab", "Step", "Update"):
        return [slugs.heading_slug(attributes.get("label", title))]
    if name == "a" and "name" in attributes:
        return [attributes["name"]]
    return []


def _includes(scan: "Scan") -> Iterator[Include]:
    for include in (*includes_in(scan, _IMPORT), *includes_in(scan, _SNIPPET_TAG)):
        if not include.in_code:
            yield include._replace(in_code=not include.target.endswith((".md", ".mdx")))
