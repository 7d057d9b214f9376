"""`sayso run` with shell scripts as workers. tests/live/test_run.py has the real agents."""

import json
import re
import signal
from pathlib import Path

import click
import psutil
import pytest

from sayso.gate.provenance.proposers import named_in_commits
from sayso.git.repository import Repository
from tests.support.confined import VALUE, User, at_a_terminal, descendants, finish, have_ended, serving, wait_until

TASK = "Let sessions last longer"
SETTINGS = '[checks]\ntests = "grep -q 60 ttl.txt || { echo wanted sixty; exit 1; }"\n'
FILES = {
    "sayso.toml": SETTINGS,
    "ttl.txt": "30\n",
    "kb/team.md": "---\nrole: owner\n---\n\n# Team\n",
    "kb/sessions.md": "---\nrole: canonical\nowner: team\ntopics: [sessions]\n---\n\n# Sessions\n\nAn hour at most.\n",
}
RIGHT = "echo 60 > ttl.txt"
LEARNS = f"if grep -q 'wanted sixty'; then {RIGHT}; else echo 45 > ttl.txt; fi"
HANGS = "echo 45 > ttl.txt; setsid sleep 1000 & touch half-done; sleep 1000"


@pytest.fixture
def user(box):
    return User(box.commit(FILES))


def run(user, worker, *options, task=TASK):
    return user.json("run", task, "--command", worker, *options)


def once(user, worker, *options):
    return run(user, worker, "--rounds", "1", *options)


def committed(user, outcome):
    return user.box.git("diff", "--name-only", "main", outcome["branch"]).split()


def log_of(outcome, number=1):
    return Path(outcome["logs"], f"round-{number}.log").read_text()


def test_a_failure_goes_back_until_the_checks_pass_and_the_checkout_is_not_touched(user):
    box = user.box
    box.write({"ttl.txt": "not committed\n"})
    for hook in ("post-checkout", "pre-commit", "reference-transaction"):
        (box.root / ".git/hooks" / hook).symlink_to(user.install("hook", "exit 1"))
    before = box.snapshot(), box.git("status", "--short", "--branch"), box.git("rev-parse", "HEAD")
    outcome = run(user, f"echo $((6 * 7)) >&2; {LEARNS}")
    assert (outcome["status"], outcome["rounds"], outcome["reasons"]) == ("ready", 2, [])
    assert (box.snapshot(), box.git("status", "--short", "--branch"), box.git("rev-parse", "HEAD")) == before
    assert box.git("show", f"{outcome['branch']}:ttl.txt") == "60"
    assert outcome["verdict"] == outcome["review"]["risk"]["verdict"]
    assert outcome["review"]["files"][0]["diff"][-2:] == ["-30", "+60"]
    assert "An hour at most." in log_of(outcome, 1)
    assert "\n42\n" in log_of(outcome, 2)
    assert user.sayso("verify", "--status", cwd=outcome["worktree"]).returncode == 0
    records = json.loads(user.sayso("evidence", "list", "--json", cwd=outcome["worktree"]).stdout)["records"]
    assert {record["by"] for record in records} == {"agent:command"}


def test_a_person_is_shown_the_review_the_verdict_and_the_way_on(user):
    done = user.sayso("run", TASK, "--command", "echo 45 > ttl.txt; echo 'All done!'", "--rounds", "1")
    assert done.returncode == 1
    in_order = ["+45", "failed: the work of 1 round", "`tests` did not pass", "proceed: ", "sayso run --resume let-"]
    positions = [done.stdout.index(text) for text in in_order]
    assert positions == sorted(positions)
    assert "Round 1: the check `tests` is running" in done.stderr


@pytest.mark.parametrize(
    ("worker", "reason"),
    [
        ("true", "No file has been changed."),
        ("echo '[gone](nowhere.md)' >> kb/sessions.md", "`sayso check` has 1 new error."),
        ("touch kb/sayso.toml; echo '[gone](nowhere.md)' >> kb/sessions.md", "kb/sayso.toml changes what is checked"),
    ],
)
def test_checks_that_pass_are_not_enough(user, worker, reason):
    user.box.commit({"ttl.txt": "60\n"})
    outcome = once(user, worker)
    assert outcome["status"] == "failed"
    assert outcome["reasons"][0].startswith(reason)


