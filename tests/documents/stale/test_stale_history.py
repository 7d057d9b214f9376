"""Histories that are short, partial, long or rewritten, and what is kept between runs."""

import json
import shutil
import subprocess
import sys

import pytest

from sayso.documents.stale import old_code
from sayso.git import commits
from tests.support.sandbox import Sandbox
from tests.support.stale import CODE, INVOICE, MOVE_INVOICE, RENAME_FUNCTION, after, stale

TEXT = "Call `total_with_tax()` in `src/shop/invoice.py`, and run `make seed`."
REMOVALS = {"src/shop/invoice.py": "", "Makefile": "test:\n\ttrue\n"}
ALL_THREE = [("stale/symbol", "total_with_tax"), ("stale/path", "src/shop/invoice.py"), ("stale/command", "seed")]


def clone_of(box, *options):
    clone = Sandbox(box.root.with_name("clone"))
    box.git("config", "uploadpack.allowFilter", "true")
    clone.git("clone", *options, box.root.as_uri(), ".")
    return clone


@pytest.mark.parametrize("start", [{}, {"$": "git init"}], ids=["no repository", "no commit"])
def test_no_history(box, start):
    box.write({"Makefile": "test:\n", "a.md": f"{TEXT}\n", "b.md": "A `word` is no name.\n"} | start)
    assert box.json("check", code=0)["unchecked"] == {"no-history": 1}


def test_a_shallow_clone_says_what_it_cannot_judge_until_it_is_deepened(box):
    after(box, TEXT, REMOVALS)
    clone = clone_of(box, "--depth=1")
    clone.settle()
    assert "Not checked: 3 shallow-history." in clone.run("check").output
    clone.git("fetch", "--unshallow")
    assert (stale(clone), clone.json("check")["unchecked"]) == (ALL_THREE, {})


def test_a_shallow_clone_sees_an_uncommitted_deletion(box):
    box.commit(CODE).commit({"a.md": f"{TEXT}\n"})
    assert stale(clone_of(box, "--depth=1").write(REMOVALS)) == ALL_THREE


def test_a_shallow_clone_keeps_the_suppressions_that_it_cannot_judge(box):
    after(box, f"{TEXT}\n\nSee `LATE_FEE`. <!-- sayso-ignore: stale/* -->", REMOVALS)
    box.run("check", "--suppress-all")
    clone = clone_of(box.commit(), "--depth=1")
    clone.json("check", "--strict", code=0)
    clone.run("check", "--prune-suppressions")
    assert clone.git("status", "--short") == ""


@pytest.mark.parametrize(
    ("left_out", "found", "unjudged"), [("blob:none", [("stale/path", "src/shop/invoice.py")], 2), ("tree:0", [], 3)]
)
def test_a_partial_clone_fetches_nothing(box, left_out, found, unjudged):
    after(box, TEXT, REMOVALS)
    clone = clone_of(box, f"--filter={left_out}")
    objects = clone.git("count-objects", "-v")
    assert (stale(clone), clone.json("check")["unchecked"]) == (found, {"partial-history": unjudged})
    assert clone.git("count-objects", "-v") == objects


def test_a_long_history_is_searched_where_the_name_was_cited(box, monkeypatch):
    monkeypatch.setattr(old_code, "_SAMPLE_BYTES", 0)
    box.commit(CODE | {"a.md": "Call `total_with_tax()`.\n"}).commit({"$": "git mv a.md b.md"})
    box.commit({"src/shop/invoice.py": ""}).commit({"$": "git mv b.md c.md", "d.md": "See `InvoiceBook`.\n"})
    assert (stale(box), box.json("check")["unchecked"]) == ([("stale/symbol", "total_with_tax")], {"long-history": 1})


def test_an_uncommitted_removal_is_found_in_a_long_history(box, monkeypatch):
    monkeypatch.setattr(old_code, "_SAMPLE_BYTES", 0)
    box.commit({"a.md": "Call `total_with_tax()`.\n"}).commit(CODE).commit({"b.md": "# Later\n"})
    assert stale(box) == []
    assert stale(box.write({"src/shop/invoice.py": ""})) == [("stale/symbol", "total_with_tax")]


