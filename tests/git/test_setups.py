"""Git as people have it: old, distrustful, or with another hash function."""

import os
import shutil

import pytest

from sayso.git import remote
from tests.support.sandbox import Sandbox

CHECKS = {"sayso.toml": '[checks]\nok = "true"\n'}


def error_of(box, command):
    return box.json(command, code=3)["error"]


@pytest.mark.parametrize("default", ["sha1", "sha256"])
@pytest.mark.parametrize("theirs", ["sha1", "sha256"])
def test_a_source_is_fetched_whatever_its_hash_function(box, tmp_path, monkeypatch, theirs, default):
    box.git("init", f"--object-format={theirs}")
    box.commit({"a.md": "# A\n"}).git("tag", "--message", "One", "v1")
    refs = ["main", "v1", "HEAD", box.git("rev-parse", "HEAD")]
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    for ref in refs:
        copy = Sandbox(tmp_path / "copies" / ref)
        remote.check_out(box.root.as_uri(), ref, copy.root)
        assert copy.read("a.md") == "# A\n"


def test_a_distrusted_owner_gets_the_advice_of_git(box, monkeypatch):
    box.commit(CHECKS)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if box.run("consolidate", "--local").exit_code == 0:
        pytest.skip("this git does not look at the owner")
    for command in ("verify", "consolidate"):
        assert f"git config --global --add safe.directory {box.root}" in error_of(box, command)["fix"]


def test_git_init_is_advised_only_where_there_is_no_repository(box):
    assert "git init" in error_of(box, "consolidate")["fix"]
    box.commit(CHECKS).write({".git/config": "[broken"})
    assert "git init" not in error_of(box, "consolidate")["fix"]


@pytest.mark.parametrize(
    "behaviour",
    [
        '*rev-list*) echo "usage: git rev-list" >&2; exit 129',
        "*--path-format*) echo --path-format=absolute; exit",
    ],
)
def test_a_git_that_is_too_old_is_named(box, tmp_path, monkeypatch, behaviour):
    box.commit(CHECKS)
    script = f"""#!/bin/sh
case "$*" in
*version) echo "git version 2.25.1"; exit;;
{behaviour};;
esac
exec "{shutil.which("git")}" "$@"
"""
    old = Sandbox(tmp_path / "old").write({"git": script})
    (old.root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(old.root), prepend=os.pathsep)
    error = box.json("consolidate", "--local", code=3)["error"]
    assert error["message"] == "Sayso needs git 2.34 or later, and this is git 2.25."
