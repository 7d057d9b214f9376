"""Give a scratch copy a git folder of its own, which borrows the objects of the original."""

import os
import shutil
from pathlib import Path

from sayso.git.command import NO_HOOKS, git
from sayso.git.repository import Repository, as_lines


def borrow_history(repository: Repository, top: Path) -> None:
    """Make a folder a repository with the HEAD and the tags of the original.

    `git clone` would obey the user's settings for remotes, URLs and hooks, and cannot share a shallow or partial clone.
    """
    object_format = repository.object_format
    git(top, *NO_HOOKS, "init", "--quiet", "--template=", "--initial-branch=main", f"--object-format={object_format}")
    (top / ".git/objects/info").mkdir(exist_ok=True)
    (top / ".git/objects/info/alternates").write_bytes(os.fsencode(repository.common_dir / "objects"))
    if (repository.common_dir / "shallow").is_file():
        shutil.copyfile(repository.common_dir / "shallow", top / ".git/shallow")

    head = repository.resolve("HEAD")
    if not head:
        return
    updates = repository.lines("for-each-ref", "--format=update %(refname) %(objectname)", "refs/tags")
    branch = repository.checked_out_branch
    if branch:
        git(top, *NO_HOOKS, "symbolic-ref", "HEAD", branch)
    updates.append(f"update {branch or 'HEAD'} {head}")
    git(top, *NO_HOOKS, "update-ref", "--no-deref", "--stdin", stdin=as_lines(updates))
    git(top, *NO_HOOKS, "read-tree", "--no-recurse-submodules", "HEAD")
