"""A baseline as JSON, with one line for each promise, so that a diff shows which one changed."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sayso.evidence.baselines.changes import AcceptedBreak
from sayso.evidence.baselines.freshness import Origin
from sayso.evidence.baselines.model import Baseline, BaselineRecipe, Invariant
from sayso.evidence.baselines.outcomes import Result, parse_result
from sayso.evidence.baselines.probes import Probe, ProbeConditions
from sayso.evidence.baselines.suites import Suite
from sayso.symbols.model import SurfaceEntry, Symbol
from sayso.symbols.table import language_of

_MAX_QUOTED_CHARACTERS = 60

# The fields of a symbol that are stored if they are set. Three hold a text, and the others a list of texts.
_OPTIONAL_FIELDS = ("parameters", "type", "value", "traits", "bases", "generics", "meanings", "body")
_TEXT_FIELDS = ("type", "value", "body")


def format_baseline(baseline: Baseline) -> str:
    """Return the text of a baseline's file."""
    return _format_json(_to_json(baseline)) + "\n"


class _OneLineObject(dict[str, Any]):
    """A JSON object that is written on one line."""


def _to_json(baseline: Baseline) -> dict[str, Any]:
    recipe = baseline.recipe
    surface: dict[str, list[_OneLineObject]] = {}
    for entry in baseline.entries:
        surface.setdefault(entry.symbol.path, []).append(_entry_to_json(entry))
    probes = [
        {"command": probe.command, "listing": probe.is_listing, "idle": probe.is_idle, "observed": observation}
        for probe, observation in zip(recipe.probes, baseline.observations, strict=True)
    ]
    return {
        "version": baseline.version,
        "paths": list(recipe.paths),
        "invariants": [_OneLineObject(invariant._asdict()) for invariant in recipe.invariants],
        "accepted": [_accepted_to_json(accepted) for accepted in baseline.accepted],
        "conditions": _OneLineObject(recipe.conditions._asdict()),
        "probes": probes,
        "formats": {"globs": list(recipe.formats), "files": baseline.formats},
        "tests": _tests_to_json(baseline),
        "surface": dict(sorted(surface.items())),
    }


def _accepted_to_json(accepted: AcceptedBreak) -> dict[str, Any]:
    """Return the fields that are set. Version 1 knows none of those that have a default."""
    optional = AcceptedBreak._field_defaults
    return {field: value for field, value in accepted._asdict().items() if value or field not in optional}


def _tests_to_json(baseline: Baseline) -> dict[str, Any]:
    suite = baseline.recipe.suite
    stored: dict[str, Any] = {"reports": list(suite.reports), "command": suite.command}
    if baseline.origin.code:
        stored["origin"] = _OneLineObject(baseline.origin._asdict())
    stored["outcomes"] = {name: _results_to_json(results) for name, results in baseline.outcomes.items()}
    return stored


def _results_to_json(results: Sequence[Result]) -> str | list[str]:
    if len(results) == 1:
        return str(results[0])
    return [str(result) for result in results]


def _entry_to_json(entry: SurfaceEntry) -> _OneLineObject:
    stored = _OneLineObject(names=entry.names, kind=entry.symbol.kind)
    for field in _OPTIONAL_FIELDS:
        value = getattr(entry.symbol, field)
        # An empty list of parameters is kept: it tells a call without arguments from no call at all.
        if value or (field == "parameters" and value == []):
            stored[field] = value
    return stored


def _format_json(value: Any, indent: str = "") -> str:
    is_container = isinstance(value, list | Mapping)
    if not is_container or not value or isinstance(value, _OneLineObject):
        return json.dumps(value, ensure_ascii=False)
    inner = f"{indent}  "
    if isinstance(value, list):
        opening, closing = "[]"
        rows = [_format_json(item, inner) for item in value]
    else:
        opening, closing = "{}"
        rows = [f"{_format_json(key)}: {_format_json(item, inner)}" for key, item in value.items()]
    body = ",\n".join(inner + row for row in rows)
    return f"{opening}\n{body}\n{indent}{closing}"


