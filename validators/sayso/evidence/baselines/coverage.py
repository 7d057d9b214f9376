"""Count what some baselines hold."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.evidence.baselines.junit import UNNAMED_FAILURE, UNNAMED_TODO
from sayso.evidence.baselines.model import Baseline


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
        symbols=sum(len(baseline.entries) for baseline in baselines),
        probes=sum(len(baseline.observations) for baseline in baselines),
        formats=sum(len(baseline.formats) for baseline in baselines),
        tests=sum(_count_tests(baseline) for baseline in baselines),
        invariants=sum(len(baseline.recipe.invariants) for baseline in baselines),
    )


def _count_tests(baseline: Baseline) -> int:
    unnamed = (UNNAMED_FAILURE, UNNAMED_TODO)
    return sum(len(results) for name, results in baseline.outcomes.items() if name not in unnamed)
