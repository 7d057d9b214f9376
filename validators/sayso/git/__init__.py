"""Git as a source of facts. Its quirks stay in this package."""

from sayso.git.command import GitError, fields, find_top, git, without_inherited

__all__ = ["GitError", "fields", "find_top", "git", "without_inherited"]
