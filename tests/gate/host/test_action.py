"""The steps of the GitHub Action, run in bash as a runner runs them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from sayso.markdown import parse
from tests.support.github import NAME, SERVER_URL, TOKEN
from tests.support.sandbox import REPOSITORY, Sandbox

STEPS = {step.get("name"): step for step in yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]}
# Stands in for GitHub's command line. It notes each call, and answers with the lines of a script that the test gives.
FAKE_GH = '#!/bin/sh\necho "$*" >>"$RUNNER_TEMP/calls"\ncase "$*" in\n{cases}\nesac\n'


def run_step(name, box, **variables):
    """Run a step. Each of its variables is empty, unless it is given."""
    temporary = box.root.parent
    env = os.environ | dict.fromkeys(STEPS[name]["env"], "") | getattr(box, "env", {})
    env |= {
        "SAYSO": str(Path(sys.executable).with_name("sayso")),
        "DIRECTORY": ".",
        "RUNNER_TEMP": str(temporary),
        "GITHUB_SERVER_URL": SERVER_URL,
        "GITHUB_STEP_SUMMARY": str(temporary / "summary.md"),
        "PATH": f"{temporary / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }
    (temporary / "summary.md").write_text("")
    command = ["bash", "-e", "-o", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, cwd=box.root, env=env | variables, capture_output=True, text=True)


def fake_gh(box, cases):
    box.write({"../bin/gh": FAKE_GH.format(cases=cases)})
    (box.root.parent / "bin/gh").chmod(0o755)


def test_the_action_fetches_approvals_and_runs_the_checks(branch):
    branch.commit({"src/auth/login.py": "TTL = 3000\n"})
    runner = Sandbox(branch.root.parent / "runner").write({"$": f"git clone {branch.root} ."})

    def run():
        assert run_step("Fetch approvals", runner, TOKEN=TOKEN).returncode == 0
        return run_step("Gate", runner, MODE="gate", TARGET="main")

    assert "::error file=src/auth/login.py,line=1,col=1,title=gate/unapproved" in run().stdout
    branch.json("approve", "--base", "main", "--key", "../kim", code=0)
    assert run().returncode == 0
    assert "+TTL = 3000" in runner.read("../summary.md")


def test_the_summary_shows_how_the_checks_went(hosted):
    pull = hosted.propose({"check.sh": "false\n"})
    pull.review("kim")
    job = hosted.github.job(pull)
    assert run_step("Gate", job, MODE="gate", TARGET="main").returncode == 1
    assert "failed" in job.read("../summary.md")
    assert "missing" not in job.read("../summary.md")


def test_the_summary_agrees_with_the_gate_where_evidence_must_be_signed(hosted):
    hosted.push("main", {"sayso.toml": hosted.box.read("sayso.toml") + "signed_evidence = true\n"})
    pull = hosted.propose()
    pull.review("kim")
    job = hosted.github.job(pull)
    assert run_step("Gate", job, MODE="gate", TARGET="main").returncode == 0
    assert "would pass" in job.read("../summary.md")
    assert job.json("review", "--base", "origin/main")["lead"]["state"] == "would-not-pass"


def test_a_queue_names_its_base_by_the_full_ref(hosted):
    pull = hosted.propose()
    pull.review("kim")
    [job] = hosted.github.queue([pull])
    done = run_step("Gate", job, MODE="gate", TARGET="refs/heads/main")
    assert (done.returncode, "@kim" in done.stdout) == (0, True)
    assert TOKEN not in done.stdout + done.stderr + job.read("../summary.md")


def test_a_push_to_the_default_branch_is_judged_against_the_commit_before(hosted):
    before = hosted.box.git("rev-parse", "main")
    hosted.push("main", hosted.edited("auth/login.txt", 3))
    push = {"BEFORE": before, "GITHUB_REF": "refs/heads/main", "DEFAULT_BRANCH": "main"}
    done = run_step("Gate", hosted.box, MODE="gate", **push)
    assert (done.returncode, "gate/unapproved" in done.stdout) == (1, True)


def test_a_misspelt_mode_fails(box):
    assert run_step("Gate", box, MODE="gates").returncode == 2


@pytest.mark.parametrize(
    ("earlier", "after_review", "is_rerun"),
    [("failure", "success", True), ("success", "failure", True), ("success", "success", False)],
)
def test_the_run_of_the_push_is_repeated_if_a_review_has_changed_the_answer(box, earlier, after_review, is_rerun):
    fake_gh(box, f'"run list"*"--event pull_request --commit abc"*) echo 7;;\n"run view 7"*) echo {earlier};;')
    assert run_step("Rerun", box, COMMIT="abc", AFTER_REVIEW=after_review).returncode == 0
    assert ("run rerun 7" in box.read("../calls")) == is_rerun


def test_the_record_of_a_merged_change_reaches_the_remote(hosted):
    pull = hosted.propose()
    pull.review("kim")
    job = hosted.github.job(pull)
    assert run_step("Gate", job, MODE="gate", TARGET="main").returncode == 0
    assert run_step("Export the record", job).returncode == 0
    hosted.github.merge(pull, "squash")

    runner = Sandbox(job.root.with_name("runner"))
    runner.git("clone", "--depth=1", hosted.github.origin.as_uri(), ".")
    download = 'mkdir -p "$7" && cp "$RUNNER_TEMP/sayso-records.jsonl" "$7"'
    fake_gh(runner, f'api*) echo {pull.head};;\n"run list"*{pull.head}*) echo 7;;\n"run download 7"*) {download};;')
    no_identity = {"GIT_CONFIG_GLOBAL": os.devnull}
    done = run_step("Record", runner, GH_REPO=NAME, GITHUB_SHA=runner.git("rev-parse", "HEAD"), **no_identity)
    assert done.returncode == 0, done.stderr
    assert "@kim" in hosted.github.git("log", "--patch", "refs/notes/sayso")


def test_a_saved_cache_serves_the_checkout_of_a_later_run(box, tmp_path, monkeypatch):
    box.commit({"a.md": "[x](gone.md)\n", "b.md": "# B\n"}).settle()
    assert run_step("Check", box, CACHE="true").returncode == 1
    assert not (tmp_path / "cache").exists()
    [path] = {STEPS[name]["with"]["path"] for name in ("Restore the cache", "Save the cache")}
    shutil.copytree(path.replace("${{ runner.temp }}", str(tmp_path)), tmp_path / "cache", copy_function=shutil.copy)

    later = Sandbox(tmp_path / "later").write({"$": f"git clone {box.root} ."})
    later.settle()
    monkeypatch.setattr(parse, "parse", lambda *_, **__: pytest.fail("a page was parsed again"))
    assert later.findings() == [("a.md", 1, "link/missing-file")]


def test_the_cache_can_be_left_alone(box, tmp_path):
    box.commit({"a.md": "# A\n"}).settle()
    assert run_step("Check", box, CACHE="false").returncode == 0
    assert not (tmp_path / "sayso-cache").exists()


def test_only_a_check_restores_or_saves_a_cache():
    steps = [step for step in STEPS.values() if "cache" in str(step).lower()]
    assert [step["name"] for step in steps] == ["Restore the cache", "Check", "Save the cache"]
    for step in steps:
        assert "inputs.mode == 'check'" in step["if"].split(" && ")


def test_every_other_action_is_pinned_by_commit():
    used = re.findall(r"uses: (.*)", (REPOSITORY / "action.yml").read_text())
    assert used
    assert [action for action in used if not re.fullmatch(r"actions/[\w/-]+@[0-9a-f]{40} # v[\d.]+", action)] == []
