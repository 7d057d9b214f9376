import shutil
import time

import pytest

from sayso.git import GitError, log
from sayso.git.command import GitTimeoutError
from tests.support.documents import BASE, canonical, page
from tests.support.sandbox import Sandbox

METER = "src/meter.py"
QUOTAS = "docs/quotas.md"
FILLER = "".join(f"Line {n} of the page.\n" for n in range(20))


def reasons(box, task="raise the limit", path=METER):
    documents = box.json("route", task, "--path", path, code=0)["documents"]
    return {document["path"]: document["why"] for document in documents}


def change_together(box, *documents, times=1, source=METER):
    for _ in range(times):
        box.commit({path: box.read(path) + "More.\n" for path in (source, *documents)})


@pytest.fixture
def metered(box):
    box.commit({"docs/limits.md": page("Limits", "Raise the limit."), QUOTAS: page("Quotas", FILLER), METER: FILLER})
    change_together(box, QUOTAS, times=2)
    return box


def test_a_document_that_changes_with_the_file_is_listed_and_says_why(metered):
    assert reasons(metered) == {
        "docs/limits.md": "matches raise, limit",
        QUOTAS: "changed with src/meter.py in 2 commits",
    }
    assert reasons(metered, path="src")[QUOTAS] == "changed with src in 2 commits"
    assert QUOTAS not in reasons(metered, path="src/other.py")


def test_the_words_alone_decide_what_is_weak_and_what_is_quoted(metered):
    answer = metered.json("route", "sourdough", "--path", METER)
    [document] = answer["documents"]
    assert (answer["weak"], document["sections"], document["not_quoted"]) == (True, [], "too little of it matches")


def test_renames_of_both_sides_are_followed(metered):
    metered.commit({QUOTAS: "", "docs/caps ü.md": metered.read(QUOTAS) + "Moved.\n"})
    metered.commit({METER: "", "src/:gauge\n.py": metered.read(METER)})
    assert reasons(metered, path="src/:gauge\n.py")["docs/caps ü.md"].endswith("in 2 commits")


def test_news_and_sweeps_count_for_nothing(box):
    sweep = [f"docs/{n}.md" for n in range(9)]
    box.commit({METER: FILLER} | dict.fromkeys(["README.md", "CHANGELOG.md", *sweep], page("Page")))
    change_together(box, "README.md", "CHANGELOG.md")
    change_together(box, *sweep)
    assert reasons(box) == {}


def test_a_citation_counts_and_goes_to_the_successor(box):
    box.commit(BASE | {METER: FILLER}).write({METER: "Changed.\n"})
    box.git("commit", "--all", "--message", "Follow ADR-1 and RFC 3\n\n:100644 100644 a b M")
    assert reasons(box) == {"kb/0002-sessions.md": f"replaces kb/0001-jwt.md, which is cited in 1 commit to {METER}"}


def test_a_successor_that_matches_best_stays_first(box):
    box.commit(BASE | {METER: FILLER, QUOTAS: canonical("Quotas", "quotas", "A bearer token.")})
    change_together(box, QUOTAS)
    assert list(reasons(box, "JWT bearer token"))[:2] == ["kb/0002-sessions.md", QUOTAS]


def test_a_project_below_the_top_of_its_repository(box):
    box.commit({"app/sayso.toml": "\n", f"app/{QUOTAS}": page("Quotas"), f"app/{METER}": FILLER, "other.md": "# A\n"})
    change_together(box, f"app/{QUOTAS}", "other.md", source=f"app/{METER}")
    box.root /= "app"
    assert reasons(box) == {QUOTAS: "changed with src/meter.py in 1 commit"}


@pytest.fixture
def asked(monkeypatch):
    """How many commits git was asked to read, each time."""
    counts = []
    read_commits = log.read_commits

    def counting(top, ids, **options):
        counts.append(len(ids))
        return read_commits(top, ids, **options)

    monkeypatch.setattr(log, "read_commits", counting)
    return counts


def cloned(box, folder, *options):
    clone = Sandbox(folder)
    clone.git("clone", "--quiet", *options, box.root.as_uri(), ".")
    return clone


def test_another_clone_reads_only_its_own_commits(metered, asked, tmp_path):
    first = reasons(metered)
    clone = cloned(metered, tmp_path / "clone")
    assert reasons(clone) == first
    change_together(clone, QUOTAS)
    assert reasons(clone)[QUOTAS].endswith("in 3 commits")
    assert asked == [3, 1]


