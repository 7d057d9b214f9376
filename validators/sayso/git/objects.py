"""Blobs, and what differs between trees."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from sayso.git.command import GitError, environment, fields
from sayso.git.repository import Repository, as_lines

SUBMODULE = "160000"
RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=none")


class Version(NamedTuple):
    """A path's state in one tree. Where the path is absent, the mode and the blob are zeros."""

    path: str
    mode: str
    blob: str

    @property
    def exists(self) -> bool:
        return self.mode != "000000"

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


class Delta(NamedTuple):
    old: Version
    new: Version


def deltas(repository: Repository, pairs: Sequence[tuple[str, str]], env: Mapping[str, str]) -> list[list[Delta]]:
    """For each pair of commits, what changed from the first to the second. One process answers all."""
    asked = as_lines(f"{new} {old}" for old, new in pairs)
    output = repository.run("diff-tree", "--stdin", "--always", "-M", *RAW, stdin=asked, env=env, timeout=600)
    groups: list[list[Delta]] = []
    for item in parse_raw(output):
        if isinstance(item, str):
            groups.append([])
        else:
            groups[-1].append(item)
    if len(groups) != len(pairs):
        raise GitError("`git diff-tree` left out a commit.", "Run `git fsck`.")
    return groups


def parse_raw(output: bytes) -> Iterator[Delta | str]:
    """Git's `--raw -z`. A commit's id comes as text."""
    rows = iter(fields(output))
    for row in rows:
        if not row.startswith(":"):
            yield row
            continue
        old_mode, new_mode, old_blob, new_blob, status = row[1:].split()
        old_path = next(rows)
        new_path = next(rows) if status[0] in "RC" else old_path
        yield Delta(Version(old_path, old_mode, old_blob), Version(new_path, new_mode, new_blob))


def read_all(repository: Repository, blobs: Sequence[str], env: Mapping[str, str] | None = None) -> Iterator[bytes]:
    output, start = repository.run("cat-file", "--batch", "--buffer", stdin=as_lines(blobs), env=env), 0
    for blob in blobs:
        body = output.index(b"\n", start) + 1
        size = _size_in(output[start:body], blob)
        yield output[body : body + size]
        start = body + size + 1


def _size_in(header: bytes, blob: str) -> int:
    if len(words := header.split()) != 3:
        raise GitError(f"Git cannot read the object {blob}.", "Fetch it, or run `git fsck`.")
    return int(words[2])


class Blobs:
    """Reads any number of blobs through one process."""

    def __init__(self, repository: Repository, env: Mapping[str, str] | None = None) -> None:
        pipe, command = subprocess.PIPE, ["git", "cat-file", "--batch"]
        self._git = subprocess.Popen(
            command, cwd=repository.top, env=environment(env), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    def read(self, blob: str) -> bytes:
        assert self._git.stdin and self._git.stdout
        with suppress(BrokenPipeError):
            self._git.stdin.write(as_lines([blob]))
            self._git.stdin.flush()
        return self._git.stdout.read(_size_in(self._git.stdout.readline(), blob) + 1)[:-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._git.communicate()
