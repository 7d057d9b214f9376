import json
import subprocess
import sys
from itertools import count

from sayso.workspaces import quarantine
from tests.support.sandbox import published

APPLY = ["consolidate", "--grace", "0", "--apply", "--json"]
# Runs Sayso, and kills it right before its n-th step that changes something.
DYING = """
import os, sys
from sayso.cli import run
steps = int(sys.argv.pop(1))
def die(event, args):
    global steps
    writes = event == "subprocess.Popen" and {"update-ref", "--remove-section", "--add"} & {*args[1]}
    if writes or event == "os.rename":
        steps -= 1
        steps or os.kill(os.getpid(), 9)
sys.addaudithook(die)
run()
"""


def finished(team):
    team.develop().topic.git("commit", "--amend", "--message", "Reworded")
    team.topic.write({"__pycache__/a.pyc": "cache"}).git("push", "--set-upstream", "origin", "topic")
    return team.merge("--squash")


def state(team):
    git = team.main.git
    log = [line for line in git("reflog", "--format=%H %gs", "topic").splitlines() if "sayso" not in line]
    listed = git("for-each-ref", "refs/heads"), git("worktree", "list"), sorted(git("config", "--list").splitlines())
    return (
        log,
        listed,
        team.topic.snapshot(),
        team.topic.git("status", "--short"),
        team.topic.git("reflog", "--format=%H"),
    )


def killed(team, step, *args):
    command = [sys.executable, "-c", DYING, str(step), *args]
    return subprocess.run(command, cwd=team.main.root, capture_output=True).returncode == -9


def test_undo_restores_everything_after_garbage_collection(team):
    before = state(finished(team))
    assert team.consolidate("--apply", "--dry-run")["removed"] == []
    run = team.consolidate("--apply")["run"]
    assert not team.topic.root.exists() and "topic" not in team.main.git("branch") + team.main.git("config", "--list")
    published("journal").validate(json.loads(next(team.main.root.glob(".git/sayso/quarantine/*/*.json")).read_text()))
    team.main.git("reflog", "expire", "--expire=now", "refs/remotes/origin/topic")
    team.main.git("gc", "--prune=now")
    assert team.consolidate("--undo", run)["restored"] == ["topic"]
    assert state(team) == before
    assert not team.main.git("for-each-ref", "refs/sayso")
    team.consolidate("--undo", code=1)


def test_a_kill_at_any_step_loses_nothing(team):
    before = state(finished(team))
    for step in count(1):
        if not killed(team, step, *APPLY):
            break
        team.main.git("worktree", "prune")
        team.main.run("consolidate", "--undo")
        assert state(team) == before, step
    assert step > 6
    for step in count(1):
        if not killed(team, step, "consolidate", "--undo"):
            break
        assert team.consolidate("--apply")["failed"] == []  # the next run mends it, and then does its own work
        assert not team.topic.root.exists()
    assert step > 6 and state(team) == before


def cut_an_undo_short(team):
    """Have git refuse, once, to bring the branch back to its tip. With reftable it is then at an earlier commit."""
    tip = team.main.git("rev-parse", "topic")
    team.consolidate("--apply")
    hook = team.main.root / ".git/hooks/reference-transaction"
    hook.write_text(f"""#!/bin/sh
[ "$1" = prepared ] && [ -e .git/tried ] && grep -q "{tip} refs/heads/topic" && exit 1
touch .git/tried
""")
    hook.chmod(0o755)
    team.consolidate("--undo", code=1)
    hook.unlink()
    return tip


def test_an_undo_that_git_refused_halfway_is_finished_by_the_next(team):
    before = state(finished(team))
    cut_an_undo_short(team)
    assert team.consolidate("--undo")["restored"] == ["topic"]
    assert state(team) == before


def test_a_branch_that_someone_moved_after_half_an_undo_is_left_to_them(team):
    tip = cut_an_undo_short(finished(team))
    team.main.git("branch", "--force", "topic", "main")
    team.main.run("consolidate", "--undo")
    assert team.main.git("rev-parse", "topic") == team.main.git("rev-parse", "main")
    assert tip in team.main.git("for-each-ref", "refs/sayso")


def test_two_runs_at_once_remove_each_workspace_once(team):
    before = state(finished(team))
    command = [sys.executable, "-m", "sayso", *APPLY]
    runs = [subprocess.Popen(command, cwd=team.main.root, stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(json.loads(run.communicate()[0])["removed"] for run in runs) == [[], ["topic"]]
    team.consolidate("--undo")
    assert state(team) == before


def test_a_commit_at_the_last_moment_stops_the_removal(team, monkeypatch):
    remove = quarantine.remove
    monkeypatch.setattr(quarantine, "remove", lambda *args: (team.topic.commit({"late.txt": "x"}), remove(*args)))
    assert finished(team).consolidate("--apply", code=1)["removed"] == []
    assert team.topic.git("show", "topic:late.txt") == "x"


def test_each_workspace_is_judged_again(team, monkeypatch):
    team.worktree("early").commit({"early.txt": "x"})
    team.main.git("merge", "early")
    remove = quarantine.remove
    monkeypatch.setattr(quarantine, "remove", lambda *args: (team.topic.write({"late.txt": "x"}), remove(*args)))
    assert finished(team).consolidate("--apply")["removed"] == ["early"]


def test_undo_overwrites_nothing_and_only_emptying_deletes(team):
    finished(team).consolidate("--apply")
    team.main.git("branch", "topic")
    assert "in the way" in team.consolidate("--undo", code=1)["failed"][0]
    assert team.consolidate("--empty-quarantine", "--dry-run")["quarantine"]
    assert team.consolidate("--empty-quarantine")["emptied"] == ["topic"]
    assert not team.main.git("for-each-ref", "refs/sayso") and not list(team.main.root.glob(".git/sayso/quarantine/*"))
