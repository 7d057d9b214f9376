"""Ask `sayso prove` about a change."""

import shlex
import sys

from tests.support.runners import runner


def proof_of(box, before, after, command, fix="."):
    """Commit `before`, write `after`, and return what `prove` says of the command."""
    name, *arguments = shlex.split(command)
    program = sys.executable if name == "python" else runner(name)
    box.commit(before).write(after)
    files = box.snapshot()
    proof = box.json("prove", "--fix", *fix.split(), "--", program, *arguments)
    assert box.snapshot() == files
    return proof


def assert_proven(proof):
    assert (proof["proven"], proof["doubt"]) == (True, None), proof


def assert_refused(proof, words):
    """The proof is doubted or denied, for a reason that has these words."""
    assert not proof["proven"], proof
    assert words in f"{proof['why']} {proof['doubt']}", proof
