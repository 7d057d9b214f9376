"""Reading and writing `sayso.lock`, which holds the text of each consumed rule as its consumer last reviewed it."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from sayso.project import versioned_json
from sayso.project.project import Project

FILE = "sayso.lock"
_FORMAT_VERSION = 1
_TEXT_ID_LENGTH = 16

# The path of a consumer, and the rule that it consumes as `source:topic`.
ConsumerAndRule = tuple[str, str]


class RuleText(NamedTuple):
    """One version of a consumed rule."""

    path: str  # of its document, in the source project
    lines: tuple[str, ...]


def read(project: Project) -> dict[ConsumerAndRule, RuleText]:
    """Return the version of each rule that each consumer was reviewed against."""
    reviewed = versioned_json.read(
        project.tree, FILE, [_FORMAT_VERSION], _parse, remade_by="sayso consistency --accept"
    )
    return reviewed or {}


def _parse(content: Any) -> dict[ConsumerAndRule, RuleText]:
    reviewed = {}
    for row in content["pins"]:
        consumer = str(row["consumer"])
        rule = str(row["rule"])
        path = str(row["path"])
        lines = tuple(str(line) for line in content["texts"][row["text"]])
        reviewed[consumer, rule] = RuleText(path, lines)
    return reviewed


def render(reviewed: Mapping[ConsumerAndRule, RuleText]) -> bytes:
    """Return the file's content. It holds whole texts, since a source project may have no history to get them from."""
    rows = []
    texts = {}
    for (consumer, rule), text in sorted(reviewed.items()):
        text_id = _text_id(text)
        rows.append({"consumer": consumer, "rule": rule, "path": text.path, "text": text_id})
        texts[text_id] = text.lines
    content = json.dumps({"version": _FORMAT_VERSION, "pins": rows, "texts": texts}, indent=2, ensure_ascii=False)
    return f"{content}\n".encode(errors="backslashreplace")


def _text_id(text: RuleText) -> str:
    digest = sha256("\n".join(text.lines).encode()).hexdigest()
    return digest[:_TEXT_ID_LENGTH]
