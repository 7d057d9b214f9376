"""Compare the outcomes of two runs of a test suite. Tests that share a name are told apart by place, and counted."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.evidence.baselines.junit import FAILED, PASSED, SKIPPED, UNNAMED_FAILURE, UNNAMED_TODO

_WHY_BY_NEW_OUTCOME = {FAILED: "it now fails", SKIPPED: "it is now skipped", PASSED: "it now passes"}


class Result(NamedTuple):
    """How one test ended, and where it is."""

    outcome: str
    place: str = ""  # its report, file and suites

    def __str__(self) -> str:
        if self.place:
            return f"{self.outcome} in {self.place}"
        return self.outcome


Outcomes = Mapping[str, Sequence[Result]]  # the results of all tests with one name, by that name

_Verdict = tuple[ChangeKind, str]  # the kind of a change, and why

# A test's counterpart is sought with each of these keys in turn: the same, in the same place, moved, any other.
_PAIRING_KEYS: tuple[Callable[[Result], object], ...] = (
    lambda result: result,
    lambda result: result.place,
    lambda result: result.outcome,
    lambda result: None,
)


def parse_result(text: str) -> Result:
    """Return the result that `str` writes as this text."""
    outcome, _, place = text.partition(" in ")
    if outcome not in _WHY_BY_NEW_OUTCOME:
        raise ValueError(f"{outcome!r} is no outcome of a test")
    return Result(outcome=outcome, place=place)


def has_any(outcomes: Outcomes, outcome: str) -> bool:
    """Return whether some test has this outcome."""
    return any(result.outcome == outcome for results in outcomes.values() for result in results)


def compare(old: Outcomes, new: Outcomes, *, new_may_fail: bool = False) -> Iterator[BaselineChange]:
    """Yield one change for each name whose tests differ. A new test, or one that now passes, is an addition."""
    for name in {**old, **new}:
        old_results = old.get(name, ())
        new_results = new.get(name, ())
        if name == UNNAMED_FAILURE and not new_results:  # it was repaired, and no test is lost
            continue
        if name == UNNAMED_TODO:
            verdicts = list(_judge_todos(old, new))
        else:
            verdicts = list(_judge(old_results, new_results, new_may_fail))
        if not verdicts:
            continue
        breaks = [verdict for verdict in verdicts if verdict[0] is ChangeKind.BROKEN]
        kind, why = (breaks or verdicts)[0]
        has_namesakes = max(len(old_results), len(new_results)) > 1
        if has_namesakes:
            why = f"among its namesakes, {why}"
        yield BaselineChange(
            kind=kind,
            subject=f"test {name}",
            before=_describe(old_results, with_places=has_namesakes),
            after=_describe(new_results, with_places=has_namesakes),
            why=why,
        )


def _judge(old: Sequence[Result], new: Sequence[Result], new_may_fail: bool) -> Iterator[_Verdict]:
    """Yield a verdict on each difference between the tests of one name."""
    gone = list(old)
    added = list(new)
    for key in _PAIRING_KEYS:
        pairs, gone, added = _pair(gone, added, key)
        for before, after in pairs:
            if before.outcome != after.outcome:
                kind = ChangeKind.ADDED if after.outcome == PASSED else ChangeKind.BROKEN
                yield kind, _WHY_BY_NEW_OUTCOME[after.outcome]
    places = {result.place for result in new}
    for result in gone:
        # A test that fails is listed again for each retry, and by pytest for a teardown that fails too.
        is_repeat = result.outcome == FAILED and result.place in places
        if not is_repeat:
            yield ChangeKind.BROKEN, "it has vanished"
    for result in added:
        # A hook or an import that fails is reported as a test of its own.
        if result.outcome == FAILED and not new_may_fail:
            yield ChangeKind.BROKEN, "it is new, and fails"
        else:
            yield ChangeKind.ADDED, "it is new"


def _pair(
    old: list[Result], new: list[Result], key: Callable[[Result], object]
) -> tuple[list[tuple[Result, Result]], list[Result], list[Result]]:
    """Return the pairs of an old and a new result with the same key, and those of each side that are left."""
    waiting: dict[object, list[Result]] = {}
    for result in new:
        waiting.setdefault(key(result), []).append(result)
    pairs = []
    old_left = []
    for result in old:
        counterparts = waiting.get(key(result))
        if counterparts:
            pairs.append((result, counterparts.pop()))
        else:
            old_left.append(result)
    new_left = [result for results in waiting.values() for result in results]
    return pairs, old_left, new_left


def _judge_todos(old: Outcomes, new: Outcomes) -> Iterator[_Verdict]:
    """Yield a break if a report counts more new todos than it lists new tests: an old test has become one."""
    new_todos = len(new.get(UNNAMED_TODO, ())) - len(old.get(UNNAMED_TODO, ()))
    todo_places = {result.place for result in new.get(UNNAMED_TODO, ())}
    new_tests = 0
    for name, results in new.items():
        if name != UNNAMED_TODO and any(result.place in todo_places for result in results):
            new_tests += max(0, len(results) - len(old.get(name, ())))
    if new_todos > new_tests:
        yield ChangeKind.BROKEN, "a test that ran is now one, and the report does not say which"


def _describe(results: Sequence[Result], *, with_places: bool) -> str | None:
    if not results:
        return None
    if not with_places:
        return results[0].outcome
    return "\n".join(f"{count} {result}" for result, count in sorted(Counter(results).items()))
