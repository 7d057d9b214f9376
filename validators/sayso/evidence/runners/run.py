"""A test run as its runner tells it, and the protocol of a module that reads one runner's output."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

_COUNT = re.compile(r"(?<!\d)(\d{1,12}) ([a-z]+)")


@dataclass(frozen=True, kw_only=True)
class TestRun:
    """The tests of a run. The names are only those that the runner printed, which may be none."""

    __test__ = False  # or pytest would collect this class

    passed: int = 0
    failed: int = 0
    skipped: int = 0  # also those that are expected to fail, or marked as to do
    is_counted: bool = True  # if not, the numbers only say that there were some
    hides_skips: bool = False  # a test that skipped itself may be among those that passed
    passed_names: frozenset[str] = frozenset()
    failed_names: frozenset[str] = frozenset()
    skipped_names: frozenset[str] = frozenset()

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped

    @property
    def ran_no_test(self) -> bool:
        """Whether there was no test, or all were skipped."""
        return self.passed == 0 and self.failed == 0


class Runner(Protocol):
    """A module that reads one runner's output."""

    def read(self, output: str) -> TestRun | None:
        """Return all of this runner's tests in the output, or None if it shows no sign of this runner."""


def counts_in(summaries: Iterable[str]) -> Counter[str]:
    """Add up the numbers in lines such as `2 failed, 1 passed`, by the word that follows each."""
    counts: Counter[str] = Counter()
    for summary in summaries:
        for number, word in _COUNT.findall(summary):
            counts[word] += int(number)
    return counts


def lines_like(pattern: str, output: str) -> list[str]:
    """Return the lines that start with a pattern, or just its group if it has one."""
    return re.findall(f"^{pattern}", output, re.MULTILINE)


def names_like(pattern: str, output: str) -> frozenset[str]:
    """Return the names that a pattern's group finds at the starts of lines, without the time that each took."""
    return frozenset(_without_duration(name) for name in lines_like(pattern, output))


def _without_duration(name: str) -> str:
    return re.sub(r" \(?[\d.]{1,20} ?m?s\)?$", "", name.strip())
