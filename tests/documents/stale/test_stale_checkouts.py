"""What one checkout has found serves another, and only where that one would have found the same."""

import shutil

import pytest

from sayso.documents.stale import judging, old_code
from sayso.git import commits, moves
from tests.support.sandbox import Sandbox
from tests.support.stale import CODE, INVOICE, MOVE_INVOICE, RENAME_FUNCTION, stale

TEXT = "Call `total_with_tax()` in `src/shop/invoice.py`, run `make seed`, and see [it](src/shop/invoice.py).\n"
RENAMED = RENAME_FUNCTION["src/shop/invoice.py"]
CHANGES = {"src/shop/invoice.py": "", "src/app/invoice.py": RENAMED, "Makefile": "test:\n\ttrue\n"}
REMOTE = "https://example.invalid/team/shop.git"


@pytest.fixture
def origin(box):
    box.commit(CODE | {"a.md": TEXT}).commit(CHANGES)
    box.git("config", "uploadpack.allowFilter", "true")
    return box


@pytest.fixture
def same_as_uncached(tmp_path, monkeypatch):
    def report_of(checkout):
        checkout.settle()
        report = checkout.json("check")
        assert checkout.json("check") == report
        with monkeypatch.context() as patch:
            patch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "empty"))
            assert checkout.json("check") == report
        shutil.rmtree(tmp_path / "empty")
        return report

    return report_of


def clone_of(box, name, *options):
    clone = Sandbox(box.root.with_name(name))
    source = box.root.as_uri() if options else str(box.root)
    clone.git("clone", *options, source, ".")
    clone.git("remote", "set-url", "origin", REMOTE)
    return clone


def worktree_of(box, name, *options):
    worktree = Sandbox(box.root.with_name(name))
    box.git("worktree", "add", "--detach", str(worktree.root), *options)
    return worktree


def reading_blobs(monkeypatch):
    read = []
    read_all = commits.LocalBlobs.read_all
    monkeypatch.setattr(commits.LocalBlobs, "read_all", lambda self, ids: read.extend(ids) or read_all(self, ids))
    return read


@pytest.mark.parametrize("another", [clone_of, worktree_of])
def test_a_new_checkout_judges_nothing(origin, monkeypatch, another):
    first = another(origin, "first")
    second = another(origin, "second")
    second.settle()
    report = first.json("check")
    assert len(report["findings"]) > 1
    monkeypatch.delattr(judging, "judge_documents")
    monkeypatch.delattr(commits, "commits_between")
    moves_in = moves.moves_in
    monkeypatch.setattr(moves, "moves_in", lambda top, unknown: pytest.fail() if unknown else moves_in(top, unknown))
    assert second.json("check") == report


def test_switching_back_judges_nothing(origin, monkeypatch):
    origin.settle()
    report = origin.json("check")
    origin.write({"$": "git switch --detach HEAD~"}).settle()
    assert stale(origin) == []
    origin.write({"$": "git switch main"}).settle()
    monkeypatch.delattr(judging, "judge_documents")
    assert origin.json("check") == report


def test_a_search_goes_on_from_a_sibling_branch(origin, monkeypatch):
    origin.commit({"b.md": "See `never_here_at_all()`.\n"})
    first = worktree_of(origin, "first").commit({"src/shop/other.py": "ROWS = 1\n"})
    second = worktree_of(origin, "second").commit({"src/shop/other.py": "ROWS = 2\n"})
    second.settle()
    found = stale(first)
    read = reading_blobs(monkeypatch)
    assert stale(second) == found
    assert read == [second.git("rev-parse", "HEAD:src/shop/other.py")]


