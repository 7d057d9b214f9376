"""Every kind of edit, killed at every step, is afterwards whole or not made at all, and loses nobody's work."""

import os
import random
import re
import shlex
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

from tests.support.documents import BASE, canonical, page
from tests.support.killing import kill, run_disturbed
from tests.support.sandbox import Sandbox

INSTALL = "install --agent codex --skill consistency"
SMALL = {"sayso.toml": 'kb = ["kb"]\n', "kb/a.md": page("A", role="reference")}
LINKED = {"a/page.md": page("Page", "[z](../z.md)"), "z.md": page("Z", "[page](a/page.md)")}
TWO_ROUNDS = {"a.md": "[x](Guide.md#in-out)\n", "b.md": "[x](GUIDE.md)\n", "guide.md": "## In / Out\n"}
EDITS = {
    "mv a/page.md b/c/page.md": LINKED,
    "mv a b/c": LINKED,
    "supersede 2 4": BASE | {"kb/0004-keys.md": page("Keys", role="draft")},
    "adopt adr --owner Platform": {"adr/1-a.md": page("A", status="accepted")},
    "new --role owner Billing": SMALL,
    "init": {"README.md": "# Notes\n"},
    "pin kb/a.md a.py#f": BASE | {"kb/a.md": canonical("A", "a"), "a.py": "def f(): pass\n"},
    "check --fix": TWO_ROUNDS,
    "check --suppress-all": TWO_ROUNDS,
    "baseline capture a.py": {"a.py": "def f(): pass\n"},
    INSTALL: {"AGENTS.md": "# Mine\n"},
    "uninstall": {"AGENTS.md": "# Mine\n", "$": f"sayso {INSTALL}"},
    "export out": SMALL | {"kb/gone.md": page("Gone", role="reference"), "$": "sayso export out && rm kb/gone.md"},
}
THEIR_WORK = b"# Their work\n"


class Trial:
    """One edit, with the project as it is before and after, and a fresh copy for each run."""

    def __init__(self, box, command):
        box.git("init", "--quiet", "--template=")
        self._template = box.write(EDITS[command]).root
        self.arguments = shlex.split(command)
        self.before = box.snapshot()
        done = self.fresh_copy()
        assert done.run(*self.arguments).exit_code == 0
        self.after = done.snapshot()
        assert self.after != self.before

    def fresh_copy(self):
        root = self._template.with_name("copy")
        shutil.rmtree(root, ignore_errors=True)
        root.with_name("saved").unlink(missing_ok=True)
        root.with_name("output").write_text("")
        box = Sandbox(root)
        shutil.copytree(self._template, root, dirs_exist_ok=True)
        return box

    def touched_files(self):
        paths = self.before.keys() | self.after.keys()
        return sorted(path for path in paths if (self.before.get(path) or None) != (self.after.get(path) or None))


@pytest.mark.parametrize("command", EDITS)
def test_a_kill_at_every_step(box, command):
    trial = Trial(box, command)
    chance = random.Random(command)
    undone = 0
    for step in count(1):
        copy = trial.fresh_copy()
        if run_disturbed(copy, trial.arguments, {step: kill}) == 0:
            break
        if copy.snapshot() not in (trial.before, trial.after):
            assert "unfinished `sayso " in copy.run("check").output
            run_disturbed(copy, ["recover"], {chance.randint(1, 20): kill})
            undone += 1
        assert copy.run("recover").exit_code == 0
        assert copy.snapshot() == trial.before, step
    assert undone
    assert copy.snapshot() == trial.after


@pytest.mark.parametrize("command", EDITS)
def test_a_kill_at_every_step_with_a_second_writer(box, command):
    trial = Trial(box, command)
    chance = random.Random(command)
    for step in count(2):
        copy = trial.fresh_copy()
        theirs = chance.choice(trial.touched_files())
        save = saving(copy.root / theirs, by_renaming=chance.random() < 0.5)
        saves_first = chance.random() < 0.5
        actions = {step: kill}
        if saves_first:
            actions[chance.randint(max(1, step - 8), step - 1)] = save
        code = run_disturbed(copy, trial.arguments, actions)
        if code != -signal.SIGKILL and not has_saved(copy):
            break
        if not saves_first:
            save()
        assert_nothing_is_lost(trial, copy, theirs, output_of(copy) + copy.run("recover").output)


@pytest.mark.parametrize("command", ["mv a/page.md b/c/page.md", "check --fix", "uninstall"])
def test_a_second_writer_at_every_step(box, command):
    trial = Trial(box, command)
    for theirs in trial.touched_files()[:3]:
        for step in count(1):
            copy = trial.fresh_copy()
            run_disturbed(copy, trial.arguments, {step: saving(copy.root / theirs, by_renaming=step % 2)})
            if not has_saved(copy):
                break
            assert_nothing_is_lost(trial, copy, theirs, output_of(copy))


def has_saved(box):
    return box.root.with_name("saved").exists()


def output_of(box):
    return box.read("../output")


def saving(path, *, by_renaming):
    """Return a function that saves a file as an editor does: in place, or by renaming another over it."""
    home = next(folder.parent for folder in path.parents if folder.name == "copy")

    def save():
        (home / "saved").touch()
        path.parent.mkdir(parents=True, exist_ok=True)
        if by_renaming:
            (home / "unsaved").write_bytes(THEIR_WORK)
            os.replace(home / "unsaved", path)
        else:
            path.write_bytes(THEIR_WORK)

    return save


def assert_nothing_is_lost(trial, box, theirs, message):
    files = {path: content for path, content in box.snapshot().items() if content}
    kept = [Path(path).read_bytes() for path in re.findall(r"is in (/\S+)\.", message)]
    assert THEIR_WORK in [*files.values(), *kept]

    # Their file may have moved along with its folder, and a move may have left its own version beside it.
    name = Path(theirs).name
    outcomes = [without(trial.before, name), without(trial.after, name)]
    assert without(files, name) in outcomes, message


def without(snapshot, name):
    return {path: content for path, content in snapshot.items() if content and Path(path).name != name}
