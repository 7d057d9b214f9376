"""Rust types as trees of words and brackets, and how two of them compare."""

import re
from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple

from sayso.symbols.languages.rust.facts import AMBIGUOUS_NAMES

_TOKEN = re.compile(r"(?:[\w|]+::)+\w+|(?:[\w|]+)|'\w+|->|::|\S")
# What changes no type, or is compared apart.
_NOISE = re.compile(r"for<[^<>]*>|\+ use<[^<>]*>|\+ '\w+|'\w+ \+|'\w+|\bdyn\b|-> \(\)")
_PROJECTION_OR_CONSTANT = re.compile(r"[A-Z]\w*::|(?:\w+::)*[A-Z][A-Z\d]*_[A-Z\d_]+$|as$")
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_STANDARD_CRATES = ("std", "core", "alloc")


class Likeness(IntEnum):
    SAME = 0
    UNSURE = 1
    DIFFERENT = 2


class Group(NamedTuple):
    """What stands between a pair of brackets, parted at its commas."""

    bracket: str
    parts: list["Tree"]


Tree = list[str | Group]


def parse(text: str) -> Tree:
    """Return a type without its lifetimes. The unit type is the empty tree."""
    stack = [Group("", [[]])]
    for token in _TOKEN.findall(_NOISE.sub(" ", text)):
        group = stack[-1]
        if token in _CLOSING:
            stack.append(Group(token, [[]]))
        elif token == _CLOSING.get(group.bracket):
            stack.pop()
            parts = [part for part in group.parts if part]
            if parts or group.bracket != "<":
                stack[-1].parts[-1].append(group._replace(parts=parts))
        elif token == "," and group.bracket:
            group.parts.append([])
        elif token != "::":
            group.parts[-1].append(token)
    tree = stack[0].parts[0]
    return [] if tree == [Group("(", [])] else tree


def unparse(tree: Tree) -> str:
    words = []
    for node in tree:
        if isinstance(node, Group):
            words.append(node.bracket + ", ".join(map(unparse, node.parts)) + _CLOSING[node.bracket])
        else:
            words.append(node)
    return " ".join(words)


def worst(likenesses: Iterable[Likeness]) -> Likeness:
    return max(likenesses, default=Likeness.SAME)


class Matcher:
    """Compares old types with new ones, in which each `free` parameter stands for whatever it first meets."""

    def __init__(self, free: Collection[str] = ()) -> None:
        self._free = free
        self.bound: dict[str, Tree] = {}

    def match(self, old: Tree, new: Tree) -> Likeness:
        if "+" in old and "+" in new:
            old = _with_sorted_bounds(old)
            new = _with_sorted_bounds(new)
        likeness = self._match_nodes(old, new)
        if likeness is Likeness.DIFFERENT and (_is_computed(old) or _is_computed(new)):
            return Likeness.UNSURE
        return likeness

    def _match_nodes(self, old: Tree, new: Tree) -> Likeness:
        last = new[-1] if new else ""
        if isinstance(last, str) and last in self._free and len(old) >= len(new):
            rest = old[len(new) - 1 :]
            earlier = self.bound.setdefault(last, rest)
            return max(Matcher().match(rest, earlier), self._match_nodes(old[: len(new) - 1], new[:-1]))
        if len(old) == len(new):
            return worst(self._match_node(before, after) for before, after in zip(old, new, strict=True))
        shorter, longer = sorted((old, new), key=len)
        if len(longer) == len(shorter) + 1 and _has_arguments(longer) and not _has_arguments(shorter):
            return max(Likeness.UNSURE, self._match_nodes(old[: len(shorter)], new[: len(shorter)]))
        return Likeness.DIFFERENT

    def _match_node(self, old: str | Group, new: str | Group) -> Likeness:
        if isinstance(old, str) and isinstance(new, str):
            if new in self._free:
                return Matcher().match([old], self.bound.setdefault(new, [old]))
            return Likeness.SAME if _is_same_name(old, new) else Likeness.DIFFERENT
        if isinstance(old, str) or isinstance(new, str) or old.bracket != new.bracket:
            return Likeness.DIFFERENT
        likeness = worst(self.match(before, after) for before, after in zip(old.parts, new.parts, strict=False))
        if len(old.parts) == len(new.parts):
            return likeness
        # The further arguments of a type may be its defaults.
        return max(likeness, Likeness.UNSURE) if old.bracket == "<" else Likeness.DIFFERENT


def _has_arguments(tree: Tree) -> bool:
    return bool(tree) and isinstance(tree[-1], Group) and tree[-1].bracket == "<"


def _is_computed(tree: Tree) -> bool:
    """Tell whether a macro makes a type, a constant is part of it, or a trait chooses it, as in `Self::Item`."""
    if "!" in tree[1:] or (bool(tree) and _has_arguments(tree[:1])):
        return True
    return any(isinstance(node, str) and _PROJECTION_OR_CONSTANT.match(node) for node in tree)


def _with_sorted_bounds(tree: Tree) -> Tree:
    start = 0
    while tree[start] in ("&", "mut", "impl"):
        start += 1
    bounds: list[Tree] = [[]]
    for node in tree[start:]:
        if node == "+":
            bounds.append([])
        else:
            bounds[-1].append(node)
    bounds.sort(key=lambda bound: unparse(bound[:1]).rpartition("::")[2])
    return [*tree[:start], *(Group("(", [bound]) for bound in bounds)]


def _is_same_name(old: str, new: str) -> bool:
    """Tell whether two paths may mean the same. A module is written `own|a|b` if the crate offers a type in both."""
    old_path, _, old_name = old.rpartition("::")
    new_path, _, new_name = new.rpartition("::")
    if old_name != new_name:
        return False
    if old_path[:1].isupper() or new_path[:1].isupper():
        return old_path == new_path
    old_modules = set(old_path.rpartition("::")[2].split("|"))
    new_modules = set(new_path.rpartition("::")[2].split("|"))
    if "own" in old_modules and "own" in new_modules:
        return len(old_modules & new_modules) > 1
    if old_name not in AMBIGUOUS_NAMES or not old_path or not new_path:
        return True
    if "own" in old_modules or "own" in new_modules:
        return not any(_is_standard(path) for path in (old_path, new_path))
    return old_modules == new_modules or not (_is_standard(old_path) or _is_standard(new_path))


def _is_standard(path: str) -> bool:
    return path.partition("::")[0] in (*_STANDARD_CRATES, "io", "fmt")
