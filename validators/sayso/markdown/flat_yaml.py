"""YAML that is too simple to need a parser, as most front matter is. Loading one takes longer than reading a page."""

import re
from typing import Any, NamedTuple

_KEYWORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?P<fraction>\.[0-9]{1,17})?")
_MAX_LENGTH = 10_000  # characters, which is too few to reach any limit
_ENTRY = re.compile(
    r"(?P<key>[A-Za-z][A-Za-z0-9_-]{0,99}): ++(?:"
    r"(?P<plain>[\w/](?:[^:#]++|:(?=[^ ]))*+)(?<! )"
    r"""|"(?P<double_quoted>[^"\\]*+)"|'(?P<single_quoted>[^']*+)'"""
    r"|\[(?P<words>\w[\w./-]*+(?:, \w[\w./-]*+){0,99})\]"
    r")"
)


class Yaml(NamedTuple):
    """A parsed YAML document."""

    value: Any
    lines: dict[str, int]  # of each key and item, by path: "nav/0/Home"


def load(text: str, first_line: int) -> Yaml | None:
    """Return the mapping if each line is a simple `key: value` or `key: [word, word]`, and else None."""
    if len(text) > _MAX_LENGTH or not text.endswith("\n"):
        return None
    values: dict[str, Any] = {}
    lines = {}
    for number, line in enumerate(text[:-1].split("\n"), first_line):
        entry = _ENTRY.fullmatch(line)
        if not entry or not line.isprintable() or entry["key"] in values:
            return None
        key, plain, double_quoted, single_quoted, words = entry.groups()
        lines[key] = number
        if words:
            values[key] = [unquoted_value(word) for word in words.split(", ")]
            lines.update({f"{key}/{index}": number for index in range(len(values[key]))})
        else:
            values[key] = unquoted_value(plain) if plain else double_quoted or single_quoted or ""
    return Yaml(values, lines)


def unquoted_value(text: str) -> Any:
    """Return what a scalar without quotes stands for."""
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    number = _NUMBER.fullmatch(text)
    if not number:
        return text
    return float(text) if number["fraction"] else int(text)