def without_old_invoice(box):
    clone = clone_of(box, "other")
    blob = clone.git("rev-parse", "HEAD~:src/shop/invoice.py")
    (clone.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    return clone


DIFFERENCES = {
    "shallow": lambda box: clone_of(box, "other", "--depth=1"),
    "without blobs": lambda box: clone_of(box, "other", "--filter=blob:none"),
    "without trees": lambda box: clone_of(box, "other", "--filter=tree:0"),
    "a lost object": without_old_invoice,
    "grafted": "git rev-parse HEAD > .git/info/grafts",
    "an ignored file": "echo invoice.py > .git/info/exclude && echo > src/shop/invoice.py",
    "edited code": "echo 'def total_with_tax(): pass' > src/shop/other.py",
    "an edited manifest": "echo seed: >> Makefile",
    "sparse": "git update-index --skip-worktree tools/seed_data.sh && rm tools/seed_data.sh",
    "a staged move": "git mv tools/seed_data.sh tools/sow.sh",
    "another remote": "git remote set-url origin https://example.invalid/team/fork.git",
}


@pytest.mark.parametrize("is_first", [True, False], ids=["first", "second"])
@pytest.mark.parametrize("difference", DIFFERENCES)
def test_nothing_passes_between_clones_that_differ(origin, same_as_uncached, difference, is_first):
    address = "https://example.invalid/team/shop/blob/main/gone.md"
    origin.commit({"b.md": f"Run `tools/seed_data.sh`, and see [this]({address}).\n"}).git("reset", "--soft", "HEAD~")
    origin.git("commit", "--amend", "--no-edit")
    usual = clone_of(origin, "usual")
    change = DIFFERENCES[difference]
    if isinstance(change, str):
        other = clone_of(origin, "other").write({"$": change})
    else:
        other = change(origin)
    if difference == "sparse":  # the same files are there, but one clone has deleted what the other leaves out
        usual.write({"tools/seed_data.sh": ""})
    first, second = (other, usual) if is_first else (usual, other)
    assert same_as_uncached(first) != same_as_uncached(second)


def test_an_object_that_is_lost_from_a_later_commit_is_a_gap(origin, same_as_uncached):
    origin.commit({"b.md": "See `short_lived_name()`.\n"})
    assert same_as_uncached(origin)["unchecked"] == {}
    origin.commit({"notes.txt": "1\n"}).commit({"src/brief.py": "def short_lived_name(): pass\n"})
    blob = origin.git("rev-parse", "HEAD:src/brief.py")
    origin.commit({"src/brief.py": ""})
    (origin.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert same_as_uncached(origin)["unchecked"] == {"partial-history": 1}


def test_the_name_of_the_folder_is_a_premise(box, same_as_uncached):
    box.commit(CODE | {"a.md": "```sh\ncd store\nmake seed\n```\n"}).commit({"Makefile": "test:\n"})
    named, other = worktree_of(box, "store"), worktree_of(box, "other")
    assert [len(same_as_uncached(checkout)["findings"]) for checkout in (named, other, named)] == [1, 0, 1]


def test_a_replace_ref_changes_nothing(origin, same_as_uncached):
    replaced = clone_of(origin, "replaced").write({"$": "git replace --graft HEAD"})
    assert same_as_uncached(replaced) == same_as_uncached(clone_of(origin, "usual"))


def test_a_submodule_is_no_gap(origin, same_as_uncached):
    origin.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},src/lib.py")
    origin.git("commit", "--message", "Add a submodule")
    origin.write({"$": "git rm --cached src/lib.py"}).commit({"b.md": "See `never_here_at_all()`.\n"})
    assert same_as_uncached(origin)["unchecked"] == {}


def test_a_failure_of_git_reaches_no_other_checkout(origin, monkeypatch, same_as_uncached):
    first, second = worktree_of(origin, "first"), worktree_of(origin, "second")
    second.settle()
    with monkeypatch.context() as patch:
        patch.setattr(commits.LocalBlobs, "read_all", lambda self, ids: {})
        assert first.json("check")["unchecked"] == {"partial-history": 1}
    assert same_as_uncached(second)["unchecked"] == {}


def test_a_merge_into_a_long_history_gives_the_same_answer_warm_or_cold(box, monkeypatch, same_as_uncached):
    monkeypatch.setattr(old_code, "_SAMPLE_BYTES", 0)

    def commit_on(day, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-01-{day:02}T12:00:00Z")
        box.commit(files)

    commit_on(1, {"src/shop/other.py": "\n"})
    box.git("switch", "--create", "topic")
    commit_on(2, {"src/shop/invoice.py": INVOICE})
    commit_on(4, MOVE_INVOICE | {"src/shop/bill.py": RENAMED})
    box.git("switch", "main")
    commit_on(3, {"a.md": "Call `total_with_tax()`.\n"})
    assert same_as_uncached(box)["unchecked"] == {"long-history": 1}
    box.git("merge", "topic")
    assert [finding["subject"] for finding in same_as_uncached(box)["findings"]] == ["total_with_tax"]
