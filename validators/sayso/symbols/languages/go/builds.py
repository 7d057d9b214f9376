"""The builds that a Go file is part of, going by its name and its constraint."""

import re
from collections.abc import Callable

from sayso.base.paths import basename

PLATFORMS = ("linux", "darwin", "windows")

_OTHER_SYSTEMS = "aix android dragonfly freebsd hurd illumos ios js netbsd openbsd plan9 solaris wasip1 zos"
_OTHER_ARCHITECTURES = "386 arm loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm"
_SUFFIXES = {*PLATFORMS, "amd64", "arm64", *_OTHER_SYSTEMS.split(), *_OTHER_ARCHITECTURES.split()}
_USUAL_TAGS = ("amd64", "gc", "cgo")
# By convention, nobody who imports a package sets one of these.
_TAGS_OF_TOOLS = ("ignore", "ignored", "none", "never", "tools", "generate", "gofuzz", "mage", "ruleguard")
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")


def read_constraint(comments: list[str]) -> str:
    """Return the constraint in the comments before a package clause, in the syntax of `//go:build`."""
    lines = []
    for comment in comments:
        if comment.startswith("//go:build "):
            return comment.removeprefix("//go:build ")
        words = comment.removeprefix("//").split()
        if words[:1] == ["+build"]:
            lines.append(f"({' || '.join(words[1:]).replace(',', ' && ')})")
    return " && ".join(lines)


def is_never_built(path: str, constraint: str) -> bool:
    """Tell whether no program that imports a file's package contains the file, when today's Go builds it."""
    if basename(path).startswith(("_", ".")):
        return True
    return _holds(constraint, _truth_in_any_build) == 0


def _truth_in_any_build(tag: str) -> float:
    if tag.startswith("go1."):
        return 1
    return 0 if tag in _TAGS_OF_TOOLS else 0.5


def platforms_of(path: str, constraint: str) -> set[str]:
    """Return the common platforms on which a plain `go build` takes a file."""
    words = basename(path).removesuffix(".go").split("_")[1:]
    tags = []
    while words and words[-1] in _SUFFIXES:
        tags.append(words.pop())
    whole = " && ".join([*tags, f"({constraint or 'gc'})"])
    return {platform for platform in PLATFORMS if _holds(whole, _tags_of(platform))}


def _tags_of(platform: str) -> Callable[[str], float]:
    def is_set(tag: str) -> bool:
        if tag == "unix":
            return platform != "windows"
        return tag == platform or tag in _USUAL_TAGS or tag.startswith("go1.")

    return is_set


def _holds(constraint: str, truth_of: Callable[[str], float]) -> float:
    """Return 1 if a constraint holds, 0 if it does not, and a half if it may."""
    tokens = _TOKEN.findall(constraint)[::-1]

    def take(token: str) -> bool:
        if tokens[-1:] != [token]:
            return False
        tokens.pop()
        return True

    def either() -> float:
        truth = both()
        while take("||"):
            truth = max(truth, both())
        return truth

    def both() -> float:
        truth = operand()
        while take("&&"):
            truth = min(truth, operand())
        return truth

    def operand() -> float:
        if take("!"):
            return 1 - operand()
        if take("("):
            truth = either()
            take(")")
            return truth
        return truth_of(tokens.pop()) if tokens else 1

    return either()
