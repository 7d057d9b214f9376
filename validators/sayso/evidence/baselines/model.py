"""What a baseline holds."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.evidence.baselines.changes import AcceptedBreak
from sayso.evidence.baselines.formats import FormatFiles
from sayso.evidence.baselines.freshness import Origin
from sayso.evidence.baselines.outcomes import Outcomes
from sayso.evidence.baselines.probes import Observation, Probe, ProbeConditions
from sayso.evidence.baselines.suites import Suite
from sayso.symbols.model import SurfaceEntry

FORMAT_VERSION = 2


class Invariant(NamedTuple):
    """A promise in words, and what guards it."""

    text: str
    guard: str  # `probe COMMAND`, `test NAME` or `manual`


class BaselineRecipe(NamedTuple):
    """What a baseline looks at."""

    paths: Sequence[str] = ()
    probes: Sequence[Probe] = ()
    conditions: ProbeConditions = ProbeConditions()
    formats: Sequence[str] = ()
    suite: Suite = Suite()
    invariants: Sequence[Invariant] = ()


class Baseline(NamedTuple):
    """A recipe, what it found when it was captured, and the breaks that were accepted since."""

    recipe: BaselineRecipe
    entries: Sequence[SurfaceEntry]
    observations: Sequence[Observation]  # one for each probe
    formats: FormatFiles
    outcomes: Outcomes
    origin: Origin = Origin()  # of the outcomes
    accepted: Sequence[AcceptedBreak] = ()
    version: int = FORMAT_VERSION  # it says what the capture could see, so only a new capture raises it
