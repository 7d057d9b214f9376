"""Find, read and write the files of baselines."""

import re

from sayso.base.errors import UsageError
from sayso.evidence.baselines.model import Baseline
from sayso.evidence.baselines.stored_form import format_baseline, parse_baseline
from sayso.project import versioned_json
from sayso.project.project import Project
from sayso.project.writing.steps import WriteFile, present_content
from sayso.project.writing.writer import apply_steps

FOLDER = ".sayso/baselines"
DEFAULT_NAME = "default"  # the name of a baseline that was given none
_KNOWN_VERSIONS = (1, 2)

_VALID_NAME = re.compile(r"\w[\w.-]*")
_MAX_FILE_BYTES = 500_000_000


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
        parse_baseline,
        remade_by="sayso baseline capture",
        largest=_MAX_FILE_BYTES,
    )


def stored_bytes(project: Project, name: str) -> bytes | None:
    """Return what a baseline's file holds now, or None if there is none."""
    return present_content(project.tree.path_for_writing(baseline_path(name)))


def write_baseline(project: Project, name: str, baseline: Baseline, *, replacing: bytes | None) -> None:
    """Write a baseline, unless its file no longer holds `replacing`. Its commands may have run for minutes."""
    location = project.tree.path_for_writing(baseline_path(name))
    text = format_baseline(baseline)
    step = WriteFile(path=location, before=replacing, after=text.encode(errors="backslashreplace"))
    apply_steps(project.root, [step], "sayso baseline")


def require_baseline(project: Project, name: str) -> Baseline:
    """Return the baseline with this name, which must exist."""
    baseline = read_baseline(project, name)
    if baseline:
        return baseline
    fix = "Run `sayso baseline capture PATH`."
    known_names = baseline_names(project)
    if known_names:
        fix = f"Pass --name with one of: {', '.join(known_names)}."
    raise UsageError("no-baseline", f"There is no baseline `{name}`.", fix)
