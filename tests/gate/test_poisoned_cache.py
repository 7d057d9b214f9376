"""A change's code and its author can write the user's cache, with valid checksums. No verdict may rest on it."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest

from sayso.base import cache
from tests.gate.conftest import POLICY
from tests.support.documents import BASE


@pytest.fixture
def forge(tmp_path):
    """Return a function that rewrites each stored value of one kind, through the store's own door."""

    def rewrite(kind, forged):
        with closing(sqlite3.connect(tmp_path / "cache/v2/store.sqlite")) as connection:
            rows = connection.execute("SELECT key FROM entries WHERE shelf = ?", [f"{kind} {cache.code_stamp()}"])
            keys = [key for (key,) in rows]
        assert keys
        store = cache.Store(kind)
        store.put_many({key: forged(value) for key, value in store.get_many(keys).items()})

    return rewrite


def hide_a_broken_link(branch, tmp_path):
    """Commit a link to a missing file, and have the cache say that it leads to one that is there."""
    branch.commit({"README.md": "# Shop\n\n[Notes](gone1.txt)\n"}).settle()
    assert branch.findings() == [("README.md", 3, "link/missing-file")]
    with closing(sqlite3.connect(tmp_path / "cache/v2/store.sqlite", isolation_level=None)) as connection:
        rows = connection.execute("SELECT shelf, key, value FROM entries WHERE shelf LIKE 'pages %'").fetchall()
        connection.execute("DELETE FROM entries")
    for shelf, key, value in rows:
        cache.Store(shelf.rpartition(" ")[0]).put_many({key: value.replace(b"gone1.txt", b"notes.txt")})
    assert branch.findings() == [], "the poison should work on a command that trusts the cache"


def without_authorities(packed):
    _, *rest = json.loads(packed)
    return cache.pack([{}, *rest])


def test_a_forged_page_does_not_open_the_gate(branch, tmp_path):
    hide_a_broken_link(branch, tmp_path)
    findings = branch.json("gate", "--verify", code=1)["findings"]
    assert "link/missing-file" in [finding["rule"] for finding in findings]


@pytest.mark.parametrize("command", [("gate", "--verify"), ("verify",)])
def test_a_check_that_runs_sayso_gets_no_cache_either(branch, tmp_path, command):
    branch.git("switch", "main")
    branch.commit({"sayso.toml": POLICY.replace("sh check.sh", f"{sys.executable} -m sayso check")})
    branch.git("switch", "-C", "topic")
    hide_a_broken_link(branch, tmp_path)
    assert [check["status"] for check in branch.json(*command, code=1)["checks"]] == ["failed"]


def test_a_forged_policy_misleads_only_the_advice(branch, forge):
    branch.commit({"kb/0003-rollout.md": ""})
    honest = branch.json("risk")
    assert honest["verdict"] != "proceed"
    forge("policy", without_authorities)
    assert branch.json("risk")["verdict"] == "proceed"

    assert branch.json("gate", "--verify", code=1)["risk"]["signals"] == honest["signals"]
    assert branch.json("review")["risk"]["signals"] == honest["signals"]
    assert branch.json("approve", "--key", "../kim")["verdict"] == honest["verdict"]


def test_what_decides_or_signs_leaves_no_cache(branch, tmp_path):
    branch.commit({"kb/0003-rollout.md": BASE["kb/0003-rollout.md"] + "Then all.\n"}).settle()
    branch.json("verify", code=0)
    branch.json("approve", "--key", "../lee", code=0)
    branch.json("gate", code=0)
    for command in ("review", "consistency", "provenance HEAD", "evidence list"):
        assert branch.run(*command.split()).exit_code != 2
    assert not (tmp_path / "cache").exists()


def test_a_new_worktree_finds_the_policy_of_its_base(branch, forge):
    branch.commit({"kb/0003-rollout.md": ""})
    assert branch.json("risk")["verdict"] != "proceed"
    forge("policy", without_authorities)
    branch.git("worktree", "add", "--detach", "../other")
    assert branch.run("-C", branch.root.parent / "other", "risk").stdout == branch.run("risk").stdout


@pytest.mark.parametrize("command", ["risk", "gate"])
def test_the_users_own_ignore_rules_hide_no_document_of_the_base(branch, tmp_path, command):
    branch.commit({path: text + "More.\n" for path, text in BASE.items() if path.endswith(".md")})
    with cache.switched_off():
        expected = branch.json(command)
    (tmp_path / "ignore").write_text("*.md\n")
    branch.git("config", "--global", "core.excludesFile", str(tmp_path / "ignore"))
    assert branch.json(command) == expected
