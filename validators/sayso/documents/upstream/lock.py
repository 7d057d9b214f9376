"""`sayso.lock`: the text of each consumed rule, as its consumer last reviewed it."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from sayso.project import versioned_json
from sayso.project.project import Project

FILE = "sayso.lock"
FORMAT = 1


class Pin(NamedTuple):
    path: str  # in the other project
    text: tuple[str, ...]


Pins = Mapping[tuple[str, str], Pin]  # by consumer and rule


def read(project: Project) -> dict[tuple[str, str], Pin]:
    def parse(lock: Any) -> dict[tuple[str, str], Pin]:
        return {
            (str(pin["consumer"]), str(pin["rule"])): Pin(str(pin["path"]), tuple(map(str, lock["texts"][pin["text"]])))
            for pin in lock["pins"]
        }

    return versioned_json.read(project.tree, FILE, FORMAT, parse, remade_by="sayso consistency --accept") or {}


def render(pins: Pins) -> bytes:
    """The text itself is kept, since the other project may have no history to get it from."""
    names = {pin.text: sha256("\n".join(pin.text).encode()).hexdigest()[:16] for pin in pins.values()}
    lock = {
        "version": FORMAT,
        "pins": [
            {"consumer": consumer, "rule": rule, "path": pin.path, "text": names[pin.text]}
            for (consumer, rule), pin in sorted(pins.items())
        ],
        "texts": {names[pin.text]: pin.text for _, pin in sorted(pins.items())},
    }
    return f"{json.dumps(lock, indent=2, ensure_ascii=False)}\n".encode(errors="backslashreplace")
