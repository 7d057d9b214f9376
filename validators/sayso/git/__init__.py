"""Git as a source of facts. Its quirks stay in this package."""

from sayso.git.command import (
    GitError,
    environment_without_repository,
    find_common_folder,
    find_git_folder,
    find_top,
    git,
    split_nul,
)

__all__ = [
    "GitError",
    "environment_without_repository",
    "find_common_folder",
    "find_git_folder",
    "find_top",
    "git",
    "split_nul",
]
