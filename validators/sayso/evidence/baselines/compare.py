"""Compare the working tree with baselines, or with a commit.

The structure of the code may change freely. What it offers and does may not change unnoticed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sayso import filetree
from sayso.base.errors import CannotTell, UsageError
from sayso.base.paths import is_within
from sayso.base.wording import name_a_few
from sayso.evidence.baselines import behaviour, invariants, surfaces, version_1
from sayso.evidence.baselines.changes import AcceptedBreak, BaselineChange, ChangeKind, unknown_change
from sayso.evidence.baselines.coverage import CoverageCounts, count_covered, count_symbols, idle_probes
from sayso.evidence.baselines.file import baseline_names, require_baseline
from sayso.evidence.baselines.model import Baseline
from sayso.git.repository import Repository
from sayso.git.snapshot import files_of
from sayso.project.project import Project
from sayso.symbols.model import SurfaceScope
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import Surface, read_surface, scope_of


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
    assumed: Sequence[str] = ()  # the test reports that Sayso did not see being made
    idle_probes: Sequence[str] = ()  # they say nothing about the code, and are not counted

    def of_kind(self, kind: ChangeKind) -> list[BaselineChange]:
        return [change for change in self.changes if change.kind is kind]


def compare_with_baselines(
    project: Project, names: Sequence[str] = (), paths: Sequence[str] = ()
) -> BaselineComparison:
    """Compare with every baseline, unless some are named. `paths` say where the code is now, if it has moved."""
    names = names or baseline_names(project)
    if not names:
        fix = "Run `sayso baseline capture PATH` before you change the code, or pass --against REV."
        raise CannotTell("no-baseline", "There is no baseline.", fix)
    require_present(project, paths)
    baselines = [require_baseline(project, name) for name in names]
    if count_covered(baselines) == CoverageCounts():
        message = f"There is nothing in the baseline {name_a_few(names)}."
        raise CannotTell("nothing-to-check", message, "Restore it from git, or delete it and capture again.")
    sources = SourceFiles.in_working_tree(project)

    changes: list[BaselineChange] = []
    accepted: list[AcceptedBreak] = []
    manual: list[str] = []
    not_covered: dict[str, int] = {}
    for name, baseline in zip(names, baselines, strict=True):
        scope = scope_of(sources.files, paths or baseline.recipe.paths)
        new_surface = _read_comparable_surface(baseline, sources, scope)
        differences = surfaces.compare(baseline.entries, new_surface)
        differences += behaviour.compare(project, name, baseline, scope)
        open_changes, accepted_breaks = _set_aside_accepted(differences, baseline.accepted)
        changes += open_changes
        changes += invariants.compare(baseline.recipe, open_changes)
        accepted += accepted_breaks
        manual += invariants.left_to_a_person(baseline.recipe, accepted_breaks)
        for suffix, count in new_surface.not_covered.items():
            not_covered[suffix] = max(count, not_covered.get(suffix, 0))  # baselines may overlap
    return BaselineComparison(
        baselines=list(names),
        covered=count_covered(baselines),
        not_covered=not_covered,
        changes=_in_report_order(changes),
        accepted=accepted,
        manual=manual,
        missing_paths=[] if paths else _missing_paths(project, baselines),
        assumed=_unobserved_reports(baselines),
        idle_probes=idle_probes(baselines),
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
        raise CannotTell("nothing-to-check", nothing_public(paths), "Name other paths.")
    changes = surfaces.compare(old.entries, new)
    for file in old.unparsed:
        if file not in new.unparsed:
            changes.append(unknown_change(file.path, f"at {revision}, {file.reason}", path=file.path))
    return BaselineComparison(
        baselines=[],
        covered=CoverageCounts(symbols=count_symbols(old.entries)),
        not_covered=new.not_covered,
        changes=_in_report_order(changes),
        accepted=[],
        manual=[],
        commit=commit,
    )


def require_present(project: Project, paths: Sequence[str]) -> None:
    """Refuse a path that is not in the project."""
    for path in paths:
        if project.tree.find(path).kind not in (filetree.EntryKind.FILE, filetree.EntryKind.FOLDER):
            raise UsageError("no-such-path", f"{path} does not exist, or git ignores it.", "Check the spelling.")


def nothing_public(paths: Sequence[str]) -> str:
    """Return the message for paths that have no public surface."""
    return f"Nothing public is in {name_a_few(paths) or 'the project'}."


def _read_comparable_surface(baseline: Baseline, sources: SourceFiles, scope: SurfaceScope) -> Surface:
    wanted = surfaces.symbols_by_name(baseline.entries)
    if baseline.version == 1:
        return version_1.read_comparable_surface(sources, scope, wanted)
    return read_surface(sources, scope, wanted)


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


def _unobserved_reports(baselines: list[Baseline]) -> list[str]:
    reports: set[str] = set()
    for baseline in baselines:
        if not baseline.recipe.suite.command:
            reports.update(baseline.recipe.suite.reports)
    return sorted(reports)


def _project_blobs(project: Project, repository: Repository, commit: str) -> dict[str, str]:
    """Return the blob of each of the project's files in a commit, by its path from the root."""
    blobs = {project.tree.from_top(file.path): file.blob for file in files_of(repository, commit) if file.is_file}
    return {path: blob for path, blob in blobs.items() if is_within(path, "") and not project.excluded.match(path)}


def _in_report_order(changes: list[BaselineChange]) -> list[BaselineChange]:
    """Return each change once, sorted by kind and then by subject."""
    kinds = list(ChangeKind)
    return sorted(dict.fromkeys(changes), key=lambda change: (kinds.index(change.kind), change.subject))
