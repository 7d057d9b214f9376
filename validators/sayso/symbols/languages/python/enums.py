"""The members of an enum, with the values that `auto()` gives them."""

import ast
import re

from sayso.symbols.languages.python.syntax import bindings, last_name
from sayso.symbols.model import Symbol

_BASES_THAT_COUNT = {"Enum", "IntEnum", "ReprEnum", "Flag", "IntFlag", "int", "str"}
_AUTOMATIC = re.compile(r"auto\((.*)\)")


def is_enum(node: ast.ClassDef) -> bool:
    return any(last_name(base).endswith(("Enum", "Flag")) for base in node.bases)


def as_variants(node: ast.ClassDef, body: list[ast.stmt], members: list[Symbol]) -> list[Symbol]:
    """Return an enum's members, with its fields as variants. A value that `auto()` gives is written `auto(1)`."""
    values = _automatic_values(node, body)
    variants = []
    for member in members:
        if member.kind == "field" and not member.traits:
            variants.append(member._replace(kind="variant", value=values.get(member.name, member.value)))
        else:
            variants.append(member)
    return variants


def plain_value(value: str) -> str:
    """Return a value without the mark that it comes from `auto()`."""
    automatic = _AUTOMATIC.fullmatch(value)
    return automatic[1] if automatic else value


def _automatic_values(node: ast.ClassDef, body: list[ast.stmt]) -> dict[str, str]:
    """Return the value of each member that is `auto()`, unless the enum has its own way to choose them."""
    if any(isinstance(item, ast.FunctionDef) and item.name == "_generate_next_value_" for item in body):
        return {}
    bases = {last_name(base) for base in node.bases}
    assigned = [(name, value) for name, _, value in bindings(body) if value]
    if "StrEnum" in bases:
        return {name: f"auto({name.lower()!r})" for name, value in assigned if _is_auto(value)}
    if not bases <= _BASES_THAT_COUNT:
        return {}

    is_flag = not bases.isdisjoint(("Flag", "IntFlag"))
    values = {}
    highest = 0
    for name, value in assigned:
        if _is_auto(value):
            highest = 1 << highest.bit_length() if is_flag else highest + 1
            values[name] = f"auto({highest})"
        elif isinstance(value, ast.Constant) and isinstance(value.value, int):
            highest = max(highest, value.value)
    return values


def _is_auto(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and last_name(value) == "auto"
