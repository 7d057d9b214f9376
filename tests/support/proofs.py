"""Ask `sayso prove` about a change."""

import os
import shlex
import sys
from pathlib import Path

from tests.support.runners import runner

PACKAGE = '{"jest": {"transform": {}}}'  # Babel would take most of Jest's time

# Nothing is fetched, and nothing is spent on what only pays off in a long run.
_RUNNER_SETTINGS = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "GOENV": "off",
    "GOFLAGS": "-vet=off",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "CARGO_INCREMENTAL": "0",
    "CARGO_PROFILE_DEV_DEBUG": "0",
    "npm_config_update_notifier": "false",
}


def isolate_runners(tmp_path, monkeypatch):
    """Give the runners an empty home folder, and return it. They keep only Rust's toolchain and Go's build cache."""
    for name, folder in (("RUSTUP_HOME", ".rustup"), ("GOCACHE", ".cache/go-build")):
        monkeypatch.setenv(name, os.environ.get(name, str(Path.home() / folder)))
    for name in ("PYTEST_ADDOPTS", "NODE_OPTIONS", "CARGO_TARGET_DIR", "CARGO_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in _RUNNER_SETTINGS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    return home


def proof_of(box, before, after, command, fix="."):
    """Commit `before`, write `after`, and return what `prove` says of the command."""
    name, *arguments = shlex.split(command)
    program = sys.executable if name == "python" else runner(name)
    box.commit(before).write(after)
    files = box.snapshot()
    proof = box.json("prove", "--fix", *fix.split(), "--", program, *arguments)
    assert box.snapshot() == files
    return proof


def assert_proven(proof):
    assert (proof["proven"], proof["doubt"]) == (True, None), proof


def assert_refused(proof, words):
    """The proof is doubted or denied, for a reason that has these words."""
    assert not proof["proven"], proof
    assert words in f"{proof['why']} {proof['doubt']}", proof
