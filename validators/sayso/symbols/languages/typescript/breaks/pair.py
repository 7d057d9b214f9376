"""Two versions of one declaration, and the means to compare their types."""

import re
from collections.abc import Iterator

from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt
from sayso.symbols.compatibility.finder import Outer
from sayso.symbols.compatibility.verdicts import faults_for
from sayso.symbols.languages.typescript.types.assignability import Assignability
from sayso.symbols.languages.typescript.types.definitions import Names, parse_generics
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.spelling import type_parameters
from sayso.symbols.languages.typescript.types.structures import shared_variables
from sayso.symbols.languages.typescript.types.tree import Type
from sayso.symbols.model import Symbol

_STRING = re.compile(r'"[^"]*"')
_STRING_OR_NAME = re.compile(r'"[^"]*"|(?<![\w$.])[A-Za-z_$][\w$.]*')
_VARIABLE = re.compile(r"(?<![\w$.])(?!(?:true|false|null|undefined)\b)[A-Za-z_$][\w$]*+(?!:)")
_FUNCTION = re.compile(r"=>|\bfunction\b")


class Pair:
    """An old declaration and a new one. Their type parameters are the same if they stand in the same place."""

    def __init__(self, old: Symbol, new: Symbol, outer: Outer, types: Assignability) -> None:
        self.old = old
        self.new = new
        self.owner = outer[-1][0] if outer else None
        self.types = types
        self._old_variables: dict[str, Type] = {}
        self._new_variables: dict[str, Type] = {}
        for level, (before, after) in enumerate([*outer, (old, new)]):
            old_generics = parse_generics(type_parameters(before.generics), is_old=True)
            new_generics = parse_generics(type_parameters(after.generics), is_old=False)
            old_variables, new_variables = shared_variables(old_generics, new_generics, scope=f"own {level}")
            self._old_variables |= {name: each.substituted(self._old_variables) for name, each in old_variables.items()}
            self._new_variables |= {name: each.substituted(self._new_variables) for name, each in new_variables.items()}

    def before(self, text: str) -> Type:
        """Return a type of the old declaration."""
        return parse_type(text, is_old=True).substituted(self._old_variables)

    def after(self, text: str) -> Type:
        """Return a type of the new declaration."""
        return parse_type(text).substituted(self._new_variables)

    def unless_fits(self, source: Type, target: Type, fault: str) -> Iterator[str]:
        """Yield the fault, or a doubt about it, unless every value of the source is one of the target."""
        return faults_for(self.types.judge(source, target), fault)

    def unless_equal(self, old_value: str, new_value: str, fault: str) -> Iterator[str]:
        """Yield the fault if two expressions differ in more than the names of their constants."""
        before = _spelt_out(old_value, self.types.old_names)
        after = _spelt_out(new_value, self.types.new_names)
        if before == after or (_holds_a_body(before) and _holds_a_body(after)):
            return
        if not after:
            yield doubt("its value is no longer written out", judge="a test")
        elif fault == VALUE_CHANGED and not before.startswith("/") and (_is_computed(before) or _is_computed(after)):
            yield doubt("it is computed in another way", judge="a test")
        elif before.startswith("/") and after.startswith("/"):
            yield doubt("its regular expression changed", judge="a test")
        else:
            yield fault


def _is_computed(expression: str) -> bool:
    return bool(_VARIABLE.search(_STRING.sub("", expression)))


def _holds_a_body(expression: str) -> bool:
    return bool(_FUNCTION.search(_STRING.sub("", expression)))


def _spelt_out(expression: str, names: Names) -> str:
    """Return an expression with the values of its constants."""

    def replace(match: re.Match[str]) -> str:
        name = match[0]
        if name in names.private and not names.is_foreign(name):
            return names.private[name].text
        return name

    return _STRING_OR_NAME.sub(replace, expression)
