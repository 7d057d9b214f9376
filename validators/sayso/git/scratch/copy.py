"""The scratch copy: a copy of the working tree in which a project's commands work as they do in the original."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sayso import git
from sayso.base.errors import CannotTell
from sayso.base.files import is_python_environment
from sayso.git import worktree
from sayso.git.repository import Repository
from sayso.git.scratch.history import borrow_history

# Tools rebuild these folders, so they are not copied.
REBUILT_FOLDERS = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox")
_NODE_CACHES = (".cache", ".vite", ".vite-temp", ".tmp")
_MAX_IGNORED_BYTES = 50_000_000


class ScratchCopy:
    """A scratch copy, whose top is `top`. Installed packages and large ignored files are shared, not copied."""

    def __init__(self, repository: Repository, folder: Path) -> None:
        self._original = repository.top
        self.top = folder / repository.top.name
        self._redirect_folder = folder / ".redirect"

        self.top.mkdir()
        borrow_history(repository, self.top)

        self._ignored = {self._original / path for path in worktree.ignored(self._original)}
        try:
            self._copy_contents(self._original, is_ignored=False)
        except OSError as error:
            message = f"{error.filename} could not be copied to a scratch folder: {error.strerror}."
            raise CannotTell("cannot-copy", message, "Check its permissions, and the free space.") from error

        self._redirect_folder.mkdir()
        shutil.copy(Path(__file__).with_name("redirect.py"), self._redirect_folder / "sitecustomize.py")

    def redirect_paths(self, text: str) -> str:
        """Return the text with each path into the working tree changed to lead into the copy."""
        whole_path = rf"(?<![\w./-]){re.escape(str(self._original))}(?![\w.-])"
        return re.sub(whole_path, lambda _: str(self.top), text)

    def owns(self, path: str) -> bool:
        """Return whether a path is the copy's own. One in a shared folder, such as a virtual environment, is not."""
        return (self.top / path).parent.resolve().is_relative_to(self.top)

    @property
    def env(self) -> dict[str, str]:
        """The environment for a command that runs in the copy."""
        env = {name: self.redirect_paths(value) for name, value in git.environment_without_repository().items()}
        python_path = [str(self._redirect_folder)]
        if env.get("PYTHONPATH"):
            python_path.append(env["PYTHONPATH"])
        return env | {
            "PYTHONPATH": os.pathsep.join(python_path),
            "PYTHONDONTWRITEBYTECODE": "1",
            "SAYSO_REDIRECT": f"{self._original}\n{self.top}",
            "UV_NO_SYNC": "1",  # or uv would point the shared environment at the copy
        }

    def _copy_contents(self, folder: Path, *, is_ignored: bool) -> None:
        for source in folder.iterdir():
            if source.name == ".git":
                continue
            target = self.top / source.relative_to(self._original)
            source_is_ignored = is_ignored or source in self._ignored
            if source.is_symlink():
                self._relink(source, target)
            elif source.is_file():
                self._copy_file(source, target, is_ignored=source_is_ignored)
            elif source.is_dir():
                self._copy_folder(source, target, is_ignored=source_is_ignored)

    def _copy_file(self, source: Path, target: Path, *, is_ignored: bool) -> None:
        if is_ignored and source.stat().st_size > _MAX_IGNORED_BYTES:
            target.symlink_to(source)
        else:
            shutil.copy2(source, target)

    def _copy_folder(self, source: Path, target: Path, *, is_ignored: bool) -> None:
        if source.name in REBUILT_FOLDERS:
            return
        if is_ignored and (source / ".git").is_file():  # another worktree
            return
        if is_python_environment(source):
            target.symlink_to(source, target_is_directory=True)
            return
        if is_ignored and source.name == "node_modules":
            self._share_packages(source, target)
            return
        if is_ignored and (source / "CACHEDIR.TAG").exists():
            return
        target.mkdir()
        self._copy_contents(source, is_ignored=is_ignored)

    def _share_packages(self, folder: Path, copy: Path) -> None:
        """Link to the installed Node packages. A link to one of the project's own must lead into the copy."""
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
        target.symlink_to(self.redirect_paths(leads_to), target_is_directory=source.is_dir())


@contextmanager
def scratch_copy(repository: Repository) -> Iterator[ScratchCopy]:
    """Make a scratch copy of the working tree, and delete it afterwards."""
    with TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as folder:
        yield ScratchCopy(repository, Path(folder).resolve())
