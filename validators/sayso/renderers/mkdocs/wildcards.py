"""Paths with wildcards, as plugins look them up on disk. Unlike in gitignore, a match ends where the pattern does."""

import re
from fnmatch import fnmatchcase

from sayso.base.paths import child, is_within
from sayso.filetree import FileTree

_WILDCARD = re.compile(r"[*?\[]")
_EXTENDED_SYNTAX = re.compile(r"[{(]|^!")


def has_wildcard(path: str) -> bool:
    return bool(_WILDCARD.search(path))


def has_extended_syntax(path: str) -> bool:
    """Return whether a path has braces, alternatives or a negation, which `matches` does not follow."""
    return bool(_EXTENDED_SYNTAX.search(path))


def matches(tree: FileTree, folder: str, pattern: str) -> list[str]:
    """Return the files and folders that a pattern names from a folder, sorted."""
    paths = {folder}
    for part in pattern.split("/"):
        paths = {found for path in paths for found in _step(tree, path, part)}
    return sorted(paths)


def _step(tree: FileTree, folder: str, part: str) -> list[str]:
    if not tree.is_folder(folder):
        return []
    if part == "**":
        return [path for path in tree.folders if is_within(path, folder)]
    if part in ("", ".", ".."):
        path = tree.join(folder, part)
        return [] if path is None else [path]
    names = [name for name in tree.names_in(folder) if part.startswith(".") or not name.startswith(".")]
    return [child(folder, name) for name in names if fnmatchcase(name, part)]
