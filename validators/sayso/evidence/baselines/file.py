"""Read and write a baseline's file: JSON with one line for each promise, so that a diff shows which one changed."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sayso.base.errors import UsageError
from sayso.evidence.baselines.changes import AcceptedBreak
from sayso.evidence.baselines.formats import FormatFiles
from sayso.evidence.baselines.outcomes import Outcomes, Suite
from sayso.evidence.baselines.probes import Observation, Probe, ProbeConditions
from sayso.project import versioned_json
from sayso.project.project import Project
from sayso.project.writing.steps import WriteFile, present_content
from sayso.project.writing.writer import apply_steps
from sayso.symbols.languages.table import language_of
from sayso.symbols.model import Symbol
from sayso.symbols.surface import SurfaceEntry

FOLDER = ".sayso/baselines"
FORMAT_VERSION = 2
_KNOWN_VERSIONS = (1, 2)

_VALID_NAME = re.compile(r"\w[\w.-]*")
_MAX_FILE_BYTES = 500_000_000
_MAX_QUOTED_CHARACTERS = 60

# The fields of a symbol that are stored if they are set. Two hold a text, and the others a list of texts.
_OPTIONAL_FIELDS = ("parameters", "type", "value", "traits", "bases", "generics", "meanings")
_TEXT_FIELDS = ("type", "value")


class Invariant(NamedTuple):
    """A promise in words, and what guards it."""

    text: str
    guard: str  # `probe COMMAND`, `test NAME` or `manual`


class BaselineRecipe(NamedTuple):
    """What a baseline looks at."""

    paths: Sequence[str] = ()
    probes: Sequence[Probe] = ()
    conditions: ProbeConditions = ProbeConditions()
    formats: Sequence[str] = ()
    suite: Suite = Suite()
    invariants: Sequence[Invariant] = ()


class Baseline(NamedTuple):
    """A recipe, what it found when it was captured, and the breaks that were accepted since."""

    recipe: BaselineRecipe
    entries: Sequence[SurfaceEntry]
    observations: Sequence[Observation]  # one for each probe
    formats: FormatFiles
    outcomes: Outcomes
    accepted: Sequence[AcceptedBreak] = ()
    version: int = FORMAT_VERSION  # it says what the capture could see, so only a new capture raises it


def baseline_path(name: str) -> str:
    """Return where the baseline with this name is stored, from the project's root."""
    if not _VALID_NAME.fullmatch(name):
        raise UsageError("usage", f"A baseline cannot be called {name!r}.", "Use letters, digits, dots and dashes.")
    return f"{FOLDER}/{name}.json"


def baseline_names(project: Project) -> list[str]:
    return sorted(file.stem for file in (project.root / FOLDER).glob("*.json"))


def read_baseline(project: Project, name: str) -> Baseline | None:
    """Return the baseline with this name, or None if there is none."""
    return versioned_json.read(
        project.tree,
        baseline_path(name),
        _KNOWN_VERSIONS,
        _parse_baseline,
        remade_by="sayso baseline capture",
        largest=_MAX_FILE_BYTES,
    )


def stored_bytes(project: Project, name: str) -> bytes | None:
    """Return what a baseline's file holds now, or None if there is none."""
    return present_content(project.tree.path_for_writing(baseline_path(name)))


def write_baseline(project: Project, name: str, baseline: Baseline, *, replacing: bytes | None) -> None:
    """Write a baseline, unless its file no longer holds `replacing`. Its commands may have run for minutes."""
    location = project.tree.path_for_writing(baseline_path(name))
    text = _format_json(_to_json(baseline)) + "\n"
    step = WriteFile(path=location, before=replacing, after=text.encode(errors="backslashreplace"))
    apply_steps(project.root, [step], "sayso baseline")


class _OneLineObject(dict[str, Any]):
    """A JSON object that is written on one line."""


def _to_json(baseline: Baseline) -> dict[str, Any]:
    recipe = baseline.recipe
    surface: dict[str, list[_OneLineObject]] = {}
    for entry in baseline.entries:
        surface.setdefault(entry.symbol.path, []).append(_entry_to_json(entry))
    probes = [
        {"command": probe.command, "listing": probe.is_listing, "observed": observation}
        for probe, observation in zip(recipe.probes, baseline.observations, strict=True)
    ]
    return {
        "version": baseline.version,
        "paths": list(recipe.paths),
        "invariants": [_OneLineObject(invariant._asdict()) for invariant in recipe.invariants],
        "accepted": [accepted._asdict() for accepted in baseline.accepted],
        "conditions": _OneLineObject(recipe.conditions._asdict()),
        "probes": probes,
        "formats": {"globs": list(recipe.formats), "files": baseline.formats},
        "tests": {
            "reports": list(recipe.suite.reports),
            "command": recipe.suite.command,
            "outcomes": baseline.outcomes,
        },
        "surface": dict(sorted(surface.items())),
    }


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


def _parse_baseline(content: Any) -> Baseline:
    """Build a baseline from JSON of any shape. `versioned_json` reports whatever this raises as a damaged file."""
    tests = content["tests"]
    formats = content["formats"]
    probes = content["probes"]
    recipe = BaselineRecipe(
        paths=_require_texts(content["paths"]),
        probes=[Probe(command=str(probe["command"]), is_listing=bool(probe["listing"])) for probe in probes],
        conditions=_parse_conditions(content["conditions"]),
        formats=_require_texts(formats["globs"]),
        suite=Suite(reports=_require_texts(tests["reports"]), command=_require_text(tests["command"])),
        invariants=[_parse_invariant(invariant) for invariant in content["invariants"]],
    )
    outcomes = dict(tests["outcomes"])
    reasons = [accepted["reason"] for accepted in content["accepted"]]
    _require_texts([*outcomes.values(), *reasons])
    entries = []
    for path, stored_entries in dict(content["surface"]).items():
        entries += [_parse_entry(path, stored) for stored in stored_entries]
    return Baseline(
        recipe=recipe,
        entries=entries,
        accepted=[AcceptedBreak(**fields) for fields in content["accepted"]],
        observations=[_parse_lines_by_name(probe["observed"]) for probe in probes],
        formats=_parse_lines_by_name(formats["files"]),
        outcomes=outcomes,
        version=content["version"],
    )


def _parse_invariant(stored: Any) -> Invariant:
    text, guard = _require_texts([stored["text"], stored["guard"]])
    return Invariant(text, guard)


def _parse_lines_by_name(stored: Any) -> dict[str, list[str]]:
    return {name: _require_texts(lines) for name, lines in dict(stored).items()}


def _parse_conditions(stored: Any) -> ProbeConditions:
    masks = _require_texts(stored["masks"])
    for mask in masks:
        try:
            re.compile(mask)
        except re.error as error:
            raise ValueError(f"the mask {mask!r} is no regular expression") from error
    return ProbeConditions(masks=masks, writes=_require_texts(stored["writes"]), timeout=float(stored["timeout"]))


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
