"""Capture a baseline, compare with it, and accept a break.

The structure of the code may change freely. What it offers and does may not change unnoticed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso import filetree
from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.paths import is_within
from sayso.base.wording import counted, did_you_mean, name_a_few
from sayso.evidence.baselines import formats, invariants, outcomes, probes, surfaces, version_1
from sayso.evidence.baselines.changes import AcceptedBreak, BaselineChange, ChangeKind, unknown_change
from sayso.evidence.baselines.file import (
    Baseline,
    BaselineRecipe,
    baseline_names,
    baseline_path,
    read_baseline,
    stored_bytes,
    write_baseline,
)
from sayso.git.repository import Repository
from sayso.git.snapshot import files_of
from sayso.project.project import Project
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import Surface, SurfaceScope, read_surface, scope_of

DEFAULT_BASELINE_NAME = "default"  # the name of a baseline that was given none


class CoverageCounts(NamedTuple):
    """How many things of each kind some baselines hold."""

    symbols: int = 0
    probes: int = 0
    formats: int = 0
    tests: int = 0
    invariants: int = 0


class CaptureResult(NamedTuple):
    """What a capture wrote, or would write."""

    path: str
    covered: CoverageCounts
    not_covered: dict[str, int]  # files in other languages, by suffix
    dry_run: bool


class BaselineComparison(NamedTuple):
    """How the working tree differs from some baselines, or from a commit."""

    baselines: list[str]
    covered: CoverageCounts
    not_covered: dict[str, int]
    changes: list[BaselineChange]
    accepted: list[AcceptedBreak]  # the breaks that were found, and are deliberate
    manual: list[str]  # the invariants that only a person can check
    commit: str | None = None  # what was compared with, in place of a baseline
    record: str | None = None
    missing_paths: Sequence[str] = ()  # of the baselines

    def of_kind(self, kind: ChangeKind) -> list[BaselineChange]:
        return [change for change in self.changes if change.kind is kind]


def capture(
    project: Project, name: str, recipe: BaselineRecipe, *, replace: bool, dry_run: bool = False
) -> CaptureResult:
    """Write a baseline. If it replaces one, each part of the old recipe stays unless a new one is given."""
    old = read_baseline(project, name)
    old_bytes = stored_bytes(project, name)
    if old:
        _require_replaceable(project, name, recipe, replace)
        recipe = _update_recipe(old.recipe, recipe)
    _require_valid_recipe(project, recipe)

    sources = SourceFiles.in_working_tree(project)
    scope = scope_of(sources.files, recipe.paths)
    public_surface = read_surface(sources, scope)
    _require_parsed(public_surface)
    test_outcomes = outcomes.observe(project, recipe.suite, scope, recipe.conditions.timeout)
    resolved = [invariants.resolve_guard(invariant, recipe, test_outcomes) for invariant in recipe.invariants]
    baseline = Baseline(
        recipe=recipe._replace(invariants=resolved),
        entries=public_surface.entries,
        observations=[probes.capture(project, probe, recipe.conditions) for probe in recipe.probes],
        formats=formats.capture(project, recipe.formats),
        outcomes=test_outcomes,
        accepted=old.accepted if old else (),
    )

    covered = _count_covered([baseline])
    if covered == CoverageCounts():
        message = _nothing_public(recipe.paths)
        if public_surface.not_covered:
            message += f" Sayso does not read {name_a_few(public_surface.not_covered)} files."
        raise CannotTell("nothing-to-check", message, "Name other paths, or add a --probe.")
    if not dry_run:
        write_baseline(project, name, baseline, replacing=old_bytes)
    return CaptureResult(
        path=baseline_path(name), covered=covered, not_covered=public_surface.not_covered, dry_run=dry_run
    )


def compare(project: Project, names: Sequence[str] = (), paths: Sequence[str] = ()) -> BaselineComparison:
    """Compare with every baseline, unless some are named. `paths` say where the code is now, if it has moved."""
    names = names or baseline_names(project)
    if not names:
        fix = "Run `sayso baseline capture PATH` before you change the code, or pass --against REV."
        raise CannotTell("no-baseline", "There is no baseline.", fix)
    _require_present(project, paths)
    baselines = [_require_baseline(project, name) for name in names]
    sources = SourceFiles.in_working_tree(project)

    changes: list[BaselineChange] = []
    accepted: list[AcceptedBreak] = []
    manual: list[str] = []
    not_covered: dict[str, int] = {}
    for baseline in baselines:
        scope = scope_of(sources.files, paths or baseline.recipe.paths)
        new_surface = _read_comparable_surface(baseline, sources, scope)
        differences = surfaces.compare(baseline.entries, new_surface)
        differences += _compare_behaviour(project, baseline, scope)
        open_changes, accepted_breaks = _set_aside_accepted(differences, baseline.accepted)
        changes += open_changes
        changes += invariants.compare(baseline.recipe, open_changes)
        accepted += accepted_breaks
        manual += [text for text, guard in baseline.recipe.invariants if guard == invariants.MANUAL_GUARD]
        for suffix, count in new_surface.not_covered.items():
            not_covered[suffix] = max(count, not_covered.get(suffix, 0))  # baselines may overlap
    return BaselineComparison(
        baselines=list(names),
        covered=_count_covered(baselines),
        not_covered=not_covered,
        changes=_in_report_order(changes),
        accepted=accepted,
        manual=manual,
        missing_paths=[] if paths else _missing_paths(project, baselines),
    )


def compare_with_commit(project: Project, revision: str, paths: Sequence[str] = ()) -> BaselineComparison:
    """Compare the public surfaces of a commit and of the working tree."""
    repository = Repository(project.root)
    new_sources = SourceFiles.in_working_tree(project)
    commit = repository.commit(revision)
    old_sources = SourceFiles.in_git(repository, _project_blobs(project, repository, commit), new_sources.parse_cache)
    roots = paths or [""]
    old = read_surface(old_sources, scope_of(old_sources.files, roots))
    new = read_surface(new_sources, scope_of(new_sources.files, roots), surfaces.symbols_by_name(old.entries))
    if not (old.entries or new.entries or old.unparsed or new.unparsed):
        raise CannotTell("nothing-to-check", _nothing_public(paths), "Name other paths.")
    changes = surfaces.compare(old.entries, new)
    for file in old.unparsed:
        if file not in new.unparsed:
            changes.append(unknown_change(file.path, f"at {revision}, {file.reason}", path=file.path))
    return BaselineComparison(
        baselines=[],
        covered=CoverageCounts(symbols=len(old.entries)),
        not_covered=new.not_covered,
        changes=_in_report_order(changes),
        accepted=[],
        manual=[],
        commit=commit,
    )


def accept(project: Project, name: str, subject: str, reason: str, *, dry_run: bool = False) -> list[AcceptedBreak]:
    """Store in a baseline that the open breaks of `subject` are deliberate, and return them."""
    if not reason.strip():
        raise UsageError("usage", "The reason is empty.", "Say why the break is right, and what callers must do.")
    baseline = _require_baseline(project, name)
    old_bytes = stored_bytes(project, name)
    broken = compare(project, [name]).of_kind(ChangeKind.BROKEN)
    # An invariant is broken only through its guard, so the guard's break is the one to accept.
    acceptable = [change for change in broken if not change.subject.startswith(invariants.SUBJECT_PREFIX)]
    accepted = [
        AcceptedBreak(subject=subject, before=change.before, after=change.after, reason=reason.strip())
        for change in acceptable
        if change.subject == subject
    ]
    if not accepted:
        subjects = [change.subject for change in acceptable]
        fix = did_you_mean(subject, subjects, "`sayso baseline compare` shows the subjects.")
        raise UsageError("usage", f"`{subject}` is no open break of the baseline `{name}`.", fix)
    if not dry_run:
        baseline = baseline._replace(accepted=[*baseline.accepted, *accepted])
        write_baseline(project, name, baseline, replacing=old_bytes)
    return accepted


def _require_baseline(project: Project, name: str) -> Baseline:
    baseline = read_baseline(project, name)
    if baseline:
        return baseline
    fix = "Run `sayso baseline capture PATH`."
    known_names = baseline_names(project)
    if known_names:
        fix = f"Pass --name with one of: {', '.join(known_names)}."
    raise UsageError("no-baseline", f"There is no baseline `{name}`.", fix)


def _require_replaceable(project: Project, name: str, recipe: BaselineRecipe, replace: bool) -> None:
    if not replace:
        fix = "Compare with it, choose another --name, or pass --replace."
        raise SaysoError("exists", f"The baseline {baseline_path(name)} exists already.", fix)
    comparison = compare(project, [name])
    if comparison.of_kind(ChangeKind.BROKEN) and recipe.paths:  # the code may only have moved there
        comparison = compare(project, [name], recipe.paths)
    hidden = [change.subject for change in comparison.changes if change.kind is not ChangeKind.ADDED]
    if hidden:
        message = f"Replacing it would hide {counted(len(hidden), 'change')}: {name_a_few(hidden)}."
        raise SaysoError("open-breaks", message, "Repair each, or run `sayso baseline accept SUBJECT --reason TEXT`.")


def _require_present(project: Project, paths: Sequence[str]) -> None:
    for path in paths:
        if project.tree.find(path).kind not in (filetree.EntryKind.FILE, filetree.EntryKind.FOLDER):
            raise UsageError("no-such-path", f"{path} does not exist, or git ignores it.", "Check the spelling.")


def _require_valid_recipe(project: Project, recipe: BaselineRecipe) -> None:
    if recipe == BaselineRecipe():
        fix = "Name a PATH, a --probe, a --format or a --junit report."
        raise UsageError("usage", "There is nothing to capture.", fix)
    _require_present(project, recipe.paths)
    if recipe.suite.command and not recipe.suite.reports:
        raise UsageError("usage", "--tests needs --junit.", "Name the report that the command writes.")
    for mask in recipe.conditions.masks:
        try:
            re.compile(mask)
        except re.error as error:
            raise UsageError("usage", f"The mask {mask!r} is no regular expression: {error}.", "Correct it.") from error


def _require_parsed(public_surface: Surface) -> None:
    if not public_surface.unparsed:
        return
    file = public_surface.unparsed[0]
    fix = file.fix
    if not file.lacks_parser:
        fix += " Or list it under `exclude` in sayso.toml."
    raise CannotTell("unparsed", f"{file}. No baseline was written.", fix)


def _nothing_public(paths: Sequence[str]) -> str:
    return f"Nothing public is in {name_a_few(paths) or 'the project'}."


def _update_recipe(old: BaselineRecipe, new: BaselineRecipe) -> BaselineRecipe:
    """Return the old recipe, with each part that the new one sets."""
    defaults = BaselineRecipe()._asdict()
    given = {part: value for part, value in new._asdict().items() if value != defaults[part]}
    return old._replace(**given)


def _read_comparable_surface(baseline: Baseline, sources: SourceFiles, scope: SurfaceScope) -> Surface:
    wanted = surfaces.symbols_by_name(baseline.entries)
    if baseline.version == 1:
        return version_1.read_comparable_surface(sources, scope, wanted)
    return read_surface(sources, scope, wanted)


def _compare_behaviour(project: Project, baseline: Baseline, scope: SurfaceScope) -> Iterator[BaselineChange]:
    """Yield the changes in the baseline's formats, probes and tests."""
    recipe = baseline.recipe
    yield from formats.compare(project, recipe.formats, baseline.formats)
    for probe, old_observation in zip(recipe.probes, baseline.observations, strict=True):
        try:
            new_observation = probes.observe(project, probe, recipe.conditions)
        except CannotTell as error:
            yield unknown_change(probe.subject, f"{error.message} {error.fix}")
        else:
            yield from probes.compare(probe, old_observation, new_observation)
    try:
        new_outcomes = outcomes.observe(project, recipe.suite, scope, recipe.conditions.timeout)
    except CannotTell as error:
        yield unknown_change("tests", f"{error.message} {error.fix}")
    else:
        yield from outcomes.compare(baseline.outcomes, new_outcomes)


