"""The conditions of `#[cfg]` attributes, as text. The empty text always holds."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

from sayso.symbols.languages.rust.spelling import arguments

# No build that a user of the package makes has these.
_NEVER_SET = ("test", "doc", "doctest", "docsrs", "miri", "loom", "fuzzing", "kani", "clippy", "rustfmt", "false")
_OPERATORS = ("all", "any", "not")
_FEATURE = re.compile(r'feature="([^"]*)"')
_UNSTABLE_FEATURE = re.compile(r"_|(?:unstable|nightly|bench|rustc-dep-of-std)(?:[-_]|$)")
_MAX_LENGTH = 2_000


class Condition(NamedTuple):
    """An operator with its operands, or an option such as `unix` or `feature="std"`."""

    name: str
    operands: tuple["Condition", ...] = ()

    def holds(self, options: Container[str]) -> bool:
        results = (operand.holds(options) for operand in self.operands)
        match self.name:
            case "all" | "true":
                return all(results)
            case "any":
                return any(results)
            case "not":
                return not any(results)
        return self.name in options

    def options(self) -> set[str]:
        """Return the options that it depends on, and that a user's build may have."""
        if self.name not in (*_OPERATORS, "true") and not _is_never_set(self.name):
            return {self.name}
        return {option for operand in self.operands for option in operand.options()}


def is_unstable(feature: str) -> bool:
    """Tell whether a feature's name says that nobody may rely on it. Cargo has no private features."""
    return bool(_UNSTABLE_FEATURE.match(feature))


def _is_never_set(option: str) -> bool:
    # One that starts with `_` is often turned on by a stable one.
    return option in _NEVER_SET or any(is_unstable(name) and name[0] != "_" for name in features_in(option))


@lru_cache(maxsize=4096)
def parse(text: str) -> Condition:
    operator, bracket, _ = text.partition("(")
    if bracket and operator in _OPERATORS:
        return Condition(operator, tuple(parse(operand) for operand in arguments(text)))
    return Condition(text or "true")


def all_of(conditions: Iterable[str]) -> str:
    return _join("all", [condition for condition in conditions if condition])


def any_of(conditions: Iterable[str]) -> str:
    listed = list(conditions)
    if "" in listed or not {f"not({condition})" for condition in listed}.isdisjoint(listed):
        return ""
    return _join("any", listed)


def without(condition: str, given: str) -> str:
    """Return what a condition asks beyond another."""
    known = set(_operands("all", given))
    return all_of(operand for operand in _operands("all", condition) if operand not in known)


def _operands(operator: str, condition: str) -> list[str]:
    return arguments(condition) if condition.startswith(f"{operator}(") else [condition]


def _join(operator: str, conditions: list[str]) -> str:
    operands = {operand for condition in conditions for operand in _operands(operator, condition)}
    if not conditions:
        return ""
    if len(operands) == 1:
        return operands.pop()
    joined = f"{operator}({', '.join(sorted(operands))})"
    if len(joined) > _MAX_LENGTH:
        return f"long_condition_{crc32(joined.encode()):x}"
    return joined


def features_in(condition: str) -> set[str]:
    return set(_FEATURE.findall(condition))


def subsets(options: Iterable[str]) -> list[set[str]]:
    ordered = sorted(options)
    return [set(chosen) for size in range(len(ordered) + 1) for chosen in combinations(ordered, size)]


@lru_cache(maxsize=4096)
def is_only_for_development(text: str) -> bool:
    """Tell whether a condition holds in no build of a user, as `all(test, unix)` does not."""
    return _outcomes(parse(text)) == {False}


def _outcomes(condition: Condition) -> set[bool]:
    """Return what a condition may come to, if each mention of an option may go either way."""
    if condition.name not in _OPERATORS:
        return {False} if _is_never_set(condition.name) else {False, True}
    operands = [_outcomes(operand) for operand in condition.operands]
    combine = all if condition.name == "all" else any
    outcomes = {combine(map(min, operands)), combine(map(max, operands))}
    if condition.name == "not":
        return {not outcome for outcome in outcomes}
    return outcomes