def test_without_a_parser_what_only_one_could_tell_is_counted(box):
    code = "export function sendReceipt() {}\nexport class Cart {\n  emptyAll() {}\n}\n"
    box.commit({"a.md": "Call `sendReceipt()` and `emptyAll()`.\n", "a.ts": code}).commit({"a.ts": ""}).settle()
    program = "import sys; sys.modules['tree_sitter'] = None; from sayso.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "check", "--json"], cwd=box.root, capture_output=True)
    report = json.loads(done.stdout)
    assert [finding["subject"] for finding in report["findings"]] == ["sendReceipt"]
    assert report["unchecked"] == {"no-parser": 1}
    assert stale(box) == [("stale/symbol", "sendReceipt"), ("stale/symbol", "emptyAll")]


def test_another_branch_is_not_this_history(box):
    box.commit({"a.md": f"{TEXT}\n"}).write({"$": "git switch --create topic"})
    assert stale(box.commit(CODE).commit(REMOVALS)) == ALL_THREE
    assert stale(box.write({"$": "git switch main"})) == []


def test_settings_do_not_change_what_the_log_says(box):
    box.commit(CODE | {"a.md": f"{TEXT}\n"}).commit(REMOVALS)
    for key, value in [("log.showRoot", "false"), ("diff.renames", "copies"), ("color.ui", "always")]:
        box.git("config", key, value)
    box.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert stale(box) == ALL_THREE


def test_the_cache_changes_no_answer(box, tmp_path):
    steps = [
        {"$": "git init"} | CODE | {"a.md": f"{TEXT}\n\nSee `gross_total`.\n"},
        {"$": "git add --all && git commit -m One"},
        RENAME_FUNCTION,
        {"$": "git commit -am Two"},
        {"web/src/other.ts": "export const total_with_tax = 1\n"},
        {"web/src/other.ts": "export {}\n"},
        {"b.md": "See `LATE_FEE` and `not_here_yet()`.\n"},
        {"b.md": "See `not_here_yet()` and `addToCart`.\n"},
        {"web/src/cart.ts": "export {}\n"},
        {"b.md": "---\nrole: canonical\nsupersedes: a.md\n---\n"},
        {"b.md": "Nothing.\n"},
        REMOVALS,
        {"$": "git commit -a --amend -m Three && git reflog expire --expire=now --all && git gc --prune=now"},
        {".gitignore": "other\n"},
        {".gitignore": "invoice.py\n"},
        {"Makefile": CODE["Makefile"], "src/shop/bill.py": INVOICE},
    ]
    reports = []
    for step in steps:
        box.write(step).settle()
        reports.append(box.json("check"))
        assert box.json("check") == reports[-1]
        kept = shutil.move(tmp_path / "cache", tmp_path / "kept")
        assert box.json("check") == reports[-1], step
        shutil.rmtree(tmp_path / "cache")
        shutil.move(kept, tmp_path / "cache")
    assert [len(report["findings"]) for report in reports] == [0, 0, 1, 1, 0, 1, 1, 1, 2, 0, 1, 4, 3, 3, 2, 0]


def test_a_new_commit_costs_only_that_commit(box, monkeypatch):
    box.commit(CODE | {"a.md": "See `never_here_at_all()` and `src/never.py`.\n"}).commit(MOVE_INVOICE).settle()
    stale(box)
    box.commit({"src/shop/other.py": "ROWS = 1\n"}).settle()
    read_commits, read_blobs = [], []
    commits_between, read_all = commits.commits_between, commits.LocalBlobs.read_all

    def noting_commits(*args):
        found = commits_between(*args)
        read_commits.extend(commit.id for commit in found)
        return found

    monkeypatch.setattr(commits, "commits_between", noting_commits)
    monkeypatch.setattr(commits.LocalBlobs, "read_all", lambda self, ids: read_blobs.extend(ids) or read_all(self, ids))
    stale(box)
    assert [*read_commits, *read_blobs] == box.git("rev-parse", "HEAD", "HEAD:src/shop/other.py").split()


def test_history_is_not_read_while_every_name_resolves(box, monkeypatch):
    monkeypatch.delattr(commits, "commits_between")
    assert stale(box.commit(CODE | {"a.md": f"{TEXT}\n"})) == []
