"""Front matter in YAML, TOML or JSON, read by strict python-frontmatter handlers that keep line numbers."""

import json
import re
from typing import Any, NamedTuple

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler

from sayso.base.errors import ParseError
from sayso.markdown import inert_yaml

MAX_BYTES = 256_000

_TEMPLATE = re.compile(r"\{\{|\{%|<%")
_KEY_AND_REST = re.compile(r"^([\w-]+)[ \t]*:[ \t]*(.*)$", re.MULTILINE)

Parsed = tuple[dict[str, Any], dict[str, int]]


class FrontMatter(NamedTuple):
    meta: dict[str, Any]
    lines: dict[str, int]
    start: int = 0  # offsets in the document: of the data, of the closing fence, and of the body
    end: int = 0
    body: int = 0
    syntax: str = ""
    error: ParseError | None = None


class _Handler(BaseHandler):
    SYNTAX: str
    OPENING: re.Pattern[str]
    FM_BOUNDARY: re.Pattern[str]  # the closing fence
    KEY: re.Pattern[str]  # how data starts, as opposed to prose under a horizontal rule

    def detect(self, text: str) -> bool:
        return bool(self.OPENING.match(text))

    def bounds(self, text: str, start: int) -> tuple[int, int] | None:
        """Where the data ends and where the body starts."""
        closing = self.FM_BOUNDARY.search(text, start)
        return closing.span() if closing else None

    def parse(self, data: str, first_line: int) -> Parsed:
        raise NotImplementedError


class _Yaml(_Handler):
    SYNTAX, END_DELIMITER = "YAML", "---"
    OPENING = re.compile(r"(?:[ \t]*\n)*+---(?:yaml)?[ \t]*\n")
    FM_BOUNDARY = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
    KEY = re.compile(r"""(?:#.*\n)*+[ \t]*["']?[\w$.-]+["']?[ \t]*:(?!//)|\s*[a-z][\w-]*:\s""")

    def parse(self, data: str, first_line: int) -> Parsed:
        value, lines = inert_yaml.load(data, first_line=first_line)
        if value is not None and not isinstance(value, dict):
            raise ParseError("it is not a set of keys", first_line, "Write `key: value`, with a space after the colon.")
        return value or {}, lines


class _Toml(_Handler):
    SYNTAX, END_DELIMITER = "TOML", "+++"
    OPENING = re.compile(r"(?:[ \t]*\n)*+(?:\+\+\+|---toml)[ \t]*\n")
    FM_BOUNDARY = re.compile(r"^(?:\+\+\+|---)[ \t]*(?:\n|\Z)", re.MULTILINE)
    KEY = re.compile("")

    def parse(self, data: str, first_line: int) -> Parsed:
        import tomllib

        try:
            value = json.loads(json.dumps(tomllib.loads(data), default=lambda date: date.isoformat()))
        except tomllib.TOMLDecodeError as error:
            at = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
            line = int(at[1]) if at and at[1] else data.count("\n")
            problem = str(error)[: at.start() if at else None]
            raise ParseError(problem[0].lower() + problem[1:], first_line + line - 1, "Correct the TOML.") from error
        return value, _key_lines(data, first_line, r"""^[ \t]*\[*["']?([\w-]+)["']?[ \t]*[=.\]]""")


class _Json(_Handler):
    """Hugo's form: an object at the very top, with no fence around it."""

    SYNTAX, END_DELIMITER = "JSON", "}"
    OPENING = re.compile(r'(?=\{\s*"[^"\n]*"[ \t]*:)')
    FM_BOUNDARY = re.compile(r"^\}[ \t]*(?:\n|\Z)|\A\{.*\}[ \t]*(?:\n|\Z)", re.MULTILINE)
    KEY = re.compile("")

    def bounds(self, text: str, start: int) -> tuple[int, int] | None:
        try:
            end = json.JSONDecoder().raw_decode(text[: MAX_BYTES + 1])[1]
        except (ValueError, RecursionError):
            closing = self.FM_BOUNDARY.search(text)
            return (closing.end(), closing.end()) if closing else None
        return end, text.find("\n", end) + 1 or len(text)

    def parse(self, data: str, first_line: int) -> Parsed:
        def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            seen = set()
            for key, _ in pairs:
                if key in seen:
                    line = first_line + data.count("\n", 0, max(data.rfind(f'"{key}"'), 0))
                    raise ParseError(f"the key `{key}` is set twice", line, "Keep one of the two.")
                seen.add(key)
            return dict(pairs)

        try:
            braced = data if data.lstrip().startswith("{") else f"{{{data}}}"
            value = json.loads(braced, object_pairs_hook=without_duplicates)
        except json.JSONDecodeError as error:
            raise ParseError(error.msg.lower(), first_line + error.lineno - 1, "Correct the JSON.") from error
        return value, _key_lines(data, first_line, r'"([^"\n]+)"[ \t]*:')


class _FencedJson(_Json):
    END_DELIMITER = ";;;"
    OPENING = re.compile(r"(?:;;;|---json)[ \t]*\n")
    FM_BOUNDARY = re.compile(r"^(?:;;;|---)[ \t]*(?:\n|\Z)", re.MULTILINE)
    bounds = _Handler.bounds


_HANDLERS = (_Yaml(), _Toml(), _Json(), _FencedJson())


def read(text: str, *, lenient: bool = False) -> FrontMatter:
    """The front matter of a document. A `lenient` reader, as some agents have, takes bad YAML line by line."""
    handler = detect_format(text, _HANDLERS)
    if not isinstance(handler, _Handler) or not (opening := handler.OPENING.match(text)):
        return FrontMatter({}, {})
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    meant_as_data = handler.KEY.match(text, start)
    if not (bounds := handler.bounds(text, start)):
        fix = f"End it with a line `{handler.END_DELIMITER}`."
        unclosed = ParseError("it is never closed", max(first_line - 1, 1), fix)
        return FrontMatter({}, {}, syntax=handler.SYNTAX, error=unclosed) if meant_as_data else FrontMatter({}, {})
    data = text[start : bounds[0]]
    found = FrontMatter({}, {}, start, *bounds, handler.SYNTAX)
    if len(data.encode()) > MAX_BYTES:
        too_large = ParseError("it is over the limit of 256 KB", first_line, "Move the data to a file of its own.")
        return found._replace(error=too_large) if meant_as_data else FrontMatter({}, {})
    try:
        meta, lines = handler.parse(data, first_line)
    except (RecursionError, ValueError):
        return found._replace(error=ParseError("it is too deeply nested or too large", first_line, "Simplify it."))
    except ParseError as error:
        if not meant_as_data and ("\n\n" in f"\n{data}" or not _KEY_AND_REST.search(data)):
            return FrontMatter({}, {})
        if not lenient and not _TEMPLATE.search(data):
            return found._replace(error=error)
        meta = {key: rest.strip().strip("\"'") for key, rest in _KEY_AND_REST.findall(data)}
        lines = _key_lines(data, first_line, _KEY_AND_REST.pattern)
    if not meta and data.startswith("\n") and data.strip():
        return FrontMatter({}, {})  # headings between two rules, which YAML takes for comments
    return found._replace(meta=meta, lines=lines)


def _key_lines(data: str, first_line: int, key: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    for number, line in enumerate(data.split("\n"), first_line):
        for match in re.finditer(key, line):
            lines.setdefault(match[1], number)
    return lines
