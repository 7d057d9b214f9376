"""The team's refs on the remote. This module carries bytes, and never looks into them.

Each ref is a commit without a parent, so nothing is an archive. Its headers are the same for everyone.
"""

import time

from sayso.base.errors import CannotTell
from sayso.git import remote
from sayso.git.command import NO_HOOKS, TEAM_REFS, GitError, GitTimeoutError
from sayso.git.objects import read_blobs
from sayso.git.repository import Repository, as_lines

CHARTER = "open"  # the slot which shows that a team exists. Each other slot is a member's.
PATIENCE = 30  # seconds

_PAUSES = (0, 0.2, 0.6)  # seconds before each push. A rival may hold the ref's lock, and not have written it yet.
_FILE = "sealed"
_NOBODY = "sayso <sayso@invalid> 946684800 +0000"
_PUSH_FLAGS = ("--quiet", "--atomic", "--no-signed", "--no-follow-tags", "--recurse-submodules=no")


class Transport:
    """The slots of one team, on one remote and as this clone has last fetched them."""

    def __init__(self, repository: Repository, remote_name: str, team_id: str) -> None:
        self.repository = repository
        self.remote_name = remote_name
        self._prefix = f"{TEAM_REFS}/{team_id}/"

    def fetch(self, timeout: float = PATIENCE) -> None:
        """Make this clone's copy what the remote holds now."""
        refspec = f"+{self._prefix}*:{self._prefix}*"
        flags = ("--prune", "--no-prune-tags", "--no-filter", "--no-show-forced-updates")
        try:
            remote.fetch(self.repository, self.remote_name, [refspec], *flags, timeout=timeout, negotiate=False)
        except GitError as error:
            error.fix = f"Check that `git fetch {self.remote_name}` works without a prompt."
            if self.remote_name not in self.repository.lines("remote"):
                error.fix = "If it has been renamed, run `sayso team invite --current | sayso team join NAME`."
            raise

    def commits(self) -> dict[str, str]:
        """Return what each slot points to."""
        rows = self.repository.lines("for-each-ref", "--format=%(objectname) %(refname)", self._prefix)
        return {ref.removeprefix(self._prefix): commit for commit, ref in map(str.split, rows)}

    def contents(self, commits: dict[str, str], largest: int) -> dict[str, bytes]:
        """Return what each slot holds. That is nothing where it has another shape than ours, or is too large."""
        requests = as_lines(f"{commit}:{_FILE}" for commit in commits.values())
        rows = self.repository.lines("cat-file", "--batch-check", stdin=requests)
        blobs = {}
        for slot, row in zip(commits, rows, strict=True):
            match row.split():
                case [blob, "blob", size] if int(size) <= largest:
                    blobs[slot] = blob
        found = read_blobs(self.repository, list(blobs.values()))
        return dict.fromkeys(commits, b"") | dict(zip(blobs, found, strict=True))

    def replace(self, slot: str, content: bytes, *, expected: str | None) -> bool:
        """Put content into a slot, if that still holds the `expected` commit, or for None is still empty.

        Return True once the content has been read back from the remote, and False if another has come first.
        """
        commit = self._commit_of(content)
        ref = self._prefix + slot
        for pause in _PAUSES:
            time.sleep(pause)
            refusal = self._push(f"--force-with-lease={ref}:{expected or ''}", refspecs=[f"{commit}:{ref}"])
            # Whatever the push has said: its answer may have been lost, or it may have gone elsewhere.
            found = self._read_back(slot)
            if found != expected:
                return found == commit
            if isinstance(refusal, GitTimeoutError):
                raise self._in_doubt(refusal)
            if not refusal:
                break
        raise self._not_taken(refusal)

    def _read_back(self, slot: str) -> str | None:
        try:
            self.fetch()
        except GitError as error:
            raise self._in_doubt(error) from error
        return self.commits().get(slot)

    def slots_on_remote(self) -> list[str]:
        """Return the slots without fetching them, which a malformed one may prevent."""
        refs = remote.list_refs(self.repository, self.remote_name, f"{self._prefix}*", timeout=PATIENCE).refs
        return [ref.removeprefix(self._prefix) for ref in refs if ref.startswith(self._prefix)]

    def close(self) -> None:
        """Delete every slot, on the remote and here."""
        slots = self.slots_on_remote()
        if slots:
            refusal = self._push(refspecs=[f":{self._prefix}{slot}" for slot in slots])
            if CHARTER in self.slots_on_remote():
                raise self._not_taken(refusal)
        self.forget()

    def forget(self) -> None:
        """Delete this clone's copy."""
        deletions = as_lines(f"delete {self._prefix}{slot}" for slot in self.commits())
        self.repository.run(*NO_HOOKS, "update-ref", "--stdin", stdin=deletions)

    def _commit_of(self, content: bytes) -> str:
        blob = self.repository.text("hash-object", "-w", "--stdin", stdin=content)
        tree = self.repository.text("mktree", stdin=f"100644 blob {blob}\t{_FILE}\n".encode())
        # `commit-tree` would obey settings that say something of the user, such as an encoding.
        commit = f"tree {tree}\nauthor {_NOBODY}\ncommitter {_NOBODY}\n\n[skip ci]\n"
        return self.repository.text("hash-object", "-t", "commit", "-w", "--stdin", stdin=commit.encode())

    def _push(self, *flags: str, refspecs: list[str]) -> GitError | None:
        # Hooks are for the project's code, and may take minutes.
        command = (*NO_HOOKS, "push", *_PUSH_FLAGS, *flags, "--", self.remote_name, *refspecs)
        try:
            self.repository.run(*command, env=remote.online_environment(), timeout=PATIENCE)
        except GitError as error:
            return error
        return None

    def _in_doubt(self, error: GitError) -> CannotTell:
        message = f"It was not read back from {self.remote_name}, and may or may not arrive. {error.message}"
        return CannotTell("not-read-back", message, error.fix)

    def _not_taken(self, refusal: GitError | None) -> CannotTell:
        cause = refusal.message if refusal else "The push went through, but a fetch does not find it."
        fix = f"Check that you may push to {TEAM_REFS}/ there, and that its URLs for push and fetch are one repository."
        return CannotTell("not-taken", f"{self.remote_name} has not taken it. {cause}", fix)
