"""The risk of a change: a sum of named signals, and facts that force a review."""

from collections.abc import Iterator
from enum import StrEnum
from math import sqrt
from typing import NamedTuple

from sayso.base.wording import counted, some
from sayso.gate import history
from sayso.gate import sensitive_paths as ground
from sayso.gate.proposal import Proposal
from sayso.gate.risk.triggers import Facts
from sayso.git.patches import Patch
from sayso.symbols.languages.table import is_code, is_test

_FULL_SIZE = 2000  # lines
_REMOVED_LINE, _BINARY_FILE = 0.25, 50  # in added lines
_LINE = 500  # characters; a longer line counts as several
_FULL_CHURN, _FULL_FIXES = 20, 5  # commits


class Verdict(StrEnum):
    PROCEED = "proceed"
    REVIEW = "review"
    BLOCK = "block"


class Signal(NamedTuple):
    name: str
    points: float
    why: str
    forces_review: bool = False

    @property
    def worth(self) -> str:
        return "forces review" if self.forces_review else f"{self.points:g}"


class FileRisk(NamedTuple):
    path: str
    old_path: str | None  # if it was renamed
    status: str  # added, deleted, renamed or modified
    added: int
    removed: int
    binary: bool
    score: float
    signals: list[Signal]
    governed_by: list[str]

    @property
    def forces_review(self) -> bool:
        return any(signal.forces_review for signal in self.signals)


class Risk(NamedTuple):
    verdict: Verdict
    score: float
    why: str
    base: str
    merge_base: str
    tree: str
    signals: list[Signal]
    files: list[FileRisk]  # the riskiest first
    shallow: bool  # whether churn and fixes rest on less history than there is
    unchecked: dict[str, int]

    @property
    def cautions(self) -> Iterator[str]:
        if self.shallow:
            yield "The history is shallow, so churn and past fixes may be too low."
        for reason, count in self.unchecked.items():
            yield f"Not checked for a broken API: {count:,} {reason}."


def assess(proposal: Proposal, facts: Facts | None = None) -> Risk:
    facts, settings = facts or Facts(proposal), proposal.policy.config.risk
    forced: dict[str, list[Signal]] = {}
    for path, name, why in facts.all():
        forced.setdefault(path, []).append(Signal(name, 0, why, forces_review=True))
    scorer = _Scorer(proposal)
    files = [scorer.file(patch, forced.get(patch.new.path, [])) for patch in proposal.patches]
    files.sort(key=lambda file: (not file.forces_review, -file.score, file.path))
    signals = [*scorer.size(proposal.patches), *_highest(files)]
    score, kinds = _sum(signals), [signal.name for signal in signals if signal.forces_review]
    if files and score >= settings.block:
        verdict, why = Verdict.BLOCK, f"the score is {settings.block:g} or more"
    elif kinds or (files and score >= settings.review):
        verdict, why = (
            Verdict.REVIEW,
            f"these force a review: {some(kinds, 12)}" if kinds else f"the score is {settings.review:g} or more",
        )
    else:
        verdict, why = Verdict.PROCEED, f"the score is below {settings.review:g}" if files else "nothing has changed"
    is_shallow = proposal.repository.is_shallow and proposal.history().commits < history.COMMITS
    unchecked = dict(sorted(facts.unchecked.items()))
    return Risk(
        verdict,
        score,
        why,
        proposal.base_name,
        proposal.merge_base,
        proposal.snapshot.tree,
        signals,
        files,
        is_shallow,
        unchecked,
    )


def _highest(files: list[FileRisk]) -> Iterator[Signal]:
    """Of each signal but size, the change has what its worst file has."""
    worst: dict[tuple[bool, str], Signal] = {}
    for file in files:
        for signal in (signal for signal in file.signals if signal.name != "size"):
            if (key := (signal.forces_review, signal.name)) not in worst or signal.points > worst[key].points:
                worst[key] = signal._replace(why=f"{file.path}: {signal.why}")
    yield from sorted(worst.values(), key=lambda signal: (signal.forces_review, -signal.points, signal.name))


def _sum(signals: list[Signal]) -> float:
    return round(sum(signal.points for signal in signals), 1)


class _Scorer:
    def __init__(self, proposal: Proposal) -> None:
        self._policy, self._history = proposal.policy, proposal.history()
        self._weights = self._policy.config.risk.weights._asdict()
        self._changed = {self._policy.local(patch.new.path) for patch in proposal.patches}
        self._has_tests = any(
            patch.added and (is_test(patch.new.path) or "#[test]" in map(str.strip, patch.added))
            for patch in proposal.patches
        )

    def file(self, patch: Patch, forced: list[Signal]) -> FileRisk:
        old, new, local = patch.old, patch.new, self._policy.local
        is_renamed, governors = old.path != new.path, self._policy.governors(old.path)
        signals = [*self.size([patch]), *self._signals(patch, governors), *forced]
        status = "added" if not old.exists else "deleted" if not new.exists else "renamed" if is_renamed else "modified"
        counts = len(patch.added), len(patch.removed), patch.is_binary
        return FileRisk(
            local(new.path), local(old.path) if is_renamed else None, status, *counts, _sum(signals), signals, governors
        )

    def size(self, patches: list[Patch]) -> list[Signal]:
        added, removed = sum(len(patch.added) for patch in patches), sum(len(patch.removed) for patch in patches)
        binary = sum(patch.is_binary for patch in patches)
        long = sum(len(line) // _LINE for patch in patches for line in patch.added)
        why = f"{added:,} added, {removed:,} removed" + f", {binary:,} binary" * bool(binary)
        why += f", {long:,} more for long lines" * bool(long)
        lines = added + long + removed * _REMOVED_LINE + binary * _BINARY_FILE
        return self._signal("size", sqrt(lines / _FULL_SIZE), why)

    def _signals(self, patch: Patch, governors: list[str]) -> Iterator[Signal]:
        path, before = patch.new.path, patch.old.path
        if word := ground.sensitive_word(path) or ground.sensitive_word(before):
            yield from self._signal("sensitive", 1, f"`{word}` is in its path")
        changes, repairs = self._history.changes[before], self._history.repairs[before]
        yield from self._signal("churn", changes / _FULL_CHURN, f"changed in {counted(changes, 'recent commit')}")
        yield from self._signal("fixes", repairs / _FULL_FIXES, f"repaired in {counted(repairs, 'recent commit')}")
        if is_code(path) and not is_test(path) and (patch.added or patch.removed):
            untouched = bool(governors) and self._changed.isdisjoint(governors)
            yield from self._signal(
                "untested", bool(patch.added) and not self._has_tests, "code changes, and no test does"
            )
            yield from self._signal("undocumented", untouched, f"what governs it is unchanged: {some(governors)}")
            yield from self._signal("unowned", not self._policy.is_owned(path), "nobody owns it")

    def _signal(self, name: str, share: float, why: str) -> list[Signal]:
        points = round(self._weights[name] * min(share, 1.0), 1)
        return [Signal(name, points, why)] * bool(points)
