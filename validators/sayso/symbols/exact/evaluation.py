"""Working out the constants of Go and Java, so that another way to write a value is no change."""

import json
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt

MAX_REFERENCE_DEPTH = 50  # of constants that are defined by each other; beyond it they stay names
_MAX_LENGTH = 100_000
_MAX_BITS = 1024

_RELEASE_NUMBER = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?![\d.]\d)[\w.+-]*")
_SHORT_RELEASE_NUMBER = re.compile(r"v?\d+\.\d+[\w.+-]*")
_NAME_OF_THE_RELEASE = re.compile(r"version|user_?agent|release", re.IGNORECASE)
_NAME_OF_ITS_PART = re.compile(r"(major|minor|patch|micro)_?version|version_?(major|minor|patch|micro)", re.IGNORECASE)
_ANY_RELEASE = "<release>"
_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w.])-?\d[\w.+-]*|\b(?:true|false)\b')


class Constant(NamedTuple):
    """A value, or where that cannot be worked out, the expression for it."""

    value: Any = None
    expression: str = ""
    type: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return self.expression
        if isinstance(self.value, str):
            return json.dumps(self.value, ensure_ascii=not self.value.isprintable())
        return json.dumps(self.value)


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, str) or isinstance(right, str):
        return f"{left}{right}"
    return left + right


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": operator.sub,
    "*": lambda left, right: +left * +right,  # the signs refuse a string, which Python would repeat
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "<<": lambda left, right: left << min(right, _MAX_BITS + 1),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda left, right: left & ~right,
}
_UNARY: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "^": operator.invert,
    "~": operator.invert,
    "!": operator.not_,
}


def evaluate(steps: str, look_up: Callable[[str], Constant], convert: Callable[[Constant, str], Constant]) -> Constant:
    """Return the constant that the steps of `read_expression` give."""
    stack: list[Constant] = []
    for action, argument in json.loads(steps):
        if action == "literal":
            stack.append(Constant(value=argument))
        elif action == "name":
            stack.append(look_up(argument))
        elif action == "convert":
            stack.append(convert(stack.pop(), argument))
        elif action == "unary":
            operand = stack.pop()
            value = _apply(_UNARY, argument, operand.value)
            stack.append(convert(_result(value, f"{argument}{operand}", operand.type), operand.type))
        elif action == "binary":
            right = stack.pop()
            stack.append(_combine(stack.pop(), argument, right))
        else:
            stack.append(Constant(expression=argument))
    return stack.pop()


def _combine(left: Constant, sign: str, right: Constant) -> Constant:
    type_text = left.type
    if not type_text and sign not in ("<<", ">>"):
        type_text = right.type
    value = _apply(_BINARY, sign, left.value, right.value)
    return _result(value, f"({left} {sign} {right})", type_text)


def _apply(operations: Mapping[str, Callable[..., Any]], sign: str, *operands: Any) -> Any:
    if sign not in operations or any(operand is None for operand in operands):
        return None
    try:
        value = operations[sign](*operands)
    except (ArithmeticError, TypeError, ValueError):
        return None
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        return None
    if isinstance(value, str) and len(value) > _MAX_LENGTH:
        return None
    return value


def _result(value: Any, expression: str, type_text: str) -> Constant:
    if value is not None:
        return Constant(value=value, type=type_text)
    if len(expression) > _MAX_LENGTH:
        expression = f"<{blake2b(expression.encode(errors='replace'), digest_size=8).hexdigest()}>"
    return Constant(expression=expression, type=type_text)


def without_release(name: str, constant: Constant) -> Constant:
    """Return a constant without the number of the release, which every release changes."""
    if _NAME_OF_ITS_PART.fullmatch(name):
        return constant._replace(value=None, expression=_ANY_RELEASE)
    if not isinstance(constant.value, str) or not _NAME_OF_THE_RELEASE.search(name):
        return constant
    if name.lower() == "version" and _SHORT_RELEASE_NUMBER.fullmatch(constant.value):
        return constant._replace(value=_ANY_RELEASE)
    return constant._replace(value=_RELEASE_NUMBER.sub(_ANY_RELEASE, constant.value))


def value_breaks(old: str, new: str) -> Iterator[str]:
    """Yield that a constant's value has changed, or that it may have."""
    if not old or old == new:
        return
    if _LITERAL.sub("", old) == _LITERAL.sub("", new) and new:
        yield VALUE_CHANGED
    else:
        yield doubt("its value is written in another way")