def parse_baseline(content: Any) -> Baseline:
    """Build a baseline from JSON of any shape. `versioned_json` reports whatever this raises as a damaged file."""
    tests = content["tests"]
    formats = content["formats"]
    probes = content["probes"]
    recipe = BaselineRecipe(
        paths=_require_texts(content["paths"]),
        probes=[_parse_probe(probe) for probe in probes],
        conditions=_parse_conditions(content["conditions"]),
        formats=_require_texts(formats["globs"]),
        suite=Suite(reports=_require_texts(tests["reports"]), command=_require_text(tests["command"])),
        invariants=[_parse_invariant(invariant) for invariant in content["invariants"]],
    )
    entries = []
    for path, stored_entries in dict(content["surface"]).items():
        entries += [_parse_entry(path, stored) for stored in stored_entries]
    return Baseline(
        recipe=recipe,
        entries=entries,
        accepted=[_parse_accepted(fields) for fields in content["accepted"]],
        observations=[_parse_lines_by_name(probe["observed"]) for probe in probes],
        formats=_parse_lines_by_name(formats["files"]),
        outcomes={name: _parse_results(stored) for name, stored in dict(tests["outcomes"]).items()},
        origin=_parse_origin(tests),
        version=content["version"],
    )


def _parse_accepted(stored: Any) -> AcceptedBreak:
    accepted = AcceptedBreak(**stored)
    _require_texts([accepted.subject, accepted.reason, accepted.before or "", accepted.after or ""])
    return accepted


def _parse_results(stored: Any) -> list[Result]:
    if isinstance(stored, str):
        return [parse_result(stored)]
    return [parse_result(text) for text in _require_texts(stored)]


def _parse_origin(tests: Any) -> Origin:
    if "origin" not in tests:
        return Origin()
    stored = tests["origin"]
    return Origin(code=_require_text(stored["code"]), reports=_require_texts(stored["reports"]))


def _parse_invariant(stored: Any) -> Invariant:
    text, guard = _require_texts([stored["text"], stored["guard"]])
    return Invariant(text, guard)


def _parse_lines_by_name(stored: Any) -> dict[str, list[str]]:
    return {name: _require_texts(lines) for name, lines in dict(stored).items()}


def _parse_probe(stored: Any) -> Probe:
    is_idle = "idle" in stored and bool(stored["idle"])
    return Probe(command=str(stored["command"]), is_listing=bool(stored["listing"]), is_idle=is_idle)


def _parse_conditions(stored: Any) -> ProbeConditions:
    masks = _require_texts(stored["masks"])
    for mask in masks:
        try:
            re.compile(mask)
        except re.error as error:
            raise ValueError(f"the mask {mask!r} is no regular expression") from error
    timeout = float(stored["timeout"])
    if not 0 < timeout < math.inf:
        raise ValueError(f"{timeout} is no timeout")
    return ProbeConditions(masks=masks, writes=_require_texts(stored["writes"]), timeout=timeout)


def _parse_entry(path: str, stored: dict[str, Any]) -> SurfaceEntry:
    language = language_of(path)
    if not language or not _require_texts(stored["names"]) or not stored["kind"]:
        raise ValueError(f"{path} has no surface")
    fields = {field: stored[field] for field in _OPTIONAL_FIELDS if field in stored}
    for field, value in fields.items():
        if field in _TEXT_FIELDS:
            _require_text(value)
        else:
            _require_texts(value)
    names = stored["names"]
    _owner, _, name = names[0].rpartition(".")
    symbol = Symbol(name=name, kind=_require_text(stored["kind"]), path=path, **fields)
    return SurfaceEntry(language=language, names=names, symbol=symbol)


def _require_texts(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{json.dumps(value)[:_MAX_QUOTED_CHARACTERS]} is no list of texts")
    return value


def _require_text(value: Any) -> str:
    [text] = _require_texts([value])
    return text
