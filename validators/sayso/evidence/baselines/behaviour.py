"""Compare what the code does with what a baseline holds: its formats, probes and tests."""

from collections.abc import Iterator

from sayso.base.errors import CannotTell
from sayso.evidence.baselines import formats, probes, suites, suites_version_1
from sayso.evidence.baselines.changes import BaselineChange, unknown_change
from sayso.evidence.baselines.code_state import CodeState
from sayso.evidence.baselines.file import baseline_path
from sayso.evidence.baselines.model import Baseline
from sayso.project.project import Project
from sayso.symbols.model import SurfaceScope


def compare(project: Project, name: str, baseline: Baseline, scope: SurfaceScope) -> Iterator[BaselineChange]:
    """Yield the changes in behaviour. What cannot be run or read is unknown."""
    recipe = baseline.recipe
    runs_commands = bool(recipe.probes or recipe.suite.command)
    code_before = CodeState(project).digest() if runs_commands else None
    yield from formats.compare(project, recipe.formats, baseline.formats, exact=baseline.version > 1)
    yield from _compare_probes(project, baseline)
    try:
        yield from _compare_tests(project, name, baseline, scope)
    except CannotTell as error:
        yield unknown_change(suites.SUBJECT, f"{error.message} {error.fix}")
    if runs_commands and CodeState(project).digest() != code_before:
        yield unknown_change("the working tree", "It changed while the commands ran. Compare again.")


def _compare_probes(project: Project, baseline: Baseline) -> Iterator[BaselineChange]:
    recipe = baseline.recipe
    for probe, old_observation in zip(recipe.probes, baseline.observations, strict=True):
        try:
            new_observation = probes.observe(project, probe, recipe.conditions)
        except CannotTell as error:
            yield unknown_change(probe.subject, f"{error.message} {error.fix}")
        else:
            yield from probes.compare(probe, old_observation, new_observation)


def _compare_tests(project: Project, name: str, baseline: Baseline, scope: SurfaceScope) -> Iterator[BaselineChange]:
    recipe = baseline.recipe
    if not recipe.suite.reports and not baseline.outcomes:
        return
    if baseline.version == 1:
        yield from suites_version_1.compare(project, baseline, baseline_path(name), scope)
    else:
        yield from suites.compare(project, recipe.suite, recipe.conditions, baseline.outcomes, baseline.origin)
