"""The three answers to whether one type serves for another."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from sayso.symbols.compatibility.faults import doubt


class Verdict(IntEnum):
    """The answers, from the worst to the best."""

    NO = 0
    MAYBE = 1
    YES = 2


def verdict_of(holds: bool) -> Verdict:
    return Verdict.YES if holds else Verdict.NO


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the worst of the verdicts, without asking for any after a no."""
    worst = Verdict.YES
    for verdict in verdicts:
        if verdict is Verdict.NO:
            return verdict
        worst = min(worst, verdict)
    return worst


def any_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the best of the verdicts, without asking for any after a yes."""
    best = Verdict.NO
    for verdict in verdicts:
        if verdict is Verdict.YES:
            return verdict
        best = max(best, verdict)
    return best


def faults_for(verdict: Verdict, fault: str) -> Iterator[str]:
    """Yield the fault for a no, and a doubt about it for a maybe."""
    if verdict is Verdict.NO:
        yield fault
    elif verdict is Verdict.MAYBE:
        yield doubt(fault)
