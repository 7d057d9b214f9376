"""One piece of evidence, as one line of JSON whose id is the digest of the rest."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from sayso.base import durations

FORMAT = 1
SHORT = 12


class Basis(StrEnum):
    OBSERVED = "observed"  # Sayso ran or read it
    MANUAL = "manual"  # someone looked, and is named
    ASSUMED = "assumed"


class Record(NamedTuple):
    id: str
    kind: str  # check, run, readback, proof, baseline, claim or approval
    basis: Basis
    time: str
    by: str
    subject: str
    passed: bool
    tree: str | None
    details: dict[str, Any]
    signature: str | None

    @property
    def short(self) -> str:
        return self.id[:SHORT]

    @property
    def line(self) -> str:
        return canonical(self._stored())

    @property
    def signed_part(self) -> bytes:
        return canonical(self._stored("id", "signature")).encode()

    def with_signature(self, signature: str) -> "Record":
        return self._replace(signature=signature)._identified()

    def _identified(self) -> "Record":
        return self._replace(id=hashlib.sha256(canonical(self._stored("id")).encode()).hexdigest())

    def _stored(self, *without: str) -> dict[str, Any]:
        return {"version": FORMAT} | {key: value for key, value in self._asdict().items() if key not in without}


def new(kind: str, basis: Basis, by: str, subject: str, passed: bool, tree: str | None, **details: Any) -> Record:
    now = time.time()
    stamp = durations.timestamp(now).replace("Z", f".{int(now % 1 * 1e6):06}Z")
    return Record("", kind, basis, stamp, by, subject, passed, tree, details, None)._identified()


def parse(line: str) -> Record | None:
    """None for a line that is damaged, altered, or of a later format."""
    try:
        stored = json.loads(line)
        if stored.pop("version") != FORMAT:
            return None
        record = Record(**stored | {"basis": Basis(stored["basis"])})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    texts = (record.kind, record.time, record.by, record.subject, record.tree or "", record.signature or "")
    is_typed = all(isinstance(text, str) for text in texts) and (type(record.passed), type(record.details)) == (
        bool,
        dict,
    )
    return record if is_typed and record._identified() == record else None


def canonical(content: Mapping[str, Any]) -> str:
    return json.dumps(content, sort_keys=True, separators=(",", ":"))


def machine() -> str:
    """The same for two runs on one machine, and names none."""
    import platform

    return hashlib.sha256(f"{platform.node()} {platform.machine()} {os.cpu_count()}".encode()).hexdigest()[:SHORT]
