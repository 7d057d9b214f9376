"""Seeded scripts hold the rewriting to the real shells."""

import os
import random
from itertools import count

import pytest

from sayso.base import run_command
from tests.support.sandbox import program

# `step N` stands for any program. It says that it ran, and fails if it is the chosen one.
STEP = 'step() { echo "step $1"; : >"ran-$1"; test "$1" != "$FAILING"; }\n'
# Each `@` is a script of its own, and each `%` is a step.
SHAPES = [
    "@; @",
    "@ # it's why\n\n@",
    "{ @; } && %",
    "% &&\n  { @; }",
    "( @ ) || exit 1",
    "% || { echo why; exit 3; }",
    "{ @; } | cat",
    "% 2>&1 | ( cat; @ ) | tee -a log",
    "% | grep step | head -n 1",
    "( @ ) >>log",
    'echo "a $( % | cat ) b"',
    "value=$( %; % ); echo $value",
    "echo `%`",
    "for a in 1 2; do @; done",
    "echo a | while read a; do @; done",
    "if [ -f nothing ]; then :; elif true; then @; fi",
    "if ! % | tee -a log; then exit 1; fi",
    "case a in b) ;; a | c) @ ;; esac",
    "cat <<'E' | { cat; %; }\n$(it's) a | b\nE\n@",
    "[ -f nothing ] && exit 1; @",
    "false || echo $? | cat; @",
    'found=$(grep a /dev/null); echo "[$found]"; @',
    "% >>log & wait; @",
]


def generate(seed):
    chance = random.Random(seed)
    numbers = count(1)

    def script(depth):
        shape = chance.choice(SHAPES) if depth else "%"
        pieces = []
        for character in shape:
            if character == "@":
                pieces.append(script(depth - 1))
            elif character == "%":
                pieces.append(f"step {next(numbers)}")
            else:
                pieces.append(character)
        return "".join(pieces)

    return STEP + script(depth=3)


def outcome(run, shell, script, folder, failing=""):
    folder.mkdir()
    result = run([shell, "-c", script], folder, os.environ | {"FAILING": failing}, 60)
    files = {file.name: sorted(file.read_text().splitlines()) for file in folder.iterdir()}
    return result.exit_code, result.text, files


@pytest.fixture(params=["sh", "bash"])
def shell(request, tmp_path):
    """Return the system's shell, or bash under the name `sh`, as macOS has it."""
    link = tmp_path / "sh"
    link.symlink_to(program(request.param))
    return str(link)


@pytest.mark.parametrize("seed", range(20))
def test_a_script_runs_as_in_the_plain_shell_until_any_step_fails(tmp_path, shell, seed):
    script = generate(seed)
    exit_code, text, files = outcome(run_command.run, shell, script, tmp_path / "plain")
    assert exit_code == 0
    assert outcome(run_command.run_strictly, shell, script, tmp_path / "strict") == (0, text, files), script

    steps = [name.removeprefix("ran-") for name in files if name.startswith("ran-")]
    for step in steps:
        exit_code, _, _ = outcome(run_command.run_strictly, shell, script, tmp_path / step, failing=step)
        assert exit_code not in (0, None), f"step {step} of\n{script}"
