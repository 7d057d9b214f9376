"""Whether a new value of a constant, or a new default, changes anything for callers."""

import ast
import re
from collections.abc import Iterator

from sayso.base.paths import stem
from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt
from sayso.symbols.languages.python.enums import plain_value
from sayso.symbols.model import Parameter, Symbol

# These describe a release, and change with it.
_RELEASE_FACT = re.compile(
    r"__(?:\w*version\w*|build|date|release|copyright|author|author_email|email|maintainer|url|description)__"
    r"|version(?:_(?:info|tuple|str|string|major|minor|micro|patch|build))?|(?:major|minor|micro|patch)_version",
    re.IGNORECASE,
)
# In a module called `version` or `about`, these do too. A limit such as `MIN_VERSION` is a promise even there.
_FACT_IN_RELEASE_MODULE = re.compile(
    r"(?!min_|max_|protocol|schema|format)"
    r".*(?:^__|version|major|minor|micro|patch|build|release|rev|commit|hash|date|suffix|dev|pre|post|tag|serial)",
    re.IGNORECASE,
)
_SENTINEL = re.compile(r"_|(?:\w+\.)*(?:missing|unset|sentinel|not_?set|not_?given|undefined|default)", re.IGNORECASE)
_EMPTY_VALUES = {"None", "False", "''", "b''", "()", "[]", "{}", "set()", "frozenset()", "list", "dict", "set"}
_COLLECTIONS = ("frozenset", "set", "tuple", "list")
_UNSTATED = "..."  # the default in an overload or a stub
_LONGEST_PLAIN_VALUE = 120  # a longer text is a template or a table of messages, which callers do not spell out
_STRING_OR_QUALIFIED_NAME = re.compile(r"""('[^']*'|"[^"]*"|\w+(?:(?:\.|::)[A-Za-z_]\w*)*)""")
_AMBIGUOUS_NAMES = ("Error", "Result")  # too many modules have their own
_JUDGE = "a test"


def value_faults(old: Symbol, new: Symbol) -> Iterator[str]:
    """Yield how the value of a constant, a field or a variant has changed, if it has."""
    before = plain_value(old.value)
    after = plain_value(new.value)
    if not before or _describes_the_release(old):
        return
    if _is_same_value(before, after):
        return
    if not after:
        yield doubt("its value is no longer written out", _JUDGE)
    elif old.kind != "variant" and _has_grown(_evaluate(before), _evaluate(after)):
        yield doubt("it has further entries", _JUDGE)
    elif len(before) > _LONGEST_PLAIN_VALUE and _is_reworded(_evaluate(before), _evaluate(after)):
        yield doubt("its text has changed", _JUDGE)
    elif before.startswith("re.compile("):
        yield doubt("its pattern has changed", _JUDGE)
    elif _is_call(before) != _is_call(after):
        yield doubt("its value is written in another way", _JUDGE)
    else:
        yield VALUE_CHANGED


def default_faults(before: Parameter, after: Parameter) -> Iterator[str]:
    """Yield how the default of a parameter has changed, if it has."""
    if not before.default:
        return
    if not after.default:
        yield f"`{before.name}` is now required"
        return
    if _UNSTATED in (before.default, after.default) or _is_same_value(before.default, after.default):
        return
    fault = f"`{before.name}` has another default"
    if _may_mean_the_same(before.default, after.default):
        fault = doubt(fault, _JUDGE)
    yield fault


def _describes_the_release(symbol: Symbol) -> bool:
    if symbol.kind != "constant":
        return False
    if stem(symbol.path).strip("_") in ("version", "about") and _FACT_IN_RELEASE_MODULE.match(symbol.name):
        return True
    return bool(_RELEASE_FACT.fullmatch(symbol.name))


def _may_mean_the_same(before: str, after: str) -> bool:
    """Tell whether the body, or a constant that is not at hand, may make two defaults work alike."""
    if {before, after} <= _EMPTY_VALUES or _SENTINEL.fullmatch(before) or _SENTINEL.fullmatch(after):
        return True
    return _names_a_constant(before) != _names_a_constant(after) and "None" not in (before, after)


def _names_a_constant(text: str) -> bool:
    return isinstance(_parse(text), ast.Name | ast.Attribute)


def _is_same_value(before: str, after: str) -> bool:
    if _is_same_but_for_modules(before, after):
        return True
    old_value = _evaluate(before)
    new_value = _evaluate(after)
    types = {type(old_value), type(new_value)}
    return (len(types) == 1 or types == {int, float}) and old_value == new_value


def _is_same_but_for_modules(left: str, right: str) -> bool:
    """Tell whether two texts are the same, apart from whether a name is imported or written with its module."""
    left_parts = _STRING_OR_QUALIFIED_NAME.split(left)
    right_parts = _STRING_OR_QUALIFIED_NAME.split(right)
    if len(left_parts) != len(right_parts):
        return False
    return all(_is_same_name(*pair) for pair in zip(left_parts, right_parts, strict=True))


def _is_same_name(left: str, right: str) -> bool:
    if left == right:
        return True
    short, long = sorted((left, right), key=len)
    if short in _AMBIGUOUS_NAMES or not short.replace(".", "").isidentifier():
        return False
    return long.endswith(f".{short}")


def _is_call(text: str) -> bool:
    return isinstance(_parse(text), ast.Call)


def _has_grown(before: object, after: object) -> bool:
    """Tell whether a collection still has all its entries, in their order, and more."""
    if isinstance(before, dict) and isinstance(after, dict):
        return all(key in after and (after[key] == old or _has_grown(old, after[key])) for key, old in before.items())
    if isinstance(before, set) and isinstance(after, set):
        return before < after
    if isinstance(before, list | tuple) and isinstance(after, list | tuple) and len(before) < len(after):
        remaining = iter(after)
        return all(entry in remaining for entry in before)
    return False


def _is_reworded(before: object, after: object) -> bool:
    """Tell whether two values differ only in their texts, and no key of a table is lost."""
    if isinstance(before, dict) and isinstance(after, dict):
        return all(key in after and (after[key] == old or _is_reworded(old, after[key])) for key, old in before.items())
    return isinstance(before, str) and isinstance(after, str)


def _parse(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None


def _evaluate(text: str) -> object:
    """Return the value of a literal, or else an object that equals nothing."""
    node = _parse(text)
    try:
        return _value_of(node) if node else object()
    except (ValueError, TypeError, OverflowError, RecursionError):
        return object()


def _value_of(node: ast.expr) -> object:
    match node:
        case ast.Call(func=ast.Name(id=name), args=[ast.Set() | ast.List() | ast.Tuple() as entries]):
            if name in _COLLECTIONS:
                values = ast.literal_eval(entries)
                return set(values) if name.endswith("set") else list(values)
        case ast.BinOp(left=left, op=ast.Mult() | ast.Add() as operator, right=right):
            first = _value_of(left)
            second = _value_of(right)
            if isinstance(first, int | float) and isinstance(second, int | float):
                return first * second if isinstance(operator, ast.Mult) else first + second
    return ast.literal_eval(node)
