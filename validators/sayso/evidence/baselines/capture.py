"""Capture a baseline, or replace one whose breaks are all accepted."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.wording import counted, name_a_few
from sayso.evidence.baselines import formats, invariants, probe_capture, suites
from sayso.evidence.baselines.changes import ChangeKind
from sayso.evidence.baselines.compare import compare_with_baselines, nothing_public, require_present
from sayso.evidence.baselines.coverage import CoverageCounts, count_covered, idle_probes
from sayso.evidence.baselines.file import baseline_path, read_baseline, stored_bytes, write_baseline
from sayso.evidence.baselines.model import Baseline, BaselineRecipe
from sayso.evidence.baselines.probes import ProbeConditions
from sayso.evidence.baselines.suites import Suite
from sayso.project.project import Project
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import Surface, read_surface, scope_of

_Record = TypeVar("_Record", BaselineRecipe, ProbeConditions, Suite)


class CaptureResult(NamedTuple):
    """What a capture wrote, or would write."""

    path: str
    covered: CoverageCounts
    not_covered: dict[str, int]  # files in other languages, by suffix
    dry_run: bool
    idle_probes: Sequence[str] = ()  # they say nothing about the code, and are not counted


def capture_baseline(
    project: Project, name: str, recipe: BaselineRecipe, *, replace: bool, dry_run: bool = False
) -> CaptureResult:
    """Write a baseline. If it replaces one, each part of the old recipe stays unless a new one is given."""
    old = read_baseline(project, name)
    old_bytes = stored_bytes(project, name)
    settled = []
    if old:
        _require_replaceable(project, name, recipe, replace)
        recipe = _update_recipe(old.recipe, recipe)
        settled = [accepted._replace(settled=True) for accepted in old.accepted]
    _require_valid_recipe(project, recipe)

    sources = SourceFiles.in_working_tree(project)
    scope = scope_of(sources.files, recipe.paths)
    public_surface = read_surface(sources, scope)
    _require_parsed(public_surface)
    test_outcomes, origin = suites.capture(project, recipe.suite, recipe.conditions)
    resolved = [invariants.resolve_guard(invariant, recipe, test_outcomes) for invariant in recipe.invariants]
    probed = [probe_capture.capture(project, probe, recipe.conditions) for probe in recipe.probes]
    baseline = Baseline(
        recipe=recipe._replace(invariants=resolved, probes=[probe for probe, _ in probed]),
        entries=public_surface.entries,
        observations=[observation for _, observation in probed],
        formats=formats.capture(project, recipe.formats),
        outcomes=test_outcomes,
        origin=origin,
        accepted=settled,
    )

    covered = count_covered([baseline])
    _require_no_reliance_on_idle_probes(baseline.recipe, covered)
    if covered == CoverageCounts():
        message = nothing_public(recipe.paths)
        if public_surface.not_covered:
            message += f" Sayso does not read {name_a_few(public_surface.not_covered)} files."
        raise CannotTell("nothing-to-check", message, "Name other paths, or add a --probe.")
    if not dry_run:
        write_baseline(project, name, baseline, replacing=old_bytes)
    return CaptureResult(
        path=baseline_path(name),
        covered=covered,
        not_covered=public_surface.not_covered,
        dry_run=dry_run,
        idle_probes=idle_probes([baseline]),
    )


def _require_replaceable(project: Project, name: str, recipe: BaselineRecipe, replace: bool) -> None:
    if not replace:
        fix = "Compare with it, choose another --name, or pass --replace."
        raise SaysoError("exists", f"The baseline {baseline_path(name)} exists already.", fix)
    comparison = compare_with_baselines(project, [name])
    if comparison.of_kind(ChangeKind.BROKEN) and recipe.paths:  # the code may only have moved there
        comparison = compare_with_baselines(project, [name], recipe.paths)
    hidden = [change.subject for change in comparison.changes if change.kind is not ChangeKind.ADDED]
    if hidden:
        message = f"Replacing it would hide {counted(len(hidden), 'change')}: {name_a_few(hidden)}."
        raise SaysoError("open-breaks", message, "Repair each, or run `sayso baseline accept SUBJECT --reason TEXT`.")


def _require_valid_recipe(project: Project, recipe: BaselineRecipe) -> None:
    if recipe == BaselineRecipe():
        fix = "Name a PATH, a --probe, a --format or a --junit report."
        raise UsageError("usage", "There is nothing to capture.", fix)
    require_present(project, recipe.paths)
    if recipe.suite.command and not recipe.suite.reports:
        raise UsageError("usage", "--tests needs --junit.", "Name the report that the command writes.")
    for mask in recipe.conditions.masks:
        try:
            re.compile(mask)
        except re.error as error:
            raise UsageError("usage", f"The mask {mask!r} is no regular expression: {error}.", "Correct it.") from error


def _require_no_reliance_on_idle_probes(recipe: BaselineRecipe, covered: CoverageCounts) -> None:
    guards = {invariant.guard for invariant in recipe.invariants}
    for probe in recipe.probes:
        if probe.is_idle and (probe.subject in guards or covered == CoverageCounts()):
            raise probe_capture.idle_error(probe)


def _require_parsed(public_surface: Surface) -> None:
    if not public_surface.unparsed:
        return
    file = public_surface.unparsed[0]
    fix = file.fix
    if not file.lacks_parser:
        fix += " Or list it under `exclude` in sayso.toml."
    raise CannotTell("unparsed", f"{file}. No baseline was written.", fix)


def _update_recipe(old: BaselineRecipe, new: BaselineRecipe) -> BaselineRecipe:
    """Return the old recipe, with each part that the new one sets."""
    conditions = _overlay(old.conditions, new.conditions)
    suite = _overlay(old.suite, new.suite)
    return _overlay(old, new)._replace(conditions=conditions, suite=suite)


def _overlay(old: _Record, new: _Record) -> _Record:
    given = {field: value for field, value in new._asdict().items() if value != new._field_defaults[field]}
    return old._replace(**given)
