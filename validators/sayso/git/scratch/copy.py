"""A copy of the working tree in which a project's commands work as they do at home."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sayso import git
from sayso.git.repository import Repository

REBUILT = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox")
_NODE_CACHES = (".cache", ".vite", ".vite-temp", ".tmp")
_LARGEST_IGNORED = 50_000_000


class Scratch:
    def __init__(self, repository: Repository, folder: Path) -> None:
        self._home, self.top, self._hook = repository.top, folder / repository.top.name, folder / ".redirect"
        git.git(
            folder,
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--template=",
            "--",
            str(self._home),
            str(self.top),
            env={"GIT_ALLOW_PROTOCOL": "file"},
        )
        git.git(self.top, "remote", "remove", "origin")
        git.git(self.top, "read-tree", "HEAD")
        listed = repository.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        self._ignored = {self._home / path for path in git.fields(listed)}
        self._copy(self._home, is_ignored=False)
        self._hook.mkdir()
        shutil.copy(Path(__file__).with_name("redirect.py"), self._hook / "sitecustomize.py")

    def moved(self, text: str) -> str:
        """With each path into the working tree leading into the copy."""
        return re.sub(rf"(?<![\w./-]){re.escape(str(self._home))}(?![\w.-])", lambda _: str(self.top), text)

    def owns(self, path: str) -> bool:
        """False for what lies in a shared folder, such as a virtual environment: that is the user's own file."""
        return (self.top / path).parent.resolve().is_relative_to(self.top)

    @property
    def env(self) -> dict[str, str]:
        env = {name: self.moved(value) for name, value in git.without_inherited().items()}
        return env | {
            "PYTHONPATH": os.pathsep.join(filter(None, (str(self._hook), env.get("PYTHONPATH")))),
            "PYTHONDONTWRITEBYTECODE": "1",
            "SAYSO_REDIRECT": f"{self._home}\n{self.top}",
            "UV_NO_SYNC": "1",  # or uv would point the shared environment at the copy
        }

    def _copy(self, folder: Path, *, is_ignored: bool) -> None:
        for source in folder.iterdir():
            target, ignored = self.top / source.relative_to(self._home), is_ignored or source in self._ignored
            if source.name == ".git":
                continue
            if source.is_symlink():
                self._relink(source, target)
            elif source.is_file():
                if ignored and source.stat().st_size > _LARGEST_IGNORED:
                    target.symlink_to(source)
                else:
                    shutil.copy2(source, target)
            elif not source.is_dir() or source.name in REBUILT or (ignored and (source / ".git").is_file()):
                continue
            elif (source / "pyvenv.cfg").exists() or (source / "conda-meta").is_dir():
                target.symlink_to(source, target_is_directory=True)
            elif source.name == "node_modules" and ignored:
                self._share_packages(source, target)
            elif not (ignored and (source / "CACHEDIR.TAG").exists()):
                target.mkdir()
                self._copy(source, is_ignored=ignored)

    def _share_packages(self, folder: Path, copy: Path) -> None:
        """Installed packages are shared. A link to one of the project's own must lead into the copy."""
        copy.mkdir()
        for source in folder.iterdir():
            if source.is_symlink():
                self._relink(source, copy / source.name)
            elif source.name.startswith("@") or source.name == ".bin":
                self._share_packages(source, copy / source.name)
            elif source.name not in _NODE_CACHES:
                (copy / source.name).symlink_to(source, target_is_directory=source.is_dir())

    def _relink(self, source: Path, target: Path) -> None:
        leads_to = os.path.normpath(source.parent / os.readlink(source))
        target.symlink_to(self.moved(leads_to), target_is_directory=source.is_dir())


@contextmanager
def scratch(repository: Repository) -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as folder:
        yield Scratch(repository, Path(folder).resolve())
