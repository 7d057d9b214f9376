"""Tie each invariant to the probe or the test that guards it, and report it when that guard breaks."""

from collections.abc import Iterator

from sayso.base.errors import UsageError
from sayso.base.wording import did_you_mean, name_a_few
from sayso.evidence.baselines import suites
from sayso.evidence.baselines.changes import AcceptedBreak, BaselineChange, ChangeKind
from sayso.evidence.baselines.junit import PASSED
from sayso.evidence.baselines.model import BaselineRecipe, Invariant
from sayso.evidence.baselines.outcomes import Outcomes

MANUAL_GUARD = "manual"
SUBJECT_PREFIX = "invariant "


def resolve_guard(invariant: Invariant, recipe: BaselineRecipe, outcomes: Outcomes) -> Invariant:
    """Return the invariant with its guard written in full."""
    given = invariant.guard
    guards = [probe.subject for probe in recipe.probes]
    guards += [f"test {name}" for name in outcomes]
    matches = [guard for guard in (MANUAL_GUARD, *guards) if _names_exactly(given, guard)]
    if not matches:
        matches = [guard for guard in guards if _names_in_part(given, guard)]
    if len(matches) != 1:
        problem = f"fits {name_a_few(matches)}" if matches else "is no probe and no test"
        fix = did_you_mean(given, guards, "Name one probe or one test, or write `manual`.")
        raise UsageError("usage", f"`{given}`, the guard of an invariant, {problem}.", fix)
    [guard] = matches
    if guard.startswith("test "):
        _require_passed(guard, outcomes)
    return invariant._replace(guard=guard)


def compare(recipe: BaselineRecipe, changes: list[BaselineChange]) -> Iterator[BaselineChange]:
    """Yield a change for each invariant whose guard is broken or unknown, given the other changes."""
    listings = {probe.subject for probe in recipe.probes if probe.is_listing}
    for text, guard in recipe.invariants:
        kinds = {change.kind for change in changes if _concerns_guard(change.subject, guard, listings)}
        for kind in (ChangeKind.BROKEN, ChangeKind.UNKNOWN):
            if kind in kinds:
                why = f"its guard is {kind}: {guard}"
                yield BaselineChange(kind=kind, subject=f"{SUBJECT_PREFIX}{text}", before=None, after=None, why=why)
                break


def left_to_a_person(recipe: BaselineRecipe, accepted: list[AcceptedBreak]) -> Iterator[str]:
    """Yield each invariant that nothing guards: it is manual, or a break of its test was accepted."""
    lost_tests = {entry.subject for entry in accepted if entry.subject.startswith("test ")}
    for text, guard in recipe.invariants:
        if guard == MANUAL_GUARD or guard in lost_tests:
            yield text


def _require_passed(guard: str, outcomes: Outcomes) -> None:
    for result in outcomes[guard.removeprefix("test ")]:
        if result.outcome != PASSED:
            message = f"`{guard}`, the guard of an invariant, is no test that passes: it is listed as {result.outcome}."
            raise UsageError("usage", message, "Make it pass, name another guard, or write `manual`.")


def _names_exactly(given: str, guard: str) -> bool:
    """Return whether `given` is the guard, with or without its first word, `probe` or `test`."""
    _first_word, _, name = guard.partition(" ")
    return given in (guard, name)


def _names_in_part(given: str, guard: str) -> bool:
    """Return whether `given` is any part of a probe's command, or the end of a test's name."""
    if guard.startswith("probe"):
        return given in guard
    return guard.endswith(given.removeprefix("test "))


def _concerns_guard(subject: str, guard: str, listings: set[str]) -> bool:
    if guard.startswith("test "):
        return subject in (guard, suites.SUBJECT)
    if guard in listings and subject.startswith("line "):  # the lines of a listing are subjects of their own
        return True
    return subject == guard or subject.startswith(f"{guard}: ")
