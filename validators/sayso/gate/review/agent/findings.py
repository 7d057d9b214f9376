"""Read the file in which a reviewing agent hands in its findings."""

import json
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, read_text

_FIX = (
    'Write a JSON list of objects such as {"at": "src/a.py:12", "code": "ttl = 60", "rule": "AGENTS.md:7", '
    '"quote": "Never cache a price", "problem": "It caches one."}. A defect that no rule covers has "rule": null.'
)
_LONGEST_LINE_NUMBER = 9


class Citation(NamedTuple):
    """Words that are said to stand on a line of a file."""

    path: str
    line: int | None  # None for a changed file as a whole
    words: str


class ReviewFinding(NamedTuple):
    """The two places that a finding cites."""

    code: Citation
    rule: Citation | None


def read_findings(file: Path) -> list[ReviewFinding]:
    """Read a reviewer's findings from a JSON file."""
    try:
        content = json.loads(read_text(file).text)
    except (Unreadable, ValueError, RecursionError) as error:
        raise UsageError("usage", f"{file} cannot be read as JSON.", _FIX) from error
    if not isinstance(content, list):
        raise UsageError("usage", f"{file} holds no list of findings.", _FIX)
    findings = []
    for number, item in enumerate(content, start=1):
        try:
            findings.append(_parse_finding(item))
        except ValueError as error:
            raise UsageError("usage", f"In {file}, finding {number} {error}.", _FIX) from error
    return findings


def _parse_finding(item: object) -> ReviewFinding:
    if not isinstance(item, dict):
        raise ValueError("is no object")
    _text(item, "problem")
    code = _citation(item, place_key="at", words_key="code")
    if "rule" in item and item["rule"] is None:
        return ReviewFinding(code=code, rule=None)
    rule = _citation(item, place_key="rule", words_key="quote")
    if rule.line is None:
        raise ValueError("has no line in `rule`")
    return ReviewFinding(code=code, rule=rule)


def _citation(item: dict[str, Any], *, place_key: str, words_key: str) -> Citation:
    place = _text(item, place_key).replace("\\", "/").removeprefix("./")
    path, _, line = place.rpartition(":")
    if not path or not line.isdecimal() or len(line) > _LONGEST_LINE_NUMBER:
        return Citation(path=place, line=None, words="")
    return Citation(path=path, line=int(line), words=squeezed(_text(item, words_key)))


def _text(item: dict[str, Any], key: str) -> str:
    value = item.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"has no text under `{key}`")
    return value


def squeezed(text: str) -> str:
    """Return a text with one space for each run of white space, and one spelling of each accent."""
    return " ".join(unicodedata.normalize("NFC", text).split())