def test_a_failure_is_not_shared(metered, monkeypatch, tmp_path):
    def fail(*_, **__):
        raise GitError("`git diff-tree` did not answer.")

    with monkeypatch.context() as patch:
        patch.setattr(log, "read_commits", fail)
        assert QUOTAS not in reasons(metered)
    other = Sandbox(tmp_path / "other")
    metered.git("worktree", "add", "--quiet", "--detach", str(other.root))
    assert QUOTAS in reasons(other)


def test_a_failure_says_nothing_of_another_commit(metered, monkeypatch):
    read_commits = log.read_commits

    def without_old_content(top, commits, *, exact_renames):
        if not exact_renames:
            raise GitError("`git diff-tree` failed.")
        return read_commits(top, commits, exact_renames=True)

    with monkeypatch.context() as patch:
        patch.setattr(log, "read_commits", without_old_content)
        assert QUOTAS in reasons(metered)
    metered.commit({QUOTAS: "", "docs/caps.md": metered.read(QUOTAS) + "Moved.\n"})
    assert "docs/caps.md" in reasons(metered)


def test_a_slow_history_is_spared_for_an_hour_whatever_is_committed(metered, monkeypatch):
    def time_out(*_, **__):
        raise GitTimeoutError("`git diff-tree` did not answer.")

    with monkeypatch.context() as patch:
        patch.setattr(log, "read_commits", time_out)
        assert QUOTAS not in reasons(metered)
    metered.commit()
    assert QUOTAS not in reasons(metered)
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert QUOTAS in reasons(metered)


def test_a_graft_is_not_shared(metered, tmp_path):
    clone = cloned(metered, tmp_path / "clone")
    clone.write({".git/info/grafts": clone.git("rev-parse", "HEAD~1").strip() + "\n"})
    assert reasons(clone)[QUOTAS].endswith("in 1 commit")
    assert reasons(metered)[QUOTAS].endswith("in 2 commits")


def test_each_commit_is_read_once_and_the_cache_changes_no_answer(metered, asked, tmp_path):
    metered.json("route", "raise the limit")
    reasons(metered)
    reasons(metered)
    change_together(metered, QUOTAS)
    assert reasons(metered)[QUOTAS].endswith("in 3 commits")
    assert asked == [3, 1]

    metered.git("reset", "--hard", "HEAD~2")
    warm = reasons(metered)
    shutil.rmtree(tmp_path / "cache")
    assert warm == reasons(metered)
    assert warm[QUOTAS].endswith("in 1 commit")


@pytest.mark.parametrize(
    ("option", "has_history"), [("--depth=2", False), ("--filter=blob:none", True), ("--filter=tree:0", False)]
)
def test_an_incomplete_clone_fetches_nothing(metered, tmp_path, option, has_history):
    metered.commit({"src/old.py": FILLER})
    metered.commit({"src/old.py": "", "src/new.py": FILLER + "Moved.\n"})
    change_together(metered, QUOTAS)
    metered.git("config", "uploadpack.allowFilter", "true")
    reasons(metered)  # what a whole clone has read is not for this one
    clone = cloned(metered, tmp_path / "clone", option)
    objects = clone.git("count-objects", "-v")
    assert (QUOTAS in reasons(clone)) is has_history
    assert clone.git("count-objects", "-v") == objects


def test_a_repository_without_commits(box):
    box.write({QUOTAS: page("Quotas", "Raise the limit.")}).git("init")
    assert list(reasons(box)) == [QUOTAS]


def test_a_file_that_changes_with_everything_counts_less(box):
    box.commit({"src/hub.py": FILLER, METER: FILLER} | {f"docs/{name}.md": page("Page") for name in "abcz"})
    change_together(box, "docs/z.md")
    for name in "abc":
        change_together(box, f"docs/{name}.md", source="src/hub.py")
    documents = box.json("route", "sourdough", "--path", "src/hub.py", "--path", METER)["documents"]
    assert documents[0]["path"] == "docs/z.md"


def test_what_co_change_puts_first_is_quoted(box):
    best_match = page("Limits", "".join(f"## Part {n}\n\nRaise the limit.\n\n" for n in range(9)))
    box.commit({"docs/limits.md": best_match, QUOTAS: page("Quotas", "Raise the limit."), METER: FILLER})
    change_together(box, QUOTAS)
    first = box.json("route", "raise the limit", "--path", METER, "--budget", "60")["documents"][0]
    assert (first["path"], first["not_quoted"]) == (QUOTAS, None)


def test_a_commit_without_a_message_counts(metered):
    metered.write({METER: "Changed.\n", QUOTAS: page("Quotas")})
    metered.git("commit", "--all", "--allow-empty-message", "--message", "")
    assert reasons(metered)[QUOTAS].endswith("in 3 commits")
