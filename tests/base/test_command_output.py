import os
import sys

import pytest

from sayso.base import run_command
from sayso.base.command_output import legible


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("\x1b[1;31mFAILED\x1b[0m a", "FAILED a"),
        ("test result: \x1b[32mok\x1b(B\x1b[m.", "test result: ok."),
        ("\x1b]8;;file:///a.py\x1b\\a.py\x1b]8;;\x07", "a.py"),
        ("\x1b[?25l1 of 2\r\x1b[2K2 of 2\r\ndone\r\n", "1 of 2\n2 of 2\ndone\n"),
        ("[31m is no colour", "[31m is no colour"),
    ],
)
def test_output_is_made_legible(printed, expected):
    assert legible(printed) == expected


def test_the_text_reaches_further_back_than_the_tail(tmp_path):
    script = "print('\\x1b[31mfirst\\x1b[0m'); print('x' * 100_000); print('\\x1b[31mlast')"
    run = run_command.run([sys.executable, "-c", script], tmp_path, os.environ, 60)
    assert run.text == "first\n" + "x" * 100_000 + "\nlast\n"
    assert "first" not in run.tail
    assert run.tail.endswith("x\nlast\n")


def test_the_middle_of_a_very_long_output_is_left_out(tmp_path):
    script = "print('first'); print('x' * 20_000_000); print('last')"
    run = run_command.run([sys.executable, "-c", script], tmp_path, os.environ, 60)
    assert run.text.startswith("first\n")
    assert run.text.endswith("x\nlast\n")
    assert len(run.text) < 17_000_000
