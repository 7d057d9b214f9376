"""A team's own tasks with the documents that they must find, so that CI notices when routing stops finding them."""

import tomllib
from typing import Any, NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import Unreadable
from sayso.base.paths import child
from sayso.base.wording import did_you_mean
from sayso.documents.knowledge.base import DEFAULT_FOLDER
from sayso.documents.routing.router import route
from sayso.project.project import Project

FILE_NAME = "routes.toml"
FORMAT = 1

_KEYS = ("task", "expect", "paths", "within")
_EXAMPLE = 'Write a table `[[route]]` with `task = "..."` and `expect = ["kb/page.md"]`.'


class Trial(NamedTuple):
    task: str
    within: int
    missing: list[str]
    found: list[str]


class Recall(NamedTuple):
    file: str
    trials: list[Trial]


def recall(project: Project, file: str | None = None) -> Recall:
    path = project.path_of(file) if file else child(next(iter(project.config.kb or ()), DEFAULT_FOLDER), FILE_NAME)
    trials = []
    for task, expected, paths, within in _read(project, path):
        answer = route(project, task, paths=[project.root / name for name in paths], limit=within, budget=0)
        found = [document.path for document in answer.documents]
        trials.append(Trial(task, within, [name for name in expected if name not in found], found))
    if not trials:
        raise CannotTell("nothing-to-check", f"{path} has no task.", _EXAMPLE)
    return Recall(path, trials)


def _read(project: Project, path: str) -> list[tuple[str, list[str], list[str], int]]:
    try:
        table = tomllib.loads(project.read(path).text)
    except Unreadable as error:
        raise UsageError("bad-routes", f"{path} {error.reason}.", _EXAMPLE) from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError("bad-routes", f"{path} is not valid TOML: {error}.", "Correct that line.") from error
    if table.get("version", FORMAT) != FORMAT:
        raise UsageError(
            "bad-routes", f"{path} has a format version that is unknown to this release.", "Upgrade Sayso."
        )
    entries = table.get("route", [])
    return [
        _entry(f"{path}, route {n}", entry)
        for n, entry in enumerate(entries if isinstance(entries, list) else [entries], 1)
    ]


def _entry(place: str, entry: Any) -> tuple[str, list[str], list[str], int]:
    entry = entry if isinstance(entry, dict) else {}
    for key in sorted(entry.keys() - set(_KEYS)):
        raise UsageError("bad-routes", f"{place}: unknown key `{key}`.", did_you_mean(key, _KEYS, _EXAMPLE))
    task, within = entry.get("task"), entry.get("within", 3)
    expected, paths = (
        [value] if isinstance(value, str) else value for value in (entry.get("expect"), entry.get("paths", []))
    )
    lists = all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in (expected, paths))
    if not (isinstance(task, str) and expected and lists and isinstance(within, int) and within > 0):
        raise UsageError("bad-routes", f"{place}: a value is missing or of the wrong kind.", _EXAMPLE)
    return task, [name.replace("\\", "/").removeprefix("./") for name in expected], paths, within
