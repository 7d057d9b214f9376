"""Front matter in YAML, TOML or JSON, with the line of each key."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso.base.errors import ParseError
from sayso.markdown import flat_yaml

if TYPE_CHECKING:
    from sayso.markdown.front_matter_handlers import Handler

_ANY_OPENING = re.compile(r"\s*+(?:---|\+\+\+|;;;|\{)")
_FENCE = "---\n"
_TEMPLATE_EXPRESSION = re.compile(r"\{\{|\{%|<%")
_KEY_AND_REST = re.compile(r"^(?P<key>[\w-]+)[ \t]*:[ \t]*(?P<rest>.*)$", re.MULTILINE)


class FrontMatter(NamedTuple):
    """The front matter of a document. Where there is none, `meta` is empty and every offset is 0."""

    meta: dict[str, Any]
    lines: dict[str, int]  # of each key and item, by path: "owner", "topics/0"
    start: int = 0  # the offset in the document of the data
    end: int = 0  # of the closing fence
    body_start: int = 0  # of the body
    syntax: str = ""
    error: ParseError | None = None


def read(text: str, *, lenient: bool = False) -> FrontMatter:
    """Return the front matter of a document. A `lenient` reader, as some agents have, takes bad YAML line by line."""
    if not _ANY_OPENING.match(text):
        return _absent()
    return _read_flat(text) or _read_by_handler(text, lenient=lenient)


def _read_flat(text: str) -> FrontMatter | None:
    """Return the front matter if it is flat YAML between plain fences. That spares loading any parser."""
    if not text.startswith(_FENCE):
        return None
    start = len(_FENCE)
    end = text.find(f"\n{_FENCE}", start) + 1
    flat = flat_yaml.load(text[start:end], first_line=2)
    if not flat:
        return None
    body = end + len(_FENCE)
    return FrontMatter(meta=flat.value, lines=flat.lines, start=start, end=end, body_start=body, syntax="YAML")


def _read_by_handler(text: str, *, lenient: bool) -> FrontMatter:
    from sayso.markdown.front_matter_handlers import MAX_BYTES, handler_for, key_lines

    handler = handler_for(text)
    if not handler:
        return _absent()
    opening = handler.OPENING.match(text)
    assert opening  # the handler was chosen for it
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    is_meant_as_data = handler.DATA_START.match(text, start)

    ends = handler.find_end(text, start)
    if not ends:
        return _unclosed(handler, first_line) if is_meant_as_data else _absent()
    end, body = ends
    data = text[start:end]

    def unparsed(error: ParseError) -> FrontMatter:
        return FrontMatter(meta={}, lines={}, start=start, end=end, body_start=body, syntax=handler.SYNTAX, error=error)

    if len(data.encode()) > MAX_BYTES:
        too_large = ParseError("it is over the limit of 256 KB", first_line, "Move the data to a file of its own.")
        return unparsed(too_large) if is_meant_as_data else _absent()
    try:
        meta, lines = handler.parse(data, first_line)
    except (RecursionError, ValueError):
        return unparsed(ParseError("it is too deeply nested or too large", first_line, "Simplify it."))
    except ParseError as error:
        if not is_meant_as_data and _looks_like_prose(data):
            return _absent()
        if not lenient and not _TEMPLATE_EXPRESSION.search(data):
            return unparsed(error)
        meta = {key: rest.strip().strip("\"'") for key, rest in _KEY_AND_REST.findall(data)}
        lines = key_lines(data, first_line, _KEY_AND_REST.pattern)
    if not meta and data.startswith("\n") and data.strip():
        return _absent()  # headings between two rules, which YAML takes for comments
    return FrontMatter(meta=meta, lines=lines, start=start, end=end, body_start=body, syntax=handler.SYNTAX)


def _absent() -> FrontMatter:
    return FrontMatter({}, {})


def _unclosed(handler: "Handler", first_line: int) -> FrontMatter:
    opening_line = max(first_line - 1, 1)
    error = ParseError("it is never closed", opening_line, f"End it with a line `{handler.END_DELIMITER}`.")
    return FrontMatter(meta={}, lines={}, syntax=handler.SYNTAX, error=error)


def _looks_like_prose(data: str) -> bool:
    has_empty_line = data.startswith("\n") or "\n\n" in data
    return has_empty_line or not _KEY_AND_REST.search(data)
