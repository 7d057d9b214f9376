"""Count what some baselines hold."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.evidence.baselines.junit import UNNAMED_FAILURE, UNNAMED_TODO
from sayso.evidence.baselines.model import Baseline
from sayso.symbols.linking import MODULE
from sayso.symbols.model import IMPLICIT, SurfaceEntry


class CoverageCounts(NamedTuple):
    """How many things of each kind some baselines hold."""

    symbols: int = 0
    probes: int = 0
    formats: int = 0
    tests: int = 0
    invariants: int = 0


def count_covered(baselines: Sequence[Baseline]) -> CoverageCounts:
    """Return the sums over the baselines."""
    return CoverageCounts(
        symbols=sum(count_symbols(baseline.entries) for baseline in baselines),
        probes=sum(_count_probes(baseline) for baseline in baselines),
        formats=sum(len(baseline.formats) for baseline in baselines),
        tests=sum(_count_tests(baseline) for baseline in baselines),
        invariants=sum(len(baseline.recipe.invariants) for baseline in baselines),
    )


def count_symbols(entries: Sequence[SurfaceEntry]) -> int:
    """Return the number of declarations. The entry that holds a module's import path is none."""
    import_paths = [entry for entry in entries if entry.symbol.kind == MODULE and IMPLICIT in entry.symbol.traits]
    return len(entries) - len(import_paths)


def idle_probes(baselines: Sequence[Baseline]) -> list[str]:
    """Return the commands of the probes that say nothing about the code."""
    return [probe.command for baseline in baselines for probe in baseline.recipe.probes if probe.is_idle]


def _count_probes(baseline: Baseline) -> int:
    return sum(1 for probe in baseline.recipe.probes if not probe.is_idle)


def _count_tests(baseline: Baseline) -> int:
    unnamed = (UNNAMED_FAILURE, UNNAMED_TODO)
    return sum(len(results) for name, results in baseline.outcomes.items() if name not in unnamed)
