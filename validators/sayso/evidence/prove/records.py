"""What `prove` is asked, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple


class ProofCommand(NamedTuple):
    """The test's command, and how to run it on each side."""

    command: Sequence[str]
    repeat: int = 1
    timeout: float = 600


class ProofSide(NamedTuple):
    """How the test's runs ended on one side: with the fix, or without it."""

    exit_codes: list[int | None]  # None where the time ran out
    output: str  # an excerpt of the first failure's, or else the last run's


class Proof(NamedTuple):
    """Whether a test guards a fix. `proven` is None if Sayso cannot tell, as when it has a doubt."""

    proven: bool | None
    why: str
    doubt: str | None  # why a failure without the fix and a pass with it are not enough
    base: str
    paths: list[str]  # the files that were taken back
    kept: list[str]  # the changed files in --fix that belong to the test, and so were the same on both sides
    without_fix: ProofSide | None = None
    with_fix: ProofSide | None = None
    record: str | None = None
