"""What test runners print: how many tests ran, and which."""

from sayso.evidence.runners.all_runners import read_each_runner, read_test_run
from sayso.evidence.runners.run import TestRun

__all__ = ["TestRun", "read_each_runner", "read_test_run"]