def _set_aside_accepted(
    changes: list[BaselineChange], accepted: Sequence[AcceptedBreak]
) -> tuple[list[BaselineChange], list[AcceptedBreak]]:
    """Return the changes that are still open, and the accepted breaks that cover the others."""
    in_use = [entry for entry in accepted if any(entry.covers(change) for change in changes)]
    open_changes = [change for change in changes if not any(entry.covers(change) for entry in in_use)]
    return open_changes, in_use


def _missing_paths(project: Project, baselines: list[Baseline]) -> list[str]:
    paths: set[str] = set()
    for baseline in baselines:
        paths.update(baseline.recipe.paths)
    return sorted(path for path in paths if not (project.root / path).exists())


def _project_blobs(project: Project, repository: Repository, commit: str) -> dict[str, str]:
    """Return the blob of each of the project's files in a commit, by its path from the root."""
    blobs = {project.tree.from_top(file.path): file.blob for file in files_of(repository, commit) if file.is_file}
    return {path: blob for path, blob in blobs.items() if is_within(path, "") and not project.excluded.match(path)}


def _count_covered(baselines: list[Baseline]) -> CoverageCounts:
    return CoverageCounts(
        symbols=sum(len(baseline.entries) for baseline in baselines),
        probes=sum(len(baseline.observations) for baseline in baselines),
        formats=sum(len(baseline.formats) for baseline in baselines),
        tests=sum(len(baseline.outcomes) for baseline in baselines),
        invariants=sum(len(baseline.recipe.invariants) for baseline in baselines),
    )


def _in_report_order(changes: list[BaselineChange]) -> list[BaselineChange]:
    """Return each change once, sorted by kind and then by subject."""
    kinds = list(ChangeKind)
    return sorted(dict.fromkeys(changes), key=lambda change: (kinds.index(change.kind), change.subject))
