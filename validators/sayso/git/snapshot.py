"""The exact content of a working tree, as the tree that committing all of it would give."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from sayso.base.processes import in_background
from sayso.git.command import fields
from sayso.git.objects import RAW, SUBMODULE, Delta, Version, parse_raw
from sayso.git.repository import Repository

_NO_SHORTCUTS = ("-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "core.splitIndex=false")
_THROWAWAY = ("-c", "core.fsync=none", "-c", "core.looseCompression=0", "-c", "index.skipHash=true")


class Snapshot(ExitStack):
    """The index and the repository stay as they are: new objects live in a scratch folder, which `env` shows to git."""

    def __init__(self, repository: Repository) -> None:
        super().__init__()
        self.repository = repository
        self.env: dict[str, str] = {}
        unwatched = in_background(lambda: list(_unwatched(repository)))
        committed = in_background(lambda: repository.resolve("HEAD^{tree}"))
        flags = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
        status = in_background(lambda: repository.run(*_NO_SHORTCUTS, "status", *flags, timeout=600))
        import tempfile  # noqa: F401 (slow to load, so while git works)

        rows = [row for row in fields(status()) if not row.startswith("#")]  # settings can ask for headers
        self._changed = [_path_in(row) for row in rows if not row.endswith("/")]  # a nested repository is not ours
        self._submodules = [_path_in(row) for row in rows if row.startswith("1") and row.split(" ")[2][0] == "S"]
        self._unwatched, self.committed = unwatched(), committed()
        self.tree = self.committed if self.committed and not (self._changed or self._unwatched) else self._write()

    @cached_property
    def files(self) -> list[Version]:
        return files_of(self.repository, self.tree, self.env)

    def since(self, base: str, *flags: str) -> list[Delta]:
        output = self.repository.run("diff-tree", *RAW, *flags, base, self.tree, env=self.env)
        return [delta for delta in parse_raw(output) if isinstance(delta, Delta)]

    def _write(self) -> str:
        import shutil
        import tempfile

        repository, scratch = self.repository, Path(self.enter_context(tempfile.TemporaryDirectory()))
        (scratch / "objects/info").mkdir(parents=True)
        (scratch / "objects/info/alternates").write_bytes(os.fsencode(repository.common / "objects"))
        self.env = {"GIT_OBJECT_DIRECTORY": str(scratch / "objects"), "GIT_INDEX_FILE": str(scratch / "index")}
        if (repository.git_dir / "index").exists():
            shutil.copy2(repository.git_dir / "index", scratch / "index")  # with its time, which git compares to files'
        for flag in ("--no-assume-unchanged", "--no-skip-worktree") if self._unwatched else ():
            self._update(self._unwatched, flag)
        self._update([*self._changed, *self._unwatched], "--add", "--remove", "--replace")
        for path in self._submodules:
            if (repository.top / path / ".git").exists():
                with Snapshot(Repository(repository.top / path)) as inner:
                    if inner.tree != inner.committed:  # no commit stands for its content
                        repository.run("update-index", "--cacheinfo", SUBMODULE, inner.tree, path, env=self.env)
        return repository.text(*_THROWAWAY, "write-tree", "--missing-ok", env=self.env)

    def _update(self, paths: list[str], *flags: str) -> None:
        settings = (*_NO_SHORTCUTS, *_THROWAWAY, "-c", "core.safecrlf=false")
        named = os.fsencode("".join(f"{path}\0" for path in paths))
        self.repository.run(*settings, "update-index", *flags, "-z", "--stdin", stdin=named, env=self.env, timeout=600)


def files_of(repository: Repository, tree: str, env: dict[str, str] | None = None) -> list[Version]:
    rows = (row.split("\t", 1) for row in fields(repository.run("ls-tree", "-r", "-z", tree, env=env)))
    return [Version(path, facts[:6], facts.rpartition(" ")[2]) for facts, path in rows]


def _path_in(row: str) -> str:
    return row.split(" ", {"1": 8, "u": 10, "?": 1}[row[0]])[-1]


def _unwatched(repository: Repository) -> Iterator[str]:
    """The files that an index bit tells git not to look at. One that a sparse checkout leaves out is as committed."""
    listing = repository.run("ls-files", "-z", "-v")
    if any(mark in b"\0" + listing for mark in (b"\0h ", b"\0S ", b"\0s ")):
        for row in fields(listing):
            if row[0] == "h" or (row[0] in "Ss" and os.path.lexists(repository.top / row[2:])):
                yield row[2:]
