"""The bulk scan: one pass of pyromark over a body, for its links, headings, HTML and code blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

import pyromark
from pyromark import Options

from sayso.markdown import raw_html
from sayso.markdown.page import Heading, Link, LinkKind
from sayso.markdown.thinning import thinned

# Stands in for a space inside a target, where a renderer allows one and CommonMark does not.
SPACE = "\ue000"
EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:(?!\d+$)|//")

_COMMON = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
_DESTINATION = re.compile(rb"[ \t]*+(?:\n[ \t>]*+)?(?:<([^>\n]*)>|(\S*))")
_LABEL = re.compile(rb"\[(?:[^\]\\]|\\.)*+\]:", re.DOTALL)
_ANYTHING = re.compile(rb"\S")
_FENCE = re.compile(rb"`{3,}|~{3,}")
_HEADING_TAG = re.compile(r"h[1-6]")
# `a[i][j]`, `[0-9][a-z]` and `[1][2]` are a subscript, a pattern and two citations.
_SUBSCRIPTED = re.compile(rb"[A-Za-z0-9\]]")
_PATHLIKE = re.compile(r"[/#]|\.[a-z]")
_PATTERN_OR_CITATION = re.compile(rb"\[(?:\d+\]\[\d+|\^.*|(?:\w-\w)+.*|.*\]\[(?:\^.*|(?:\w-\w)+\S{0,3}))\]", re.DOTALL)

Events = Iterator[tuple[Any, Any]]


class Scan:
    """What `prepared` holds. Lines and columns are those of `original`.

    A dialect that prepares a text keeps every line, and each character's distance from the end of its line.
    """

    def __init__(self, original: str, prepared: str, *, math: bool = True, wikilinks: bool = False) -> None:
        self.original, self.prepared = original, prepared
        self.external = 0
        self.ids: list[str] = []
        self.footnotes: list[str] = []
        self.labels: list[str] = []
        self.tags: list[raw_html.Tag] = []
        self._text, plain_headings = thinned(prepared)
        self._data = self._text.encode()
        self._options = _options(math, wikilinks)
        self._links: list[tuple[LinkKind, str, int, int, str, str]] = []
        self._headings: list[tuple[int, int, str]] = []
        self._html_headings: list[tuple[int, int, str]] = []
        self._code: list[tuple[int, int]] = []
        self._last_code_is_fenced = False
        self._html_blocks: list[tuple[int, int]] = []
        self._uses: dict[str, LinkKind] = {}

        self._walk(pyromark.events_with_range(self._text, options=self._options, broken_link_callback=self._undefined))
        if b"]:" in self._data:
            self._definitions()
        self._slug_html_headings()

        offsets = [offset for link in self._links for offset in link[2:4]]
        at = self._positions(offsets + [offset for _, offset, _ in self._headings + self._html_headings])
        self.links = [
            Link(kind, target, *at[start], *at[written_at], written, label)
            for kind, target, start, written_at, written, label in self._links
        ]
        self.headings = [Heading(level, at[offset][0], text) for level, offset, text in self._headings]
        if self._code or self._html_blocks:
            html = self._lines_of(self._html_blocks)
            plain_headings = [
                found for found in plain_headings if not (self.in_code(found.line) or _among(html, found.line))
            ]
        self.headings = sorted(self.headings + plain_headings, key=attrgetter("line"))
        self.html_headings = [Heading(level, at[offset][0], text) for level, offset, text in self._html_headings]

    def in_code(self, line: int) -> bool:
        """Whether the line belongs to a code block."""
        return _among(self._code_lines, line)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Each match in the original text, with its line."""
        line, position = 1, 0
        for match in pattern.finditer(self.original):
            line += self.original.count("\n", position, match.start())
            position = match.start()
            yield match, line

    def in_prose(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        return ((match, line) for match, line in self.matches(pattern) if not self.in_code(line))

    def located_tags(self) -> Iterator[tuple[raw_html.Tag, tuple[int, int], int]]:
        """Each tag and comment, with the line and column of its start and the line of its end."""
        at = self._positions([offset for tag in self.tags for offset in (tag.start, tag.end)])
        return ((tag, at[tag.start], at[tag.end][0]) for tag in self.tags)

    def source_of(self, tag: raw_html.Tag) -> str:
        return self._data[tag.start : tag.end].decode()

    def unclosed_fence(self) -> int | None:
        """The line of a fence that swallows the rest of the document."""
        if not self._last_code_is_fenced:
            return None
        start, end = self._code[-1]
        fence = _FENCE.match(self._data, start)
        if not fence or _ANYTHING.search(self._data, end):
            return None
        _, newline, last = self._data[start:end].rstrip().rpartition(b"\n")
        last = last.lstrip(b" \t>")
        closed = newline and last.startswith(fence[0]) and not last.strip(fence[0][:1])
        return None if closed else self._data.count(b"\n", 0, start) + 1

    def _walk(self, events: Events) -> None:
        # Most events are text, and this loop is most of a cold run: they leave it after two cheap tests.
        for event, span in events:
            if "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    self._open(tag, span["start"], span["end"], events)
                elif tag == "HtmlBlock":
                    self._html_blocks.append((span["start"], span["end"]))
                    self._html(span["start"], span["end"])
            elif "InlineHtml" in event:
                self._html(span["start"], span["end"])

    def _open(self, tag: dict[str, Any], start: int, end: int, events: Events) -> None:
        if "Link" in tag:
            self._link("link", tag["Link"], start, end)
        elif "CodeBlock" in tag:
            self._code.append((start, end))
            self._last_code_is_fenced = tag["CodeBlock"] != "Indented"
        elif "Heading" in tag:
            self._headings.append((int(tag["Heading"]["level"][1]), start, self._heading_text(events)))
        elif "Image" in tag:
            self._link("image", tag["Image"], start, end)
            self._skip_description(events)
        elif "FootnoteDefinition" in tag:
            self.footnotes.append(tag["FootnoteDefinition"])

    def _heading_text(self, events: Events) -> str:
        parts = []
        for event, span in events:
            if type(event) is str:
                parts.append("\n")
                continue
            ((kind, content),) = event.items()
            if kind in ("Text", "Code"):
                parts.append(content)
            elif kind == "End" and "Heading" in content:
                break
            elif kind == "Start" and type(content) is dict:
                self._open(content, span["start"], span["end"], events)
            elif kind == "InlineHtml":
                self._html(span["start"], span["end"])
            elif kind.endswith("Math"):
                parts.append(f"${content}$")
        return "".join(parts).replace(SPACE, " ")

    @staticmethod
    def _skip_description(events: Events) -> None:
        """An image's description becomes plain text, whatever links it seems to hold."""
        depth = 0
        for event, _ in events:
            depth += ("Start" in event) - ("End" in event)
            if depth < 0:
                return

    def _link(self, kind: LinkKind, link: dict[str, Any], start: int, end: int) -> None:
        form, target = link["link_type"], link["dest_url"]
        if type(form) is dict:
            target = target.removesuffix("\\")  # in a table the bar is escaped: [[note\|text]]
            self._links.append(("wiki", target, start, self._data.index(b"[[", start) + 2, target, ""))
        elif form in ("Reference", "Collapsed", "Shortcut"):
            self._uses.setdefault(normal_label(link["id"]), kind)
        elif form != "Inline" or EXTERNAL.match(target):
            self.external += 1
        else:
            if start and _SUBSCRIPTED.match(self._data, start - 1) and not _PATHLIKE.search(target):
                kind = "subscript" if kind == "link" else kind
            # The last `](` opens the target, unless the title or the target itself holds one.
            opening = end
            for _ in range(1 + (link["title"] + target).count("](")):
                opening = max(self._data.rfind(b"](", start, opening), start)
            self._destination(kind, target, start, opening + 2, end - 1)

    def _destination(self, kind: LinkKind, target: str, start: int, after: int, end: int, label: str = "") -> None:
        found = _DESTINATION.match(self._data, after, end)
        assert found and found.lastindex  # the pattern matches the empty text too
        written = found[found.lastindex].decode(errors="replace").replace(SPACE, " ")
        self._links.append((kind, target.replace(SPACE, " "), start, found.start(found.lastindex), written, label))

    def _definitions(self) -> None:
        for name, definition in pyromark.reference_definitions(self._text, options=self._options).items():
            label, target, span = normal_label(name), definition["dest"], definition["span"]
            self.labels.append(label)
            if EXTERNAL.match(target):
                self.external += label in self._uses
            elif head := _LABEL.search(self._data, span["start"], span["end"]):
                self._destination(self._uses.get(label, "unused"), target, head.start(), head.end(), span["end"], label)

    def _undefined(self, reference: Any) -> None:
        if reference["link_type"] == "Shortcut":
            return
        start, end = reference["span"]["start"], reference["span"]["end"]
        if start and _SUBSCRIPTED.match(self._data, start - 1):
            return
        if not _PATTERN_OR_CITATION.fullmatch(self._data, start, end):
            label = reference["reference"]
            self._links.append(("undefined", label, start, start, "", normal_label(label)))

    def _html(self, start: int, end: int) -> None:
        for tag in raw_html.tags(self._data, start, end):
            self.tags.append(tag)
            if not tag.attributes:
                continue
            self.ids += [tag.attributes[name].value for name in ("id", "name") if name in tag.attributes]
            for kind, address in raw_html.addresses(tag):
                if EXTERNAL.match(target := address.value.strip()):
                    self.external += 1
                else:
                    use: LinkKind = "href" if kind == "href" else "src"
                    self._links.append((use, target, address.offset, address.offset, address.written, ""))

    def _slug_html_headings(self) -> None:
        opened = None
        for tag in self.tags:
            if not _HEADING_TAG.fullmatch(tag.name):
                continue
            if opened and tag.closing:
                text = raw_html.text_of(self._data[opened.end : tag.start])
                self._html_headings.append((int(opened.name[1]), opened.start, text))
            opened = None if tag.closing else tag

    @cached_property
    def _code_lines(self) -> list[tuple[int, int]]:
        return self._lines_of(self._code)

    def _lines_of(self, blocks: list[tuple[int, int]]) -> list[tuple[int, int]]:
        spans, line, position = [], 1, 0
        for start, end in blocks:
            first = line + self._data.count(b"\n", position, start)
            line, position = first + self._data.count(b"\n", start, end - 1), end - 1
            spans.append((first, line))
        return spans

    def _positions(self, offsets: Iterable[int]) -> dict[int, tuple[int, int]]:
        """Line and column of each byte offset, in one pass, so that one enormous line costs no more than many."""
        data, positions = self._data, {}
        line, column, position = 1, 1, 0
        for offset in sorted(set(offsets)):
            if passed := data.count(b"\n", position, offset):
                line, column, position = line + passed, 1, data.rindex(b"\n", position, offset) + 1
            column += len(data[position:offset].decode(errors="ignore"))
            positions[offset], position = (line, column), offset
        if self.prepared is self.original or not positions:
            return positions
        before, after = self.original.split("\n"), self.prepared.split("\n")
        return {
            offset: (line, max(1, column + len(before[line - 1]) - len(after[line - 1])))
            for offset, (line, column) in positions.items()
        }


def _among(spans: list[tuple[int, int]], line: int) -> bool:
    index = bisect_left(spans, (line + 1, 0))
    return bool(index) and line <= spans[index - 1][1]


@cache
def _options(math: bool, wikilinks: bool) -> Options:
    return _COMMON | (Options.ENABLE_MATH if math else 0) | (Options.ENABLE_WIKILINKS if wikilinks else 0)


def normal_label(label: str) -> str:
    return " ".join(label.casefold().split())


def prose_and_code_spans(text: str) -> Iterator[tuple[bool, str, int]]:
    """Each run of text (False) and code span (True) outside code blocks and links, with its line."""
    data, line, position, hidden = text.encode(), 1, 0, 0
    events: Events = pyromark.events_with_range(text, options=_COMMON, merge_text=True)
    for event, span in events:
        match event:
            case {"Start": {"CodeBlock": _} | {"Link": _}}:
                hidden += 1
            case {"End": "CodeBlock" | "Link"}:
                hidden -= 1
            case {"Text": content} | {"Code": content} if not hidden:
                line, position = line + data.count(b"\n", position, span["start"]), span["start"]
                yield "Code" in event, content, line
