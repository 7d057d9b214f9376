"""Streams, signals and exit codes, and what happens when there is no sandbox."""

import os
import shutil
import signal

import pytest

from tests.support.confined import descendants, finish, have_ended, wait_until


def started(user, script):
    """Return a sandbox whose script has printed its first line."""
    process = user.start("sandbox", "--", "sh", "-c", script)
    assert process.stdout.readline()
    return process


def test_streams_arguments_and_the_exit_code_are_the_commands(user):
    words = ["it's", "$HOME", "a  b\n", "", "--json", "é" * 40_000]
    done = user.sayso(
        "sandbox", "--", "sh", "-c", 'cat; printf "[%s]" "$@"; echo no >&2; exit 7', "sh", *words, stdin="in"
    )
    assert (done.returncode, done.stderr) == (7, "no\n")
    assert done.stdout == "in" + "".join(f"[{word}]" for word in words)


def test_the_command_starts_in_the_callers_folder_and_holds_only_its_streams(user):
    done = user.inside("pwd; ls /proc/self/fd", cwd=user.box.root / "src")
    assert done.stdout.split() == [str(user.box.root / "src"), "0", "1", "2", "3"]  # 3 is the listing itself


@pytest.mark.parametrize(("words", "code"), [(["sh", "-c", "kill -TERM $$"], 143), (["no-such-program"], 127)])
def test_a_command_that_dies_or_is_missing_is_no_success(user, words, code):
    assert user.sayso("sandbox", *words).returncode == code


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "USR1"])
def test_a_signal_reaches_the_command(user, name):
    if signal.getsignal(signal.Signals[f"SIG{name}"]) == signal.SIG_IGN:
        previous = signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)  # as in a job in the background
    else:
        previous = None
    process = started(user, f"trap 'echo caught; exit 9' {name}; echo ready; while :; do sleep 0.05; done")
    if previous:
        signal.signal(signal.Signals[f"SIG{name}"], previous)
    process.send_signal(signal.Signals[f"SIG{name}"])
    done = finish(process)
    assert (done.returncode, done.stdout) == (9, "caught\n")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_when_sayso_is_ended(user, number):
    before = user.box.snapshot()
    process = started(user, "setsid sleep 1000 & sleep 0.2; echo ready; sleep 1000")
    processes = descendants(process)
    process.send_signal(number)
    assert finish(process).returncode in (128 + signal.SIGTERM, -signal.SIGKILL)
    wait_until(lambda: have_ended(processes))
    assert user.box.snapshot() == before
    assert not list((user.state / "scratch").iterdir())


def test_a_daemon_ends_with_the_command(user):
    process = started(user, "setsid sleep 1000 & echo ready; read line")
    processes = descendants(process)
    assert finish(process, "\n").returncode == 0
    wait_until(lambda: have_ended(processes))


def without(user, missing):
    """Leave only what the sandbox needs on the PATH, except one program."""
    folder = user.home / "only"
    folder.mkdir()
    for name in {"srt", "bwrap", "socat", "rg", "node", "git", "bash", "touch"} - {missing}:
        (folder / name).symlink_to(shutil.which(name))
    user.env["PATH"] = str(folder)


@pytest.mark.parametrize(("missing", "advice"), [("srt", "npm install --global"), ("bwrap", "install bubblewrap")])
def test_a_missing_program_is_named_with_its_installation(user, missing, advice):
    without(user, missing)
    done = user.sayso("sandbox", "touch", "started")
    assert done.returncode == 125
    assert advice in done.stderr
    assert not (user.box.root / "started").exists()
    [diagnosis] = [found for found in user.json("doctor")["diagnoses"] if found["subject"] == "sandbox"]
    assert diagnosis["state"] == "note"
    assert advice in diagnosis["fix"]
    assert user.sayso("check").returncode == 0


@pytest.mark.parametrize(
    ("name", "script", "cause"),
    [
        ("bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "Allow user namespaces"),
        ("socat", "exit 1", "bridge"),
        ("srt", "exit 0", "gave no reason"),
    ],
)
def test_a_broken_program_starts_nothing(user, name, script, cause):
    user.put_on_path(user.install(f"broken/{name}", script).parent)
    before = user.box.snapshot()
    done = user.sayso("sandbox", "touch", "started")
    assert done.returncode == 125
    assert cause in done.stderr
    assert user.box.snapshot() == before


def test_doctor_starts_a_sandbox_and_finds_srt_behind_a_shim(user):
    user.put_on_path(user.install("shims/srt", f'exec {shutil.which("srt")} "$@"').parent)
    states = {found["subject"]: found["state"] for found in user.json("doctor")["diagnoses"]}
    assert (states["sandbox"], states["extra agents"]) == ("ok", "ok")


@pytest.mark.parametrize(
    "options", [["--allow", "*"], ["--key", "ABSENT"], ["--env", "NOT_SET_HERE"], ["--read", "nowhere"]]
)
def test_a_wrong_grant_starts_nothing(user, options):
    assert user.inside("touch started", *options).returncode == 125
    assert not (user.box.root / "started").exists()


def test_the_home_is_no_project(user):
    done = user.inside("true", cwd=user.home)
    assert done.returncode == 125
    assert "would open your home" in done.stderr


def test_a_path_that_srt_would_drop_is_refused(user):
    moved = user.box.root.rename(user.box.root.with_name("[shop]"))
    assert user.inside("true", cwd=moved).returncode == 125


def test_a_program_that_a_command_has_planted_does_not_start_the_next_sandbox(user):
    user.box.write({"bin/bwrap": "#!/bin/sh\nexit 1\n"})
    (user.box.root / "bin/bwrap").chmod(0o755)
    user.put_on_path(user.box.root / "bin")
    done = user.inside("echo ran; touch bin/git")
    assert done.stdout == "ran\n"
    assert os.listdir(user.box.root / "bin") == ["bwrap"]
