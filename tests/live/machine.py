"""A user's machine, in bwrap: loopback alone, a fresh home, read-only programs, and none of our own variables."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pytest

from tests.live.model import SECURE_HOST, strings_in
from tests.support.sandbox import GIT_SETTINGS, REPOSITORY

INSTALLED = Path(os.environ.get("SAYSO_AGENTS") or REPOSITORY / ".agent-programs").resolve()
# Agents tell the model their paths, so a request has the same size wherever the tests run.
HOME = PurePosixPath("/home/ada")
PROJECT = HOME / "shop"

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs")
_ETC = {
    "hosts": f"127.0.0.1 localhost {SECURE_HOST}\n",
    "passwd": f"ada:x:1000:1000::{HOME}:/bin/bash\n",
    "group": "ada:x:1000:\n",
}
_HUNG_SECONDS = 900


def required(name, folder=None):
    """Return the path of a program. A live test is never skipped."""
    found = shutil.which(name, path=folder)
    if not found:
        pytest.fail(f"`{name}` is not installed. Run the live tests with `make test-agents`.", pytrace=False)
    return Path(found)


class Conversation(NamedTuple):
    """What an agent sent to the model, and what it printed."""

    exit_code: int
    output: str
    turns: list[dict]
    keys: list[str]

    def text(self, turn=-1):
        """Return all that the model was told up to a turn."""
        return "\n".join(strings_in(self.turns[turn]))


class Machine:
    """Its files are named from the home, which is `self.home` outside and `HOME` inside."""

    def __init__(self, folder, program):
        self.folder = folder
        self.remote = None  # a folder that other machines share, in place of its own origin.git
        self.can_nest = False  # whether a sandbox can start in it
        self.home = folder / "home"
        self.programs = INSTALLED / program / "node_modules/.bin"
        required(program, self.programs)
        for name, text in _ETC.items():
            (folder / name).write_text(text)
        (self.home / PROJECT.name).mkdir(parents=True)
        self.write(".gitconfig", GIT_SETTINGS)
        self.add_sayso()

    def write(self, name, content):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = json.dumps(content)
        file.write_text(content)

    def add_sayso(self, before=""):
        """Put this checkout's `sayso` on the PATH. It runs a line of shell first."""
        self.write("bin/sayso", f'#!/bin/sh\n{before}\nexec {shlex.join(_python("validators", "sayso"))} "$@"\n')
        (self.home / "bin/sayso").chmod(0o755)

    def remove_sayso(self):
        (self.home / "bin/sayso").unlink()

    def shell(self, line, variables=None, check=True):
        """Run a line in the project, and return its output."""
        done = self._run(["bash", "-ec", line], variables or {})
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout

    def converse(self, command, script, variables, subfolder=""):
        """Run an agent beside a model that follows the script."""
        model = _python(".", "tests.live.model")
        agent = ["env", "--unset=PYTHONPATH", *command]
        done = self._run([*model, *agent], variables, subfolder, json.dumps(script))
        assert done.returncode == 0, done.stderr
        (self.folder / "conversation.json").write_text(done.stdout)  # to read after a failure
        return Conversation(**json.loads(done.stdout))

    def _run(self, command, variables, subfolder="", stdin=""):
        node = required("node").resolve().parent
        srt = required("srt")
        path = f"{HOME}/bin:{self.programs}:{node}:{srt.parent}:/usr/bin:/bin"
        basics = {"HOME": str(HOME), "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        jail = [required("bwrap"), "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
        jail += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        if self.can_nest:
            # Started by root, bwrap covers parts of /proc. The kernel gives `srt` a new one only beside a whole one.
            jail += ["--bind", "/proc", "/out-of-reach/proc", "--tmpfs", "/out-of-reach"]
        jail += ["--bind", self.home, HOME, "--chdir", PROJECT / subfolder]
        if self.remote:
            jail += ["--bind", self.remote, HOME / "origin.git"]
        programs = (node, srt.parent, srt.resolve().parents[1], self.programs.parent)
        for folder in (*_SYSTEM, sys.base_prefix, sys.prefix, REPOSITORY, *programs):
            jail += ["--ro-bind-try", Path(folder).resolve(), folder]
        for name in _ETC:
            jail += ["--ro-bind", self.folder / name, f"/etc/{name}"]
        return subprocess.run(
            [*jail, *command],
            env=basics | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=_HUNG_SECONDS,
        )


def _python(source_folder, module):
    return ["env", f"PYTHONPATH={REPOSITORY / source_folder}", sys.executable, "-P", "-m", module]