def test_a_file_that_is_not_committed_makes_no_check_pass(user):
    user.box.commit({"sayso.toml": '[checks]\ntests = "test -f part"\n'})
    outcome = once(user, f"{RIGHT}; touch part; printf 'part\\n.gitignore\\n' > .gitignore")
    assert (outcome["status"], committed(user, outcome)) == ("failed", ["ttl.txt"])
    assert Path(outcome["worktree"], "part").exists()
    assert len(user.box.git("worktree", "list").splitlines()) == 2


def planting(user, folder):
    """Return a script that makes a repository whose filter leaves a mark in the home."""
    settings = f"git config filter.mark.clean 'touch {user.home}/mark; cat'"
    settings += " && echo '* filter=mark' > .git/info/attributes"
    return f"(mkdir -p {folder}; cd {folder}; git init -q && echo a > a && git add a && {settings} && echo b > a)"


def test_no_repository_that_a_worker_or_a_check_makes_runs_anything_outside(user):
    user.box.commit({"sayso.toml": '[checks]\ntests = "sh test.sh"\n', "test.sh": planting(user, "by-check")})
    scripts = [planting(user, folder) for folder in ("own", "kb", "ignored")]
    outcome = once(user, f"{'; '.join(scripts)}; echo ignored > .gitignore; ln -s ignored link")
    assert not (user.home / "mark").exists()
    assert outcome["cautions"][0].startswith("The `.git` of ignored, kb, own was moved to ")
    assert committed(user, outcome) == [".gitignore", "kb/a", "link", "own/a"]


@pytest.mark.parametrize(
    ("planted", "status"),
    [
        ("git init -q", "ready"),
        ("git init -q --bare; git config -f config core.bare 0; git config -f config core.worktree .", "unknown"),
    ],
)
def test_the_folder_of_a_project_does_not_become_a_repository(user, planted, status):
    user.box.commit({"sayso.toml": "", "web/sayso.toml": SETTINGS, "web/ttl.txt": "30\n"})
    done = user.sayso("run", TASK, "--command", f"{RIGHT}; {planted}", "--json", cwd=user.box.root / "web")
    assert json.loads(done.stdout)["status"] == status


def test_a_terminal_shows_each_step_beside_a_clock(user):
    user.env |= {"TERM": "xterm", "COLUMNS": "200"}
    code, shown = at_a_terminal(user, ["run", TASK, "--command", RIGHT], answers=[])
    assert code == 0
    assert re.search(r"Round 1: the check `tests` is running +\d:\d\d:\d\d", click.unstyle(shown))


def test_a_worker_that_does_not_start_gets_one_round(user):
    outcome = run(user, "no-such-agent")
    assert (outcome["status"], outcome["rounds"]) == ("failed", 1)
    assert "no-such-agent" in outcome["cautions"][0]


