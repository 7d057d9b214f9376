"""Commands that are milder than their pattern, because of what they are aimed at."""

import re

from sayso.agents.guard.arguments import Arguments
from sayso.agents.guard.shell import DYNAMIC

Verdict = tuple[str, str]  # a tier, and why

_CACHE = (
    r"(?:__pycache__|node_modules|htmlcov|\.(?:pytest|mypy|ruff)_cache|\.(?:tox|nox|coverage|DS_Store)"
    r"|[^/ ]*\.(?:pyc|egg-info))"
)
_REMADE = re.compile(rf"(?:.*/)?{_CACHE}/?")
_SCRATCH = re.compile(rf"/tmp/(?!.*\.\.)[^/*?{DYNAMIC}][^/{DYNAMIC}]*")
_LOOPBACK = re.compile(rf"(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::[\d{DYNAMIC}]+)?(?:[/?].*)?")
_FINDS_REMADE = re.compile(
    rf"(?:[^-!(]\S* )*(?:-type [df] )?-name {_CACHE}"
    r"(?: -type [df])?(?: -prune)? (?:-delete|-exec rm(?: -[rf]+)* \{\} [;+])"
)


def milder(name: str, arguments: list[str], tier: str) -> Verdict | None:
    given = Arguments.of(name, arguments)
    targets = given.operands
    removes_scratch = name == "rm" and targets and all(_is_disposable(target, given) for target in targets)
    if removes_scratch or clears_caches([name, *arguments]):
        return "local", "deletes only caches or scratch files"
    if tier != "productive" or not targets:
        return None
    if name == "curl" and all(map(_LOOPBACK.fullmatch, targets)):
        return "local", "reaches only this machine"
    if _downloads(name, given):
        return "local", "copies to this machine"
    if name == "gh" and targets[:2] == ["api", "graphql"] and _is_query(arguments):
        return "read", "only reads"
    return None


def clears_caches(words: list[str]) -> bool:
    """Whether it is a `find` that removes caches by their name, and does nothing else."""
    return words[0] == "find" and bool(_FINDS_REMADE.fullmatch(" ".join(words[1:])))


def asks_for_help(name: str, arguments: list[str]) -> bool:
    """Elsewhere `-h` may be a host, or a size for humans."""
    asking = ("--help", "--version", *["-h"] * (name in ("git", "gh", "sayso")))
    return bool(arguments) and arguments[-1] in asking and all(word[:1].isalpha() for word in arguments[:-1])


def _is_disposable(target: str, given: Arguments) -> bool:
    """A folder in /tmp may be a whole worktree."""
    is_recursive = any(map(given.has, ("-r", "-R", "--recursive")))
    return bool(_REMADE.fullmatch(target) or (not is_recursive and _SCRATCH.fullmatch(target)))


def _downloads(name: str, given: Arguments) -> bool:
    if name == "aws" and given.operands[:2] in (["s3", "cp"], ["s3", "sync"]):
        places = given.operands[2:4]
        return len(places) == 2 and places[0].startswith("s3://") and _is_here(places[1])
    *_, (last, may_be_value) = given.words
    return name in ("scp", "rsync") and not may_be_value and _is_here(last)


def _is_here(place: str) -> bool:
    return ":" not in place and not place.startswith(DYNAMIC)


def _is_query(arguments: list[str]) -> bool:
    """GraphQL posts its questions too."""
    return any(re.match(r"query=\s*(?:query\b|\{)", word) and "mutation" not in word for word in arguments)
