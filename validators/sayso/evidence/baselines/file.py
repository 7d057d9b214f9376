"""A baseline as it is stored: JSON with one line for each thing promised, so that a diff shows which changed."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import write_atomically
from sayso.evidence.baselines.changes import Accepted
from sayso.evidence.baselines.formats import Formats
from sayso.evidence.baselines.outcomes import Outcomes, Suite
from sayso.evidence.baselines.probes import Conditions, Observation, Probe
from sayso.project import versioned_json
from sayso.project.project import Project
from sayso.symbols.languages import table as languages
from sayso.symbols.model import Symbol
from sayso.symbols.surface import Entry

FOLDER = ".sayso/baselines"
FORMAT = 1
MANUAL = "manual"

_FACTS = ("parameters", "type", "value", "traits", "bases", "generics", "meanings")
_LARGEST = 500_000_000


class Invariant(NamedTuple):
    text: str
    guard: str  # `probe COMMAND`, `test NAME` or `manual`


class Recipe(NamedTuple):
    """What to look at."""

    paths: Sequence[str] = ()
    probes: Sequence[Probe] = ()
    conditions: Conditions = Conditions()
    formats: Sequence[str] = ()
    suite: Suite = Suite()
    invariants: Sequence[Invariant] = ()


class Baseline(NamedTuple):
    recipe: Recipe
    entries: Sequence[Entry]
    observations: Sequence[Observation]  # one for each probe
    formats: Formats
    outcomes: Outcomes
    accepted: Sequence[Accepted] = ()


def path_of(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError("usage", f"A baseline cannot be called {name!r}.", "Use letters, digits, dots and dashes.")
    return f"{FOLDER}/{name}.json"


def names(project: Project) -> list[str]:
    return sorted(file.stem for file in (project.root / FOLDER).glob("*.json"))


def read(project: Project, name: str) -> Baseline | None:
    return versioned_json.read(
        project.tree, path_of(name), FORMAT, _parse, remade_by="sayso baseline capture", largest=_LARGEST
    )


def write(project: Project, name: str, baseline: Baseline) -> None:
    path = path_of(name)
    location = project.tree.writable(path)
    try:
        location.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(location, f"{_laid_out(_content(baseline))}\n".encode(errors="backslashreplace"))
    except OSError as error:
        raise SaysoError(
            "write-failed", f"{path} could not be written: {error.strerror}.", "Remove the cause."
        ) from error


class _Line(dict[str, Any]):
    """An object that is written on one line."""


def _content(baseline: Baseline) -> dict[str, Any]:
    recipe, surface = baseline.recipe, dict[str, list[_Line]]()
    for _, known_as, symbol in baseline.entries:
        facts = {
            fact: value for fact in _FACTS if (value := getattr(symbol, fact)) or (fact, value) == ("parameters", [])
        }
        surface.setdefault(symbol.path, []).append(_Line(names=known_as, kind=symbol.kind, **facts))
    probes = zip(recipe.probes, baseline.observations, strict=True)
    return {
        "version": FORMAT,
        "paths": list(recipe.paths),
        "invariants": [_Line(found._asdict()) for found in recipe.invariants],
        "accepted": [found._asdict() for found in baseline.accepted],
        "conditions": _Line(recipe.conditions._asdict()),
        "probes": [{"command": probe.command, "listing": probe.is_listing, "observed": seen} for probe, seen in probes],
        "formats": {"globs": list(recipe.formats), "files": baseline.formats},
        "tests": {
            "reports": list(recipe.suite.reports),
            "command": recipe.suite.command,
            "outcomes": baseline.outcomes,
        },
        "surface": dict(sorted(surface.items())),
    }


def _laid_out(value: Any, indent: str = "") -> str:
    if isinstance(value, _Line) or not value or not isinstance(value, list | Mapping):
        return json.dumps(value, ensure_ascii=False)
    inner = f"{indent}  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    rows = (f"{inner}{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def _parse(content: Any) -> Baseline:
    tests, formats, probes = content["tests"], content["formats"], content["probes"]
    recipe = Recipe(
        _texts(content["paths"]),
        [Probe(str(probe["command"]), bool(probe["listing"])) for probe in probes],
        _conditions(content["conditions"]),
        _texts(formats["globs"]),
        Suite(_texts(tests["reports"]), *_texts([tests["command"]])),
        [Invariant(*_texts([found["text"], found["guard"]])) for found in content["invariants"]],
    )
    _texts([*dict(tests["outcomes"]).values(), *(found["reason"] for found in content["accepted"])])
    entries = [_entry(path, line) for path, lines in dict(content["surface"]).items() for line in lines]
    accepted = [Accepted(**found) for found in content["accepted"]]
    return Baseline(
        recipe,
        entries,
        [_lines(probe["observed"]) for probe in probes],
        _lines(formats["files"]),
        dict(tests["outcomes"]),
        accepted,
    )


def _texts(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{json.dumps(value)[:60]} is no list of texts")
    return value


def _lines(value: Any) -> dict[str, list[str]]:
    return {name: _texts(lines) for name, lines in dict(value).items()}


def _conditions(value: Any) -> Conditions:
    for mask in _texts(value["masks"]):
        try:
            re.compile(mask)
        except re.error as error:
            raise ValueError(f"the mask {mask!r} is no regular expression") from error
    return Conditions(value["masks"], _texts(value["writes"]), float(value["timeout"]))


def _entry(path: str, line: dict[str, Any]) -> Entry:
    if not (language := languages.language_of(path)) or not _texts(line["names"]) or not line["kind"]:
        raise ValueError(f"{path} has no surface")
    facts = {fact: line[fact] for fact in _FACTS if fact in line}
    for fact, value in (facts | {"kind": line["kind"]}).items():
        _texts([value] if fact in ("kind", "type", "value") else value)
    return Entry(language, line["names"], Symbol(line["names"][0].rpartition(".")[2], line["kind"], path=path, **facts))