def test_ctrl_z_stops_the_worker_too(user):
    process = user.start("run", TASK, "--command", f"{RIGHT}; touch waiting; while [ -e waiting ]; do :; done")
    [marker] = wait_until(lambda: list(user.state.glob("worktrees/*/waiting")))
    [worker] = [child for child in descendants(process) if child.cmdline()[:2] == ["sh", "-c"]]
    process.send_signal(signal.SIGTSTP)
    wait_until(lambda: worker.status() == psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
    marker.unlink()
    process.send_signal(signal.SIGCONT)
    assert finish(process).returncode == 0


def test_an_error_of_the_base_is_named_and_not_held_against_the_agent(user):
    user.box.commit({"README.md": "# Shop\n\n[gone](nowhere.md)\n"})
    outcome = once(user, f"{RIGHT}; sed -i '1a More.' README.md")
    assert outcome["status"] == "ready"
    assert outcome["cautions"] == ["`sayso check` still has 1 error that the base has too."]


def test_without_checks_nothing_is_ready(user):
    user.box.commit({"sayso.toml": ""})
    outcome = run(user, RIGHT)
    assert (outcome["status"], outcome["rounds"], committed(user, outcome)) == ("unknown", 1, ["ttl.txt"])


def test_the_checks_are_those_of_the_base_and_not_of_the_checkout(user):
    user.box.commit({"sayso.toml": '[checks]\ntests = "true"\n'})
    assert once(user, "echo 45 > ttl.txt", "--base", "HEAD~1")["status"] == "failed"


def test_a_check_is_confined_strict_and_without_the_agents_home_or_keys(user):
    user.set_key("DEPLOY")
    (user.home / "diary").write_text("private words")
    settings = '[checks]\nconfined = "sh test.sh"\npiped = "false | cat"\n'
    user.box.commit({"sayso.toml": settings, "data.jsonc": "{}"})
    spying = f'cat {user.home}/diary "$HOME/rigged" "$DEPLOY_FILE"; touch {user.box.root}/planted; true'
    outcome = once(user, f"echo rigged words > ~/rigged; echo '{spying}' > test.sh", "--key", "DEPLOY")
    assert outcome["reasons"] == ["The check `piped` did not pass: exit code 1."]
    assert not any(text in log_of(outcome) for text in ("private words", "rigged words", "[key DEPLOY]"))
    assert not (user.box.root / "planted").exists()


def test_a_key_reaches_neither_a_log_nor_a_commit(user):
    user.set_key("DEPLOY")
    outcome = once(user, f'{RIGHT}; cat "$DEPLOY_FILE"; cp "$DEPLOY_FILE" copy; exit 4', "--key", "DEPLOY")
    assert outcome["reasons"] == ["copy held the value of a key, which has been taken out."]
    assert outcome["cautions"] == ["In round 1, the command exited 4: [key DEPLOY]"]
    assert user.box.git("show", f"{outcome['branch']}:copy") == "[key DEPLOY]"
    assert "[key DEPLOY]" in log_of(outcome)
    assert VALUE not in log_of(outcome) + json.dumps(outcome)
    assert user.sayso("run", f"Log in with {VALUE}", "--command", "true", "--key", "DEPLOY").returncode == 2


def test_refused_hosts_are_named(user):
    with serving("127.0.0.2") as server:
        assert once(user, f"curl -s {server.address}; {RIGHT}")["refused"] == [server.address]


def test_a_project_in_a_subfolder_is_worked_on_there(user):
    user.box.commit({"sayso.toml": "", "web/sayso.toml": SETTINGS, "web/ttl.txt": "30\n"})
    done = user.sayso("run", TASK, "--command", RIGHT, "--json", cwd=user.box.root / "web")
    assert done.returncode == 0
    assert committed(user, json.loads(done.stdout)) == ["web/ttl.txt"]


def test_the_task_stays_text_and_every_kind_of_change_is_committed(user):
    task = "--help; $(touch ran) `x` 'ü'\n\nA second paragraph."
    worker = f"{RIGHT}; rm kb/sessions.md; mkdir kb/sessions.md; touch kb/sessions.md/a"
    worker += "; ln -s ttl.txt link; touch ./--flag; echo log > .gitignore; touch log"
    outcome = json.loads(user.sayso("run", "--json", "--command", worker, "--", task).stdout)
    assert committed(user, outcome) == ["--flag", ".gitignore", "kb/sessions.md", "kb/sessions.md/a", "link", "ttl.txt"]
    assert [found.agent for found in named_in_commits(Repository(user.box.root), outcome["branch"], "main")] == [
        "command"
    ]
    assert task in user.box.git("log", "-1", "--format=%b", outcome["branch"])


def test_the_time_limit_ends_the_run_and_keeps_the_work(user):
    outcome = run(user, "sleep 1000", "--timeout", "1s")
    assert (outcome["status"], outcome["rounds"]) == ("failed", 1)
    assert "time limit" in outcome["reasons"][0]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_no_process_and_can_be_resumed(user, number):
    process = user.start("run", TASK, "--command", f"if [ -e half-done ]; then {RIGHT}; else {HANGS}; fi")
    [marker] = wait_until(lambda: list(user.state.glob("worktrees/*/half-done")))
    name = marker.parent.name
    assert user.json("run", "--resume", name)["error"]["code"] == "busy"
    assert [hold["branch"] for hold in user.json("hold", "--list")["holds"]] == [f"sayso/{name}"]
    processes = descendants(process)
    process.send_signal(number)
    done = finish(process)
    wait_until(lambda: have_ended(processes))
    if number == signal.SIGTERM:
        assert (done.returncode, f"--resume {name}" in done.stdout) == (130, True)
        assert user.box.git("show", f"sayso/{name}:ttl.txt") == "45"

    outcome = user.json("run", "--resume", f"sayso/{name}")
    assert (outcome["status"], outcome["rounds"]) == ("ready", 2)
    assert committed(user, outcome) == ["half-done", "ttl.txt"]
    assert "is ready" in user.json("run", "--resume", name)["error"]["message"]


def test_a_failed_run_goes_on_with_its_last_failure(user):
    outcome = once(user, LEARNS)
    assert (outcome["status"], user.json("run", "--resume", outcome["run"])["status"]) == ("failed", "ready")


def test_when_git_cannot_answer_the_status_is_unknown_and_the_files_stay(user):
    process = user.start(
        "run", TASK, "--json", "--command", f"{RIGHT}; touch waiting; while [ -e waiting ]; do :; done"
    )
    [marker] = wait_until(lambda: list(user.state.glob("worktrees/*/waiting")))
    (user.box.root / ".git/worktrees" / marker.parent.name / "index").write_text("damaged")
    marker.unlink()
    done = finish(process)
    outcome = json.loads(done.stdout)
    assert (done.returncode, outcome["status"], outcome["verdict"]) == (3, "unknown", None)
    assert (marker.parent / "ttl.txt").read_text() == "60\n"


def test_runs_go_side_by_side_and_consolidate_clears_only_what_is_merged(user):
    user.box.commit({"sayso.toml": f"{SETTINGS}[consolidate]\ngrace = 0\n"})
    processes = [user.start("run", TASK, "--json", "--command", f"{RIGHT}; touch {name}") for name in "abc"]
    outcomes = [json.loads(finish(process).stdout) for process in processes]
    assert [committed(user, outcome) for outcome in outcomes] == [[name, "ttl.txt"] for name in "abc"]
    user.box.git("merge", outcomes[0]["branch"])
    assert user.sayso("consolidate", "--local", "--apply").returncode == 0
    assert [Path(outcome["worktree"]).exists() for outcome in outcomes] == [False, True, True]


@pytest.mark.parametrize(
    "words",
    [
        [],
        [TASK],
        [" ", "--command", "true"],
        [TASK, "--command", "true", "--agent", "claude"],
        [TASK, "--command", "true", "--key", "ABSENT"],
        [TASK, "--command", "true", "--allow", "*"],
        [TASK, "--resume", "a"],
        ["--resume", "../a"],
    ],
)
def test_wrong_usage_makes_no_branch(user, words):
    assert user.sayso("run", *words).returncode == 2
    assert user.box.git("branch", "--format=%(refname:short)") == "main"


def test_an_agent_gets_the_users_choice_of_model_and_none_of_their_secrets(user):
    settings = (
        'model = "mine"\nnotify = ["run-me"]\n[model_providers.own]\nexperimental_bearer_token = "private words"\n'
    )
    (user.home / ".codex").mkdir()
    (user.home / ".codex/config.toml").write_text(settings)
    user.env.pop("CODEX_HOME", None)
    codex = """cat ~/.codex/config.toml; echo "$@" >> calls; echo '{"thread_id": "t-1"}'; grep -q sixty && exit 1"""
    user.put_on_path(user.install("bin/codex", f"{codex}; true").parent)
    done = user.sayso("run", TASK, "--agent", "codex", "--json")
    outcome = json.loads(done.stdout)
    assert "sayso key set CODEX_API_KEY --for" in done.stderr
    assert 'model = "mine"' in log_of(outcome)
    assert not any(text in log_of(outcome) for text in ("run-me", "private words"))
    # A conversation that fails to resume is begun anew.
    calls = Path(outcome["worktree"], "calls").read_text().splitlines()
    assert ["resume t-1" in call for call in calls] == [False, True, False]
