import subprocess
from typing import NamedTuple

import pytest

from sayso.agents.team.desk import Desk
from sayso.agents.team.secret import Secret
from sayso.git.repository import Repository
from tests.support.documents import BASE
from tests.support.partners import clone_of, join
from tests.support.sandbox import Sandbox


class Pair(NamedTuple):
    """Kim and Sam, and the remote between them."""

    kim: Sandbox
    sam: Sandbox
    remote: Sandbox
    secret: str

    def clone(self, name):
        return clone_of(self.kim, name)

    def ref_of(self, name):
        secret = Secret.from_pasted(self.secret.encode())
        return f"refs/sayso/team/{secret.team_id}/{secret.slot_of(name)}"

    def board_of(self, name):
        return self._on_remote("cat-file", "blob", f"{self.ref_of(name)}:sealed")

    def put(self, name, content, file="sealed"):
        """Replace a board, as the host or a member can."""
        blob = self._on_remote("hash-object", "-w", "--stdin", stdin=content).decode().strip()
        tree = self._on_remote("mktree", stdin=f"100644 blob {blob}\t{file}\n".encode()).decode().strip()
        self.remote.git("update-ref", self.ref_of(name), self.remote.git("commit-tree", "-m", "x", tree))

    def everything_on_remote(self):
        return self._on_remote("cat-file", "--batch-all-objects", "--batch") + self._on_remote("for-each-ref")

    def _on_remote(self, *args, stdin=b""):
        return subprocess.run(["git", *args], cwd=self.remote.root, input=stdin, capture_output=True, check=True).stdout

    @staticmethod
    def membership(box):
        return Desk(Repository(box.root)).required_membership()


@pytest.fixture
def pair(box):
    remote = Sandbox(box.root.with_name("remote.git"))
    remote.git("init", "--bare")
    box.commit(BASE).git("remote", "add", "origin", remote.root)
    box.git("push", "--set-upstream", "origin", "main")
    secret = box.json("team invite", code=0)["secret"]
    return Pair(
        kim=join(box, "kim", secret), sam=join(clone_of(box, "sam"), "sam", secret), remote=remote, secret=secret
    )
