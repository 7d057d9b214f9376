"""Baselines: structure may change, and the contract may not change unnoticed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.paths import is_within
from sayso.base.wording import counted, did_you_mean, some
from sayso.evidence.baselines import file, formats, outcomes, probes, surfaces
from sayso.evidence.baselines.changes import Accepted, Change, Kind
from sayso.evidence.baselines.file import MANUAL, Baseline, Invariant, Recipe
from sayso.filetree import Kind as FileKind
from sayso.git.repository import Repository
from sayso.git.snapshot import files_of
from sayso.project.project import Project
from sayso.symbols import surface as symbols
from sayso.symbols.sources import Sources

DEFAULT = "default"


class Covered(NamedTuple):
    symbols: int = 0
    probes: int = 0
    formats: int = 0
    tests: int = 0
    invariants: int = 0


class Captured(NamedTuple):
    path: str
    covered: Covered
    not_covered: dict[str, int]  # files in other languages, by suffix
    dry_run: bool


class Comparison(NamedTuple):
    baselines: list[str]
    covered: Covered
    not_covered: dict[str, int]
    changes: list[Change]
    accepted: list[Accepted]  # the breaks that were found, and are deliberate
    manual: list[str]  # the invariants that only a person can check
    commit: str | None = None  # what was compared with, in place of a baseline
    record: str | None = None
    missing_paths: Sequence[str] = ()  # of the baselines

    def of_kind(self, kind: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind is kind]


def capture(project: Project, name: str, recipe: Recipe, *, replace: bool, dry_run: bool = False) -> Captured:
    """Of the baseline that it replaces, each part of the recipe stays unless a new one is given."""
    old = file.read(project, name)
    if old:
        _require_replaceable(project, name, recipe, replace)
        recipe = Recipe._make(
            kept if new == unset else new for new, unset, kept in zip(recipe, Recipe(), old.recipe, strict=True)
        )
    if recipe == Recipe():
        raise UsageError(
            "usage", "There is nothing to capture.", "Name a PATH, a --probe, a --format or a --junit report."
        )
    _require_sound(project, recipe)
    sources = Sources.of(project)
    scope = symbols.scope_of(sources.files, recipe.paths)
    surface = symbols.surface(sources, scope)
    for unparsed in surface.unparsed:
        fix = unparsed.fix + " Or list it under `exclude` in sayso.toml." * (not unparsed.lacks_parser)
        raise CannotTell("unparsed", f"{unparsed}. No baseline was written.", fix)
    tests = outcomes.observe(project, recipe.suite, scope, recipe.conditions.timeout)
    recipe = recipe._replace(invariants=[_tied(found, recipe, tests) for found in recipe.invariants])
    observed = [probes.capture(project, probe, recipe.conditions) for probe in recipe.probes]
    baseline = Baseline(
        recipe, surface.entries, observed, formats.capture(project, recipe.formats), tests, old.accepted if old else ()
    )
    if not any(covered := _covered([baseline])):
        others = f" Sayso does not read {some(surface.not_covered)} files." * bool(surface.not_covered)
        raise CannotTell(
            "nothing-to-check",
            f"Nothing public is in {some(recipe.paths) or 'the project'}.{others}",
            "Name other paths, or add a --probe.",
        )
    if not dry_run:
        file.write(project, name, baseline)
    return Captured(file.path_of(name), covered, surface.not_covered, dry_run)


def compare(project: Project, names: Sequence[str] = (), paths: Sequence[str] = ()) -> Comparison:
    """With every baseline, unless some are named. `paths` say where the code is now, if it has moved."""
    if not (names := names or file.names(project)):
        fix = "Run `sayso baseline capture PATH` before you change the code, or pass --against REV."
        raise CannotTell("no-baseline", "There is no baseline.", fix)
    _require_present(project, paths)
    baselines, sources = [_required(project, name) for name in names], Sources.of(project)
    result = Comparison(list(names), _covered(baselines), {}, [], [], [])
    for baseline in baselines:
        scope = symbols.scope_of(sources.files, paths or baseline.recipe.paths)
        surface = symbols.surface(sources, scope, surfaces.by_name(baseline.entries))
        changes = [*surfaces.compare(baseline.entries, surface), *_behaviour(project, baseline, scope)]
        accepted = [found for found in baseline.accepted if any(map(found.covers, changes))]
        changes = [change for change in changes if not any(found.covers(change) for found in accepted)]
        result.changes.extend([*changes, *_invariants(baseline, changes)])
        result.accepted.extend(accepted)
        result.manual.extend(found.text for found in baseline.recipe.invariants if found.guard == MANUAL)
        result.not_covered.update(Counter(result.not_covered) | Counter(surface.not_covered))
    recorded = (path for baseline in baselines for path in baseline.recipe.paths if not paths)
    return _ordered(
        result._replace(missing_paths=sorted({path for path in recorded if not (project.root / path).exists()}))
    )


def against(project: Project, revision: str, paths: Sequence[str] = ()) -> Comparison:
    """Compare the surfaces of a commit and of the working tree."""
    repository, now = Repository(project.root), Sources.of(project)
    stored = files_of(repository, commit := repository.commit(revision))
    blobs = {project.tree.from_top(file.path): file.blob for file in stored if file.is_file}
    own = {path: blob for path, blob in blobs.items() if is_within(path, "") and not project.excluded.match(path)}
    then = Sources.in_git(repository, own, now.parses)
    old = symbols.surface(then, symbols.scope_of(then.files, paths or [""]))
    new = symbols.surface(now, symbols.scope_of(now.files, paths or [""]), surfaces.by_name(old.entries))
    if not (old.entries or new.entries or old.unparsed or new.unparsed):
        raise CannotTell(
            "nothing-to-check", f"Nothing public is in {some(paths) or 'the project'}.", "Name other paths."
        )
    changes = surfaces.compare(old.entries, new)
    for unparsed in (found for found in old.unparsed if found not in new.unparsed):
        changes.append(
            Change(Kind.UNKNOWN, unparsed.path, None, None, f"at {revision}, {unparsed.reason}", unparsed.path)
        )
    return _ordered(Comparison([], Covered(len(old.entries)), new.not_covered, changes, [], [], commit))


def accept(project: Project, name: str, subject: str, reason: str, *, dry_run: bool = False) -> list[Accepted]:
    if not reason.strip():
        raise UsageError("usage", "The reason is empty.", "Say why the break is right, and what callers must do.")
    baseline, broken = _required(project, name), compare(project, [name]).of_kind(Kind.BROKEN)
    broken = [change for change in broken if not change.subject.startswith("invariant ")]
    accepted = [Accepted(*change[1:4], reason.strip()) for change in broken if change.subject == subject]
    if not accepted:
        fix = did_you_mean(
            subject, (change.subject for change in broken), "`sayso baseline compare` shows the subjects."
        )
        raise UsageError("usage", f"`{subject}` is no open break of the baseline `{name}`.", fix)
    if not dry_run:
        file.write(project, name, baseline._replace(accepted=[*baseline.accepted, *accepted]))
    return accepted


def _required(project: Project, name: str) -> Baseline:
    if not (baseline := file.read(project, name)):
        fix = (
            f"Pass --name with one of: {', '.join(known)}."
            if (known := file.names(project))
            else "Run `sayso baseline capture PATH`."
        )
        raise UsageError("no-baseline", f"There is no baseline `{name}`.", fix)
    return baseline


def _require_replaceable(project: Project, name: str, recipe: Recipe, replace: bool) -> None:
    if not replace:
        fix = "Compare with it, choose another --name, or pass --replace."
        raise SaysoError("exists", f"The baseline {file.path_of(name)} exists already.", fix)
    found = compare(project, [name])
    if found.of_kind(Kind.BROKEN) and recipe.paths:
        found = compare(project, [name], recipe.paths)
    if hidden := [change.subject for change in found.changes if change.kind is not Kind.ADDED]:
        message = f"Replacing it would hide {counted(len(hidden), 'change')}: {some(hidden)}."
        raise SaysoError("open-breaks", message, "Repair each, or run `sayso baseline accept SUBJECT --reason TEXT`.")


def _require_present(project: Project, paths: Sequence[str]) -> None:
    for path in paths:
        if project.tree.find(path).kind not in (FileKind.FILE, FileKind.FOLDER):
            raise UsageError("no-such-path", f"{path} does not exist, or git ignores it.", "Check the spelling.")


def _require_sound(project: Project, recipe: Recipe) -> None:
    _require_present(project, recipe.paths)
    if recipe.suite.command and not recipe.suite.reports:
        raise UsageError("usage", "--tests needs --junit.", "Name the report that the command writes.")
    for mask in recipe.conditions.masks:
        try:
            re.compile(mask)
        except re.error as error:
            raise UsageError("usage", f"The mask {mask!r} is no regular expression: {error}.", "Correct it.") from error


def _tied(invariant: Invariant, recipe: Recipe, tests: outcomes.Outcomes) -> Invariant:
    """A guard may be given as the end of a test's name, or as any part of a probe's command."""
    guards = [
        *(probe.subject for probe in recipe.probes),
        *(f"test {name}" for name, was in tests.items() if was == "passed"),
    ]
    given = invariant.guard
    exact = [guard for guard in (MANUAL, *guards) if given in (guard, guard.partition(" ")[2])]
    near = [guard for guard in guards if guard.endswith(given) or (guard.startswith("probe") and given in guard)]
    if len(found := exact or near) != 1:
        problem = f"fits {some(found)}" if found else "is no probe, and no test that passes"
        fix = did_you_mean(given, guards, "Name one probe or one test, or write `manual`.")
        raise UsageError("usage", f"`{given}`, the guard of an invariant, {problem}.", fix)
    return invariant._replace(guard=found[0])


def _behaviour(project: Project, baseline: Baseline, scope: symbols.Scope) -> Iterator[Change]:
    recipe = baseline.recipe
    yield from formats.compare(project, recipe.formats, baseline.formats)
    for probe, observed in zip(recipe.probes, baseline.observations, strict=True):
        try:
            yield from probes.compare(probe, observed, probes.observe(project, probe, recipe.conditions))
        except CannotTell as error:
            yield Change(Kind.UNKNOWN, probe.subject, None, None, f"{error.message} {error.fix}")
    try:
        yield from outcomes.compare(
            baseline.outcomes, outcomes.observe(project, recipe.suite, scope, recipe.conditions.timeout)
        )
    except CannotTell as error:
        yield Change(Kind.UNKNOWN, "tests", None, None, f"{error.message} {error.fix}")


def _invariants(baseline: Baseline, changes: list[Change]) -> Iterator[Change]:
    listings = {probe.subject for probe in baseline.recipe.probes if probe.is_listing}
    for text, guard in baseline.recipe.invariants:
        starts = (f"{guard}: ", *["line "] * (guard in listings), *["tests: "] * guard.startswith("test "))
        kinds = {change.kind for change in changes if f"{change.subject}: ".startswith(starts)}
        if kind := next((kind for kind in (Kind.BROKEN, Kind.UNKNOWN) if kind in kinds), None):
            yield Change(kind, f"invariant {text}", None, None, f"its guard is {kind}: {guard}")


def _covered(baselines: list[Baseline]) -> Covered:
    counts = ((*found[1:5], found.recipe.invariants) for found in baselines)
    return Covered(*(sum(map(len, parts)) for parts in zip(*counts, strict=True)))


def _ordered(result: Comparison) -> Comparison:
    return result._replace(
        changes=sorted(dict.fromkeys(result.changes), key=lambda change: ([*Kind].index(change.kind), change.subject))
    )
