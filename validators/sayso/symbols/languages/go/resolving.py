"""What the names in Go declarations stand for: aliases, constants, and the types of variables."""

from collections.abc import Collection, Mapping

from sayso.symbols.exact.evaluation import MAX_REFERENCE_DEPTH, Constant, evaluate, without_release
from sayso.symbols.exact.types import map_types
from sayso.symbols.languages.go import standard
from sayso.symbols.languages.go.outline import ALIAS, CALLED
from sayso.symbols.languages.go.packages import Packages
from sayso.symbols.languages.go.spelling import (
    NAME,
    full_name,
    function_type,
    home_of,
    qualified,
    replace_names,
    shortened,
    split_name,
    type_arguments,
)
from sayso.symbols.limits import TooComplex
from sayso.symbols.model import Symbol, parse_parameters

TYPE_KINDS = ("class", "interface", "type")

_MAX_TYPE_LENGTH = 200_000
_DEFAULT_TYPES = {bool: "bool", int: "int", float: "float64", str: "string"}


def type_parameters(symbol: Symbol) -> list[str]:
    return [parameter.name for parameter in parse_parameters(symbol.generics)]


def substitute(type_text: str, arguments: Mapping[str, str]) -> str:
    """Return a type with these arguments for its type parameters."""
    return replace_names(type_text, lambda name: arguments.get(name, name))


def split_instance(type_text: str) -> tuple[str, list[str]]:
    """Return the name and the arguments of a type such as `List[int]`. The name is empty if it has none."""
    name = NAME.match(type_text)
    if not name:
        return "", []
    if name.end() == len(type_text):
        return name[0], []
    arguments, end = type_arguments(type_text, name.end())
    if type_text[name.end()] != "[" or end < len(type_text):
        return "", []
    return name[0], arguments


class Resolver:
    """Gives each name its package's address, and writes aliases and constants out."""

    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self._aliases: dict[str, str] = {}
        self._constants: dict[tuple[str, str], Constant] = {}
        self._depth = 0

    def resolve(self, symbol: Symbol, outer_parameters: Collection[str] = ()) -> Symbol:
        """Return a declaration with its types resolved. Its owner has the type parameters `outer_parameters`."""
        if symbol.kind == "constant":
            constant = self._constant(symbol)
            return symbol._replace(type=constant.type, value=str(constant))
        parameters = {*outer_parameters, *type_parameters(symbol)}
        return map_types(symbol, lambda text: self._type(text, home_of(symbol), parameters))

    def resolve_variable(self, variable: Symbol) -> Symbol:
        return variable._replace(type=self._variable_type(variable, depth=0), value="", traits=[])

    def _full_name(self, name: str, home: str) -> str:
        address, bare_name = split_name(name)
        if address:
            return qualified(self.packages.address_of(address), bare_name)
        if name in standard.BUILT_IN_TYPES and name not in self.packages.at(home).declared:
            return name
        return qualified(home, name)

    def _type(self, type_text: str, home: str, parameters: Collection[str] = ()) -> str:
        parts = []
        position = 0
        for match in NAME.finditer(type_text):
            if match.start() < position or match[0] in parameters:
                continue
            parts.append(type_text[position : match.start()])
            position = match.end()
            name = self._full_name(match[0], home)
            declaration = self.packages.find(name)
            if declaration and declaration.kind == "constant":  # the length of an array
                parts.append(str(self._constant(declaration)))
            elif declaration and ALIAS in declaration.traits:
                arguments: list[str] = []
                if declaration.generics:
                    arguments, position = type_arguments(type_text, position)
                parts.append(self._alias(declaration, [self._type(item, home, parameters) for item in arguments]))
            else:
                parts.append(standard.ALIASES.get(name, name))
        return "".join(parts) + type_text[position:]

    def _alias(self, alias: Symbol, arguments: list[str]) -> str:
        name = full_name(alias)
        if name not in self._aliases:
            self._aliases[name] = name  # in case it leads back to itself
            self._aliases[name] = self.resolve(alias).value
        meaning = substitute(self._aliases[name], dict(zip(type_parameters(alias), arguments, strict=False)))
        if len(meaning) > _MAX_TYPE_LENGTH:
            raise TooComplex(f"`{alias.name}` in {alias.path} is over the limit of {_MAX_TYPE_LENGTH:,} characters.")
        return meaning

    def _constant(self, symbol: Symbol) -> Constant:
        key = (symbol.path, symbol.name)
        if key in self._constants:
            return self._constants[key]
        self._constants[key] = Constant(expression=symbol.name)  # in case it leads back to itself
        home = home_of(symbol)

        def look_up(name: str) -> Constant:
            return self._named_constant(self._full_name(name, home))

        def convert(constant: Constant, type_text: str) -> Constant:
            if type_text == "len" and isinstance(constant.value, str):
                return Constant(value=len(constant.value.encode(errors="replace")), type="int")
            if type_text in ("len", '"unsafe".Sizeof'):
                return Constant(
                    expression=f"{shortened(type_text)}({constant})", type="int" if type_text == "len" else "uintptr"
                )
            return _converted(constant, self._type(type_text, home))

        self._depth += 1
        constant = evaluate(symbol.value, look_up, convert)
        self._depth -= 1
        if symbol.type:
            constant = convert(constant, symbol.type)
        self._constants[key] = without_release(symbol.name, constant)
        return self._constants[key]

    def _named_constant(self, name: str) -> Constant:
        if name in standard.DURATIONS:
            return Constant(value=standard.DURATIONS[name], type=standard.DURATION)
        declaration = self.packages.find(name)
        if declaration and declaration.kind == "constant" and self._depth < MAX_REFERENCE_DEPTH:
            return self._constant(declaration)
        return Constant(expression=name.replace('"', ""))

    def _variable_type(self, variable: Symbol, depth: int) -> str:
        """Return the type of a variable, or nothing where that takes a type checker."""
        if variable.type or not NAME.fullmatch(variable.value) or depth > MAX_REFERENCE_DEPTH:
            return self._type(variable.type, home_of(variable))
        name = self._full_name(variable.value, home_of(variable))
        source = self.packages.find(name)
        is_called = CALLED in variable.traits
        if name in standard.BUILT_IN_TYPES or (source and source.kind in TYPE_KINDS):
            return self._type(name, home_of(variable))
        if not source or source.generics:
            return standard.RESULTS.get(name, "") if is_called else ""
        if source.kind == "function":
            function = self.resolve(source)
            return function.type if is_called else function_type(function)
        if source.kind == "constant":
            constant = self._constant(source)
            return constant.type or _DEFAULT_TYPES.get(type(constant.value), "")
        return "" if is_called else self._variable_type(source, depth + 1)


def _converted(constant: Constant, type_text: str) -> Constant:
    value = constant.value
    if isinstance(value, float) and value.is_integer() and type_text:
        value = int(value)
    if isinstance(value, int) and type_text in standard.UNSIGNED_BITS:
        value %= 2 ** standard.UNSIGNED_BITS[type_text]
    if isinstance(value, int) and type_text.startswith("float") and value.bit_length() < 1000:
        value = float(value)
    return constant._replace(value=value, type=type_text)
