"""The files in a worktree that hold the user's secrets. What git tracks is none of them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sayso.git.command import git, split_nul
from sayso.git.worktree import submodules_of
from sayso.leaks.private_files import is_private_file

# A site may publish a file of such a name, so `is_private_file` leaves them out.
_FURTHER_NAMES = re.compile(
    r"""
      .+\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate\.backup|secrets?)
    | \.env[-_](?!example$|sample$|template$).+
    | \.(?:envrc|npmrc|dev\.vars|secrets?|vault[-_]pass.*)
    | (?:.*[-_.])?(?:secrets?|credentials|service[-_]?account)(?:[-_.].*)?\.(?:json|ya?ml|toml|ini|txt)
    | credentials | kubeconfig | settings\.local\.json
    """,
    re.VERBOSE,
)
_PRIVATE_FOLDERS = {".aws", ".gnupg", ".kube", ".secrets", ".ssh", "secrets"}
# Others' code and build output. They are large, and their certificates and test keys are no secret.
_PASSED_OVER = {".git", ".gradle", ".tox", ".nox", "__pycache__", "node_modules", "site-packages", "target", "vendor"}
_DEEPEST = 4  # levels within a folder that git does not track


def private_files(top: Path, *, is_repository: bool) -> list[Path]:
    """Return the untracked files with the name of a secret. No rule of .gitignore counts: a command can edit those."""
    if not is_repository:
        return list(_private_files_in(top))
    found: list[Path] = []
    for name in split_nul(git(top, "ls-files", "-z", "--others", "--directory")):
        if name.endswith("/"):
            found += _private_files_in(top / name)
        elif _is_private(name):
            found.append(top / name)
    if (top / ".gitmodules").is_file():
        for submodule in (top / path for path in submodules_of(top)):
            found += private_files(submodule, is_repository=(submodule / ".git").exists())
    return found


def _private_files_in(start: Path) -> Iterator[Path]:
    for name, subfolders, files in os.walk(start):
        folder = Path(name)
        if folder.name in _PASSED_OVER:
            subfolders.clear()
            continue
        if len(folder.relative_to(start).parts) >= _DEEPEST:
            subfolders.clear()
        from_start = folder.relative_to(start.parent).as_posix()
        yield from (folder / file for file in files if _is_private(f"{from_start}/{file}"))


def _is_private(path: str) -> bool:
    *folders, name = path.lower().split("/")
    if not _PRIVATE_FOLDERS.isdisjoint(folders):
        return True
    return is_private_file(name) or bool(_FURTHER_NAMES.fullmatch(name))
