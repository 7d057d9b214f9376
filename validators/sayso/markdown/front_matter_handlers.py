"""Strict python-frontmatter handlers for YAML, TOML and JSON, which keep line numbers."""

import json
import re
from typing import Any

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler

from sayso.base import toml_depth
from sayso.base.errors import ParseError
from sayso.markdown import inert_yaml

MAX_BYTES = 256_000

_ANY_DATA = re.compile("")
# Few documents need these, so they are compiled on first use.
_TOML_KEY = r"""^[ \t]*\[*["']?(?P<key>[\w-]+)["']?[ \t]*[=.\]]"""
_TOML_ERROR_PLACE = r" \(at (?:line (?P<line>\d+).*|end of document)\)"
_JSON_KEY = r'"(?P<key>[^"\n]+)"[ \t]*:'

_KeysAndLines = tuple[dict[str, Any], dict[str, int]]


class Handler(BaseHandler):
    """Finds and parses front matter in one syntax."""

    SYNTAX: str
    OPENING: re.Pattern[str]
    FM_BOUNDARY: re.Pattern[str]  # the closing fence
    DATA_START = _ANY_DATA  # how data starts, as opposed to prose under a horizontal rule

    def detect(self, text: str) -> bool:
        return bool(self.OPENING.match(text))

    def find_end(self, text: str, start: int) -> tuple[int, int] | None:
        """Return where the data ends and where the body starts, or None if the front matter is never closed."""
        closing = self.FM_BOUNDARY.search(text, start)
        return closing.span() if closing else None

    def parse(self, data: str, first_line: int) -> _KeysAndLines:
        raise NotImplementedError


class _YamlHandler(Handler):
    SYNTAX = "YAML"
    END_DELIMITER = "---"
    OPENING = re.compile(r"(?:[ \t]*\n)*+---(?:yaml)?[ \t]*\n")
    FM_BOUNDARY = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
    DATA_START = re.compile(
        r"""(?:#.*\n)*+[ \t]*["']?[\w$.-]+["']?[ \t]*:(?!//)"""  # a key, perhaps after comments
        r"|\s*[a-z][\w-]*:\s"  # or a key in lower case after blank lines
    )

    def parse(self, data: str, first_line: int) -> _KeysAndLines:
        value, lines = inert_yaml.load(data, first_line=first_line)
        if value is not None and not isinstance(value, dict):
            raise ParseError("it is not a set of keys", first_line, "Write `key: value`, with a space after the colon.")
        return value or {}, lines


class _TomlHandler(Handler):
    SYNTAX = "TOML"
    END_DELIMITER = "+++"
    # Hugo takes a first key on the opening line too.
    OPENING = re.compile(r"(?:[ \t]*\n)*+(?:(?:\+\+\+|---toml)[ \t]*\n|\+\+\+[ \t]++(?=\w++[ \t]*+=))")
    FM_BOUNDARY = re.compile(r"^(?:\+\+\+|---)[ \t]*(?:\n|\Z)", re.MULTILINE)

    def parse(self, data: str, first_line: int) -> _KeysAndLines:
        import tomllib

        deep_line = toml_depth.line_of_deep_key(data)
        if deep_line:
            raise ParseError(f"nested over {toml_depth.MAX_LEVELS} deep", first_line + deep_line - 1, "Flatten it.")
        try:
            table = tomllib.loads(data)
        except tomllib.TOMLDecodeError as error:
            raise _toml_error(str(error), data, first_line) from error
        with_dates_as_text = json.loads(json.dumps(table, default=lambda date: date.isoformat()))
        return with_dates_as_text, key_lines(data, first_line, _TOML_KEY)


class _JsonHandler(Handler):
    """What both forms of JSON front matter share."""

    SYNTAX = "JSON"

    def parse(self, data: str, first_line: int) -> _KeysAndLines:
        def refuse_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            table = {}
            for key, value in pairs:
                if key in table:
                    offset = max(data.rfind(f'"{key}"'), 0)
                    line = first_line + data.count("\n", 0, offset)
                    raise ParseError(f"the key `{key}` is set twice", line, "Keep one of the two.")
                table[key] = value
            return table

        braced = data if data.lstrip().startswith("{") else "{" + data + "}"
        try:
            meta = json.loads(braced, object_pairs_hook=refuse_duplicates)
        except json.JSONDecodeError as error:
            raise ParseError(error.msg.lower(), first_line + error.lineno - 1, "Correct the JSON.") from error
        return meta, key_lines(data, first_line, _JSON_KEY)


class _BareJsonHandler(_JsonHandler):
    """Hugo's form: an object at the very top, with no fence around it."""

    END_DELIMITER = "}"
    OPENING = re.compile(r'(?=\{\s*"[^"\n]*"[ \t]*:)')
    FM_BOUNDARY = re.compile(r"^\}[ \t]*(?:\n|\Z)|\A\{.*\}[ \t]*(?:\n|\Z)", re.MULTILINE)

    def find_end(self, text: str, start: int) -> tuple[int, int] | None:
        try:
            _, end = json.JSONDecoder().raw_decode(text[: MAX_BYTES + 1])
        except (ValueError, RecursionError):
            closing = self.FM_BOUNDARY.search(text)
            return (closing.end(), closing.end()) if closing else None
        newline = text.find("\n", end)
        body = len(text) if newline == -1 else newline + 1
        return end, body


class _FencedJsonHandler(_JsonHandler):
    END_DELIMITER = ";;;"
    OPENING = re.compile(r"(?:;;;|---json)[ \t]*\n")
    FM_BOUNDARY = re.compile(r"^(?:;;;|---)[ \t]*(?:\n|\Z)", re.MULTILINE)


_HANDLERS = (_YamlHandler(), _TomlHandler(), _BareJsonHandler(), _FencedJsonHandler())


def handler_for(text: str) -> Handler | None:
    """Return the handler for the syntax in which a document opens, if it opens as front matter does."""
    handler = detect_format(text, _HANDLERS)
    return handler if isinstance(handler, Handler) else None


def _toml_error(message: str, data: str, first_line: int) -> ParseError:
    """Move the place at the end of tomllib's message into a line number."""
    line = data.count("\n")
    place = re.search(_TOML_ERROR_PLACE, message)
    if place:
        message = message[: place.start()]
        if place["line"]:
            line = int(place["line"])
    return ParseError(message[0].lower() + message[1:], first_line + line - 1, "Correct the TOML.")


def key_lines(data: str, first_line: int, key_pattern: str) -> dict[str, int]:
    """Return the first line on which the pattern finds each key."""
    lines: dict[str, int] = {}
    for number, line in enumerate(data.split("\n"), first_line):
        for match in re.finditer(key_pattern, line):
            lines.setdefault(match["key"], number)
    return lines
