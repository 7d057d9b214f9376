"""Rust types as trees of words and brackets, and how two of them compare."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sayso.symbols.compatibility.verdicts import Verdict, all_of, verdict_of
from sayso.symbols.languages.rust.facts import AMBIGUOUS_NAMES, UNNAMEABLE

_TOKEN = re.compile(r"(?:[\w|]+::)+\w+|(?:[\w|]+)|'\w+|->|::|\S")
# What changes no type, or is compared apart.
_NOISE = re.compile(r"for<[^<>]*>|\+ use<[^<>]*>|\+ '\w+|'\w+ \+|'\w+|\bdyn\b|-> \(\)")
_PROJECTION_OR_CONSTANT = re.compile(r"[A-Z]\w*::|(?:\w+::)*[A-Z][A-Z\d]*_[A-Z\d_]+$|as$")
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_STANDARD_CRATES = ("std", "core", "alloc")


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


class Matcher:
    """Compares old types with new ones, in which each `free` parameter stands for whatever it first meets."""

    def __init__(self, free: Collection[str] = ()) -> None:
        self._free = free
        self.bound: dict[str, Tree] = {}

    def match(self, old: Tree, new: Tree) -> Verdict:
        if "+" in old and "+" in new:
            old = _with_sorted_bounds(old)
            new = _with_sorted_bounds(new)
        verdict = self._match_nodes(old, new)
        if verdict is Verdict.NO and (_is_computed(old) or _is_computed(new)):
            return Verdict.MAYBE
        # Callers never write the arguments of a type that they cannot name.
        if verdict is Verdict.NO and _is_unnameable(old) and old[:-1] == new[:-1]:
            return Verdict.MAYBE
        return verdict

    def _match_nodes(self, old: Tree, new: Tree) -> Verdict:
        last = new[-1] if new else ""
        if isinstance(last, str) and last in self._free and len(old) >= len(new):
            rest = old[len(new) - 1 :]
            earlier = self.bound.setdefault(last, rest)
            return min(Matcher().match(rest, earlier), self._match_nodes(old[: len(new) - 1], new[:-1]))
        if len(old) == len(new):
            return all_of([self._match_node(before, after) for before, after in zip(old, new, strict=True)])
        shorter, longer = sorted((old, new), key=len)
        if len(longer) == len(shorter) + 1 and _has_arguments(longer) and not _has_arguments(shorter):
            return min(Verdict.MAYBE, self._match_nodes(old[: len(shorter)], new[: len(shorter)]))
        return Verdict.NO

    def _match_node(self, old: str | Group, new: str | Group) -> Verdict:
        if isinstance(old, str) and isinstance(new, str):
            if new in self._free:
                return Matcher().match([old], self.bound.setdefault(new, [old]))
            return verdict_of(_is_same_name(old, new))
        if isinstance(old, str) or isinstance(new, str) or old.bracket != new.bracket:
            return Verdict.NO
        verdict = all_of([self.match(before, after) for before, after in zip(old.parts, new.parts, strict=False)])
        if len(old.parts) == len(new.parts):
            return verdict
        # The further arguments of a type may be its defaults.
        if old.bracket == "<":
            return min(verdict, Verdict.MAYBE)
        return Verdict.NO


def _has_arguments(tree: Tree) -> bool:
    return bool(tree) and isinstance(tree[-1], Group) and tree[-1].bracket == "<"


def _is_unnameable(tree: Tree) -> bool:
    return _has_arguments(tree) and unparse(tree[-2:-1]).startswith(UNNAMEABLE)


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
