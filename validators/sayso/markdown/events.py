"""One pass over pyromark's events, which collects links, headings, HTML and code blocks by their byte offsets.

This is most of a cold run. So the records here are built without keywords, which would double their cost.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

from sayso.markdown import raw_html
from sayso.markdown.page import LinkKind

# Stands in for a space inside a target, where a renderer allows one and CommonMark does not.
SPACE_STAND_IN = "\ue000"

GITHUB_OPTIONS = (
    Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
)

# A scheme or `//`. `file.py:12` names a line, and has no scheme.
_EXTERNAL_TARGET = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:(?!\d+$)|//|[a-z][a-z-]+:")
# A target between angle brackets or a bare one, perhaps on the next line.
_DESTINATION = re.compile(rb"[ \t]*+(?:\n[ \t>]*+)?(?:<([^>\n]*)>|(\S*))")
_DEFINITION_LABEL = re.compile(rb"\[(?:[^\]\\]|\\.)*+\]:", re.DOTALL)
_HEADING_LEVELS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
# What stands before the last brackets of `a[i][j]` or `table[key](argument)`.
_END_OF_SUBSCRIPTED_NAME = re.compile(rb"[A-Za-z0-9\]]")
_SIGN_OF_A_PATH = re.compile(r"[/#]|\.[a-z]")
_PATTERN_OR_CITATIONS = re.compile(
    rb"\[(?:\d+\]\[\d+"  # [1][2]
    rb"|\^.*|(?:\w-\w)+.*"  # [^a][b], [0-9][b]
    rb"|.*\]\[(?:\^.*|(?:\w-\w)+\S{0,3}))\]",  # [a][^b], [a][0-9]
    re.DOTALL,
)

Events = Iterator[tuple[Any, Any]]  # each with its span
ByteSpan = tuple[int, int]


class RawLink(NamedTuple):
    """A `Link` whose places are still byte offsets."""

    kind: LinkKind
    target: str
    offset: int
    target_offset: int
    written: str
    label: str = ""


class RawHeading(NamedTuple):
    """A `Heading` whose place is still a byte offset."""

    level: int
    offset: int
    text: str


class Elements:
    """What the parser finds in a text. The offsets are into `data`."""

    def __init__(self, text: str, *, math: bool, wikilinks: bool, may_define_links: bool) -> None:
        self.data = text.encode()
        self.links: list[RawLink] = []
        self.external = 0  # links to other hosts are only counted
        self.labels: list[str] = []
        self.footnotes: list[str] = []
        self.headings: list[RawHeading] = []
        self.code_blocks: list[ByteSpan] = []
        self.last_code_block_is_fenced = False
        self.html_blocks: list[ByteSpan] = []
        self.html_headings: list[RawHeading] = []
        self.tags: list[raw_html.Tag] = []
        self.ids: list[str] = []
        self._kinds_by_used_label: dict[str, LinkKind] = {}

        options = _options(math, wikilinks)
        events = pyromark.events_with_range(
            text, options=options, merge_text=True, broken_link_callback=self._add_undefined
        )
        self._walk(events)
        if may_define_links:
            self._add_definitions(text, options)
        if self.tags:
            self._add_html_headings()

    def _walk(self, events: Events) -> None:
        # Most events are text, and they leave this loop after two cheap tests.
        for event, span in events:
            if "Start" in event:
                element = event["Start"]
                if type(element) is dict:
                    self._add_element(element, span["start"], span["end"], events)
                elif element == "HtmlBlock":
                    self.html_blocks.append((span["start"], span["end"]))
                    self._add_html(span["start"], span["end"])
            elif "InlineHtml" in event:
                self._add_html(span["start"], span["end"])

    def _add_element(self, element: dict[str, Any], start: int, end: int, events: Events) -> None:
        if "Link" in element:
            self._add_link("link", element["Link"], start, end)
        elif "CodeBlock" in element:
            self.code_blocks.append((start, end))
            self.last_code_block_is_fenced = element["CodeBlock"] != "Indented"
        elif "Heading" in element:
            level = int(element["Heading"]["level"].removeprefix("H"))
            self.headings.append(RawHeading(level, start, self._read_heading_text(events)))
        elif "Image" in element:
            self._add_link("image", element["Image"], start, end)
            _skip_image_description(events)
        elif "FootnoteDefinition" in element:
            self.footnotes.append(element["FootnoteDefinition"])

    def _read_heading_text(self, events: Events) -> str:
        """Consume the events up to the end of a heading, and return its text without markup."""
        parts = []
        for event, span in events:
            if type(event) is str:  # a line break
                parts.append("\n")
                continue
            [(kind, content)] = event.items()
            if kind in ("Text", "Code"):
                parts.append(content)
            elif kind == "End" and "Heading" in content:
                break
            elif kind == "Start" and type(content) is dict:
                self._add_element(content, span["start"], span["end"], events)
            elif kind == "InlineHtml":
                self._add_html(span["start"], span["end"])
            elif kind.endswith("Math"):
                parts.append(f"${content}$")
        return "".join(parts).replace(SPACE_STAND_IN, " ")

    def _add_link(self, kind: LinkKind, link: dict[str, Any], start: int, end: int) -> None:
        link_type = link["link_type"]
        target = link["dest_url"]
        if type(link_type) is dict:  # only a wikilink's type has fields
            target = target.removesuffix("\\")  # in a table the bar is escaped: [[note\|text]]
            target_offset = self.data.index(b"[[", start) + len(b"[[")
            self.links.append(RawLink("wiki", target, start, target_offset, target))
        elif link_type in ("Reference", "Collapsed", "Shortcut"):
            self._kinds_by_used_label.setdefault(_normal_label(link["id"]), kind)
        elif link_type != "Inline" or _EXTERNAL_TARGET.match(target):
            self.external += 1
        else:
            if kind == "link" and self._follows_a_name(start) and not _SIGN_OF_A_PATH.search(target):
                kind = "subscript"
            # The last `](` opens the target, unless the title or the target itself holds one.
            opening = end
            for _ in range(1 + (link["title"] + target).count("](")):
                opening = max(self.data.rfind(b"](", start, opening), start)
            self._add_link_to(kind, target, start, within=(opening + len(b"]("), end - len(b")")))

    def _add_link_to(self, kind: LinkKind, target: str, start: int, within: ByteSpan, label: str = "") -> None:
        """Add the link that begins at `start`, and whose target is the first thing written `within` a span."""
        destination = _DESTINATION.match(self.data, *within)
        assert destination and destination.lastindex  # the pattern matches the empty text too
        group = destination.lastindex
        written = destination[group].decode(errors="replace").replace(SPACE_STAND_IN, " ")
        target = target.replace(SPACE_STAND_IN, " ")
        self.links.append(RawLink(kind, target, start, destination.start(group), written, label))

    def _add_definitions(self, text: str, options: Options) -> None:
        for name, definition in pyromark.reference_definitions(text, options=options).items():
            label = _normal_label(name)
            self.labels.append(label)
            target = definition["dest"]
            if _EXTERNAL_TARGET.match(target):
                if label in self._kinds_by_used_label:
                    self.external += 1
                continue
            span = definition["span"]
            written_label = _DEFINITION_LABEL.search(self.data, span["start"], span["end"])
            if written_label:
                kind = self._kinds_by_used_label.get(label, "unused")
                within = (written_label.end(), span["end"])
                self._add_link_to(kind, target, written_label.start(), within, label)

    def _add_undefined(self, reference: Any) -> None:
        """Add a `[text][label]` that has no definition, unless it looks like something other than a link."""
        if reference["link_type"] == "Shortcut":
            return
        start = reference["span"]["start"]
        end = reference["span"]["end"]
        if self._follows_a_name(start) or _PATTERN_OR_CITATIONS.fullmatch(self.data, start, end):
            return
        label = reference["reference"]
        self.links.append(RawLink("undefined", label, start, start, "", _normal_label(label)))

    def _follows_a_name(self, offset: int) -> bool:
        return offset > 0 and _END_OF_SUBSCRIPTED_NAME.match(self.data, offset - 1) is not None

    def _add_html(self, start: int, end: int) -> None:
        for tag in raw_html.tags(self.data, start, end):
            self.tags.append(tag)
            if not tag.attributes:
                continue
            for name in ("id", "name"):
                if name in tag.attributes:
                    self.ids.append(tag.attributes[name].value)
            for kind, address in raw_html.addresses(tag):
                target = address.value.strip()
                if _EXTERNAL_TARGET.match(target):
                    self.external += 1
                else:
                    self.links.append(RawLink(kind, target, address.offset, address.offset, address.written))

    def _add_html_headings(self) -> None:
        opening = None
        for tag in self.tags:
            if tag.name not in _HEADING_LEVELS:
                continue
            if not tag.closing:
                opening = tag
            elif opening:
                text = raw_html.text_of(self.data[opening.end : tag.start])
                self.html_headings.append(RawHeading(_HEADING_LEVELS[opening.name], opening.start, text))
                opening = None


def _skip_image_description(events: Events) -> None:
    """An image's description becomes plain text, whatever links it seems to hold."""
    depth = 1
    for event, _ in events:
        if "Start" in event:
            depth += 1
        elif "End" in event:
            depth -= 1
            if depth == 0:
                return


@cache
def _options(math: bool, wikilinks: bool) -> Options:
    options = GITHUB_OPTIONS
    if math:
        options |= Options.ENABLE_MATH
    if wikilinks:
        options |= Options.ENABLE_WIKILINKS
    return options


def _normal_label(label: str) -> str:
    return " ".join(label.casefold().split())
