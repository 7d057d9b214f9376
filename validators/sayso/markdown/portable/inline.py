"""The source of a leaf block, with the few changes that make Python-Markdown read its spans as GitHub does."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from sayso.markdown.portable.blocks import Block, Span
from sayso.markdown.portable.elements import Elements

_ESCAPE_OR_TAG = re.compile(rb"\\[!-/:-@\[-`{-~]|<(?=[A-Za-z/?!])")
_ESCAPES_OF_PYTHON_MARKDOWN = b"\\`*_{}[]()>#+-.!|"
_BARE_URL = re.compile(rb"(?<![^\s(*_~|])https?://\w[^\s<>\\|]*+")
_AFTER_A_URL = b"?!.,:;*_~'\""
_REFERENCES = ("Reference", "Collapsed", "Shortcut")
_LABEL_AT_END = re.compile(rb"\[(?:[^\[\]\\]|\\.)*+\]\Z", re.DOTALL)
_SYNTAX_IN_A_TARGET = re.compile(r"""[\s<>()|"'`\\]""")
_TASK_BOX = re.compile(r"\[[ xX]\] +")
_LINK_TAG = re.compile(r"<(?P<closing>/?)(?:a|code)[\s>]", re.IGNORECASE)


class Change(NamedTuple):
    """What takes the place of the source between two byte offsets."""

    start: int
    end: int
    new: bytes


def changed(data: bytes, start: int, end: int, changes: Iterable[Change]) -> str:
    """Return the source between two offsets with the changes made. Of two that overlap, the first wins."""
    parts: list[bytes] = []
    position = start
    for change in sorted(changes):
        if change.start >= position:
            parts += (data[position : change.start], change.new)
            position = change.end
    parts.append(data[position:end])
    return b"".join(parts).decode()


def start_of(data: bytes, start: int) -> int:
    """Return where a span really starts, since the parser leaves out the backslash of an opening escape."""
    return start - 1 if data.endswith(b"\\", 0, start) else start


def inline_changes(data: bytes, block: Block, elements: Elements) -> Iterator[Change]:
    """Yield the changes that the spans of a leaf need."""
    open_links = 0
    previous = None  # the last span that is no line break
    for span in block.spans:
        match span.kind:
            case "Text":
                yield from _text_changes(data, span)
                if not open_links and "://" in span.value:
                    yield from _bare_urls(data, span)
            case "Link" | "Image":
                open_links += 1
                if span.value["link_type"] in _REFERENCES and not _is_label_of_text_before(previous, span):
                    yield _as_inline_link(data, span)
            case "/Link" | "/Image":
                open_links -= 1
            case "InlineHtml" if elements.is_text(span.start, span.end):
                if block.kind != "Heading":  # whose anchor would change
                    yield Change(start=span.start, end=span.start + 1, new=b"&lt;")
            case "InlineHtml":
                tag = _LINK_TAG.match(span.value)
                if tag:
                    open_links += -1 if tag["closing"] else 1
            case "HardBreak" if data.startswith(b"\\", span.start):
                yield Change(start=span.start, end=span.start + 1, new=b"  ")
            case "Code" if block.kind == "Table" and "|" in span.value:
                yield Change(start=span.start, end=span.end, new=data[span.start : span.end].replace(b"\\|", b"|"))
        if span.kind != "SoftBreak":
            previous = span


def _is_label_of_text_before(previous: Span | None, link: Span) -> bool:
    """Return whether a link is the second half of `[text] [label]`, which Python-Markdown takes for one link."""
    if link.value["link_type"] != "Shortcut" or previous is None or previous.kind != "Text":
        return False
    return bool(previous.value.rstrip().endswith("]") and not _TASK_BOX.fullmatch(previous.value))


def _as_inline_link(data: bytes, span: Span) -> Change:
    """Put a link's target in place of its label, since Python-Markdown finds no label that has code or an escape."""
    start = span.end
    end = span.end
    if span.value["link_type"] == "Collapsed" and data.startswith(b"[]", end):
        end += len("[]")
    elif span.value["link_type"] != "Shortcut":
        label = _LABEL_AT_END.search(data, span.start, span.end)
        start = label.start() if label else start
    target = _SYNTAX_IN_A_TARGET.sub(lambda match: quote(match[0]), span.value["dest_url"])
    if span.value["title"]:
        title = escape(" ".join(span.value["title"].split())).replace("|", "&#124;")
        target += f' "{title}"'
    return Change(start=start, end=end, new=f"({target})".encode())


def _text_changes(data: bytes, span: Span) -> Iterator[Change]:
    """Write as an entity each character that Python-Markdown cannot escape, or would take for the start of a tag."""
    for match in _ESCAPE_OR_TAG.finditer(data, start_of(data, span.start), span.end):
        character = match[0][-1:]
        if character == b"<":
            yield Change(start=match.start(), end=match.end(), new=b"&lt;")
        elif character not in _ESCAPES_OF_PYTHON_MARKDOWN:
            yield Change(start=match.start(), end=match.end(), new=b"&#%d;" % ord(character))


def _bare_urls(data: bytes, span: Span) -> Iterator[Change]:
    """Make a link of each URL in the text. The punctuation after it belongs to the sentence."""
    for match in _BARE_URL.finditer(data, span.start, span.end):
        url = match[0].rstrip(_AFTER_A_URL)
        for opening, closing in ((b"(", b")"), (b"[", b"]")):
            for _ in range(url.count(closing) - url.count(opening)):
                url = url.removesuffix(closing).rstrip(_AFTER_A_URL)
        if b"{{" not in url:  # a plugin may expand that to anything
            yield Change(start=match.start(), end=match.start() + len(url), new=b"<%s>" % url)
