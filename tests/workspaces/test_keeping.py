"""Why an integrated workspace stays."""

import os
import shutil
import subprocess

import pytest

from tests.support.sandbox import Sandbox

# What is done in the worktree after its branch was merged, and the reason that this gives.
STATES = {
    "echo x >app.txt": "unstaged",
    "echo x >app.txt; git add app.txt; git show HEAD:app.txt >app.txt": "unstaged",
    "echo x >new.txt; git add new.txt": "staged",
    "git config status.showUntrackedFiles no; echo x >new.txt": "untracked",
    "git update-index --assume-unchanged app.txt; echo x >app.txt": "hidden",
    "git update-index --skip-worktree app.txt; echo x >app.txt": "hidden",
    "git config core.fileMode false; chmod +x run.sh": "unstaged",
    "git config filter.f.clean 'sed s/x/e/'; echo 'run.sh filter=f' >../project/.git/info/attributes; echo trux >run.sh": "hidden",  # noqa: E501
    "echo x >.env": "ignored",
    "mkdir -p build/__pycache__; echo x >build/notes": "ignored",
    "mkdir -p build/__pycache__; echo x >build/__pycache__/a.pyc": None,
    "git sparse-checkout set --no-cone /app.txt": None,
    "git init __pycache__/inner": "nested",
    "echo x >app.txt; git stash": "stash",
    "echo x >app.txt; git stash; git branch -m renamed; git branch -m topic": "stash",
    "echo x >app.txt; git commit -am Try; git reset --hard HEAD^": "lost-commits",
    "git switch --detach; echo x >app.txt; git commit -am Try": "lost-commits",
    "git switch --detach; echo x >app.txt; git commit -am Try; git switch topic": "lost-commits",
    "git switch --detach; echo x >app.txt; git commit -am Try; git tag kept; git switch topic": None,
    "git update-ref refs/worktree/mine HEAD": "own-refs",
    "git bisect start": "operation",
    "git cherry-pick HEAD || true": "operation",
    "git revert --no-commit HEAD; git restore --staged --worktree --source=HEAD .": "operation",
    "git worktree lock .": "locked",
    "mv ../topic ../elsewhere": "missing",
}


def codes(team, *args):
    return team.verdict(*args)["reason_codes"]


@pytest.mark.parametrize("script", STATES)
def test_state(team, script):
    team.develop().merge()
    subprocess.run(["sh", "-ec", script], cwd=team.topic.root, check=True)
    assert codes(team) == [STATES[script]] * bool(STATES[script])


def test_a_filter_hides_nothing_in_a_file_with_a_newline_in_its_name(team):
    team.main.git("config", "filter.f.clean", "sed s/x/e/")
    team.topic.commit({".gitattributes": "*.nb filter=f\n", "two\nlines.nb": "true\n"})
    assert codes(team.merge()) == []
    team.topic.write({"two\nlines.nb": "trux\n"})
    assert codes(team) == ["hidden"]


def test_an_unusual_path_and_reason_for_a_lock_are_read_whole(team):
    path = team.topic.root.with_name('caf\u00e9 "one"\n\nworktree two')
    team.develop().merge().main.git("worktree", "move", team.topic.root, path)
    team.main.git("worktree", "lock", "--reason", 'd\u00e9j\u00e0 "vu"\n\nagain', path)
    found = team.verdict()
    assert (found["worktree"], found["reasons"]) == (str(path), ['locked: d\u00e9j\u00e0 "vu"\n\nagain'])


def test_no_file_system_monitor_is_run(team, tmp_path):
    team.develop().merge("--squash").main.git("config", "core.fsmonitor", f"touch {tmp_path}/monitored #")
    assert codes(team) == []
    assert not (tmp_path / "monitored").exists()


def test_an_amended_or_rebased_draft_is_fine(team):
    team.develop().topic.write({"feature.txt": "better\n"}).git("commit", "--all", "--amend", "--message", "Reworded")
    team.main.commit({"news.txt": "news\n"})
    team.topic.git("rebase", "main")
    assert codes(team.merge("--squash")) == []


def test_a_commit_that_a_rebase_dropped_is_not(team):
    team.develop().topic.git("rebase", "--onto", "main", "HEAD^")
    assert codes(team.merge()) == ["lost-commits"]


def test_work_in_a_submodule(team, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    library = Sandbox(team.main.root.with_name("library")).commit({"a.txt": "a\n", ".gitignore": ".env\n"})
    team.topic.git("submodule", "add", library.root, "lib")
    team.topic.commit()
    assert codes(team.merge()) == []
    team.topic.write({"lib/.env": "x"})
    assert codes(team) == ["ignored"]
    team.topic.write({"lib/.env": ""}).git("-C", "lib", "commit", "--allow-empty", "--message", "Mine")
    team.topic.git("-C", "lib", "checkout", "HEAD^")
    assert codes(team) == ["submodule"]


def test_settings_add_caches_and_protected_branches(team):
    team.develop().merge().topic.write({"build/out.o": "x"})
    team.main.write({"sayso.toml": '[consolidate]\ncaches = ["build/"]\n'})
    assert codes(team) == []
    team.main.write({"sayso.toml": '[consolidate]\nprotected = ["to*"]\n'})
    assert "protected" in codes(team)


def test_use_and_recent_activity(team):
    team.develop().merge()
    assert codes(team, "--grace", "1h") == ["recent"]
    with subprocess.Popen([shutil.which("cat")], cwd=team.topic.root, stdin=subprocess.PIPE):
        assert codes(team) == ["in-use"]
    with open(team.topic.root / "app.txt"):
        assert str(os.getpid()) in team.verdict()["reasons"][0]
    assert "current" in team.topic.json("consolidate", "topic")["branches"][0]["reason_codes"]


def test_ownership_and_holds(team):
    team.develop().merge().main.git("config", "user.email", "other@example.invalid")
    assert codes(team) == ["not-yours"]
    assert codes(team, "topic") == codes(team, "../topic") == []
    team.topic.json("hold", "--name", "agent-1", "--purpose", "a follow-up", code=0)
    assert "agent-1" in team.verdict("topic")["reasons"][0]
    team.main.json("hold", "topic", "--release", "--name", "agent-2", code=1)
    team.main.json("hold", "topic", "--release", code=1)
    team.main.json("hold", "topic", "--release", "--name", "agent-1", code=0)
    assert codes(team) == []
    team.topic.json("hold", "--for", "0", code=0)
    assert codes(team) == ["not-yours"]  # an expired hold neither keeps nor gives away
    team.consolidate("no-such", code=2)


def test_a_detached_worktree_is_judged_too(team):
    team.develop().merge().main.git("worktree", "add", "--detach", "../look", "topic")
    looks = [found for found in team.consolidate()["worktrees"] if found["path"].endswith("look")]
    assert [(found["branch"], found["integrated"]) for found in looks] == [(None, True)]


def test_a_merge_that_left_changes_out_is_not_said_to_lack_the_work(team):
    team.edit(team.topic, "line 3\n", "theirs\n")
    team.edit(team.main, "line 3\n", "ours\n")
    team.merge("-Xours")
    assert "it was merged without all its changes to: " in team.main.run("consolidate", "topic").stdout
