"""The commands in the GitHub Action and the pre-commit hook, run as those tools run them."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.sandbox import REPOSITORY

SAYSO = Path(sys.executable).with_name("sayso")


@pytest.mark.parametrize(("strict", "code"), [("false", 0), ("true", 1)])
def test_the_action(box, strict, code):
    steps = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
    [step] = [step for step in steps if step.get("name") == "Check"]
    box.write({"my docs/a.md": "[x][undefined]\n"})
    inputs = {"SAYSO": str(SAYSO), "DIRECTORY": "my docs", "STRICT": strict}
    done = subprocess.run(["bash", "-ec", step["run"]], cwd=box.root, env=os.environ | inputs, capture_output=True)
    assert (done.returncode, done.stdout[:9]) == (code, b"::warning")


def test_the_hook_stops_a_commit_that_breaks_another_file(box):
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert (hook["pass_filenames"], hook["always_run"]) == (False, True)
    box.commit({"a.md": "[x](b.md#one)\n", "b.md": "# One\n"})
    box.write({".git/hooks/pre-commit": f"#!/bin/sh\n{shlex.quote(str(SAYSO.parent))}/{hook['entry']}\n"})
    (box.root / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        box.commit({"b.md": "# Two\n"})
    assert "a.md:1:1" in refused.value.stderr


def test_the_hook_shows_the_documents_that_a_commit_of_code_outdates(box):
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert hook["verbose"], "pre-commit would hide the warnings"
    box.commit({"a.md": "Run `make seed`.\n", "Makefile": "seed:\n"})
    box.write({".git/hooks/pre-commit": f"#!/bin/sh\n{shlex.quote(str(SAYSO.parent))}/{hook['entry']}\n"})
    (box.root / ".git/hooks/pre-commit").chmod(0o755)
    box.write({"Makefile": "test:\n"})
    done = subprocess.run(["git", "commit", "-am", "Drop it"], cwd=box.root, check=True, capture_output=True, text=True)
    assert "a.md:1:11: warning: `Makefile` no longer has `seed`." in done.stderr
