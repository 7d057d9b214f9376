"""A throwaway project, and `sayso` run in it."""

import json
import os
import shlex
import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from sayso.cli.main import main

REPOSITORY = Path(__file__).parents[2]
GIT_SETTINGS = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"


def program(*names):
    """One that `make test` does not install. Without it a test is skipped, except in CI."""
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        lacking(f"no `{names[0]}` on the PATH")
    return found


def lacking(reason):
    """Skip the test for want of a program, except in CI, where it fails."""
    if os.environ.get("SAYSO_REQUIRE_PROGRAMS"):
        pytest.fail(reason)
    pytest.skip(reason)


@cache
def published(name):
    return Draft202012Validator(json.loads((REPOSITORY / "schemas" / f"{name}.schema.json").read_text()))


class Sandbox:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)

    def write(self, files):
        """Content that starts with "-> " makes a symlink, "" removes the file, and the name "$" runs a command."""
        for name, content in files.items():
            if name == "$":
                for step in content.split(" && "):
                    if step.startswith("ssh-keygen "):
                        program("ssh-keygen")
                    if step.startswith("sayso "):
                        assert self.run(*shlex.split(step)[1:]).exit_code == 0, step
                    else:
                        subprocess.run(step, shell=True, cwd=self.root, check=True, capture_output=True)
                continue
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink() or content == "":
                path.unlink()
            if isinstance(content, str) and content.startswith("-> "):
                path.symlink_to(content[3:].strip())
            elif content:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def settle(self):
        """Sayso caches nothing about a file that has only just been written."""
        time.sleep(0.03)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        paths = (path.relative_to(self.root) for path in self.root.rglob("*"))
        return {
            path.as_posix(): (self.root / path).is_file() and (self.root / path).read_bytes()
            for path in paths
            if ".git" not in path.parts
        }

    def git(self, *args):
        return subprocess.run(["git", *args], cwd=self.root, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, files=()):
        self.write(dict(files))
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self

    def run(self, *args):
        return CliRunner().invoke(main, ["-C", str(self.root), *map(str, args)])

    def json(self, command, *args, code=None):
        """The output, held to its published schema."""
        result = self.run(*command.split(), "--json", *args)
        document = json.loads(result.stdout)
        assert document.get("error", {}).get("code") != "internal", document
        published("output/error" if "error" in document else f"output/{command.replace(' ', '-')}").validate(document)
        assert code in (None, result.exit_code), result.output
        return document

    def findings(self, *args):
        return [(found["path"], found["line"], found["rule"]) for found in self.json("check", *args)["findings"]]
