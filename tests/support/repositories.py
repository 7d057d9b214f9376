"""A clone with a remote, and a branch `topic` in a worktree of its own."""

import os
import re
import subprocess

from tests.support.sandbox import Sandbox

LINES = "".join(f"line {number}\n" for number in range(30))


def git_version():
    printed = subprocess.run(["git", "version"], check=True, capture_output=True, text=True).stdout
    major, minor, *_ = re.findall(r"\d+", printed)
    return int(major), int(minor)


def ref_formats():
    """Return the format that the environment asks for, or else all that the git at hand has."""
    if "SAYSO_TEST_REF_FORMAT" in os.environ:
        return [os.environ["SAYSO_TEST_REF_FORMAT"]]
    if git_version() < (2, 45):
        return ["files"]
    return ["files", "reftable"]


def lay_changelog(box, count, *, squashed=True):
    """Make branches that each put an entry at the top of one changelog, while main gains as many."""
    text = "## The start\n"
    box.commit({"CHANGELOG": text})
    parent = box.git("rev-parse", "HEAD")
    stream = []

    def commit(branch, mark, content):
        stream.append(f"commit refs/heads/{branch}\nmark :{mark}\n")
        stream.append(f"committer Test <test@example.invalid> {1_700_000_000 + mark} +0000\n")
        stream.append(f"data {len(branch)}\n{branch}\nfrom {parent}\n")
        stream.append(f"M 100644 inline CHANGELOG\ndata {len(content)}\n{content}\n")

    for number in range(1, count + 1):
        on_main = f"## Release {number}\n\n### Fixed\n\n- Fault {number}\n\n{text}"
        on_branch = on_main if squashed else on_main.replace("Fault", "Another fault", 1)
        commit(f"topic-{number}", 2 * number, on_branch)
        commit("main", 2 * number + 1, on_main)
        text = on_main
        parent = f":{2 * number + 1}"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=box.root, input="".join(stream).encode(), check=True)
    box.git("reset", "--hard")
    return box


class Team:
    def __init__(self, box):
        self.main = box.commit({".gitignore": ".env\nbuild/\n__pycache__/\n", "app.txt": LINES, "run.sh": "true\n"})
        self.origin = box.root.with_name("origin.git")
        box.git("init", "--bare", self.origin)
        box.git("remote", "add", "origin", self.origin)
        box.git("push", "--set-upstream", "origin", "main")
        self.topic = self.worktree("topic")

    def worktree(self, name):
        box = Sandbox(self.main.root.with_name(name))
        self.main.git("worktree", "add", "-b", name, box.root, "main")
        return box

    def edit(self, box, old, new, name="app.txt"):
        box.write({name: box.read(name).replace(old, new)})
        box.git("commit", "--all", "--message", f"Put {new!r} for {old!r}")

    def develop(self):
        self.topic.commit({"feature.txt": "new\n"})
        self.edit(self.topic, "line 10\n", "line 10\nadded one\nadded two\n")
        return self

    def merge(self, *flags):
        self.main.git("merge", "--no-edit", *flags or ["--no-ff"], "topic")
        if "--squash" in flags:
            self.main.git("commit", "--message", "Squashed")
        self.main.git("push")
        return self

    def consolidate(self, *args, code=0):
        return self.main.json("consolidate", "--grace", "0", *args, code=code)

    def verdict(self, *args, code=0):
        return next(found for found in self.consolidate(*args, code=code)["branches"] if found["name"] == "topic")
