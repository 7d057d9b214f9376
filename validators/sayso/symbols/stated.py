"""A signature as a document states it. What it leaves unsaid, such as types, is not compared."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from sayso.symbols import table
from sayso.symbols.language import Language
from sayso.symbols.limits import TooComplex
from sayso.symbols.linking import IMPORT
from sayso.symbols.meanings import expand_meanings
from sayso.symbols.model import Parameter, SurfaceEntry, Symbol, parse_parameters
from sayso.symbols.signatures import parse_signature

_STRING_OR_SPACE = re.compile(r"""(?P<string>'[^']*'|"[^"]*")|\s+""")
_KEYWORD = (
    "(?:def|func|fn|function|pub|export|public|static|final|async|new|class|struct|enum|interface|trait|type|const|var"
    "|let|declare|default|abstract|protected|readonly|unsafe)"
)
# The keywords before a name, among them Go's `func (receiver)`.
_LEADING_KEYWORDS = re.compile(rf"(?:func \([^()]*\) |{_KEYWORD} )*")
_CALL_START = re.compile(r"[\w.]+\(")
_DIGITS = re.compile(r"\d+")
_TYPE_KEYWORD = re.compile(r"\b(?:class|struct|enum|interface|trait) ")

_NAME = r"[\w$/.*-]+(?:::[\w*]+)*"
_CALL = re.compile(
    rf"""
    (?P<type> [^(]*[ ] )??              # Java puts the result's type before the name
    (?P<name> {_NAME} )
    (?P<rest>
        (?: <[^(]*> | \[[^(]*\] )?      # type parameters
        \( .*
    )
    """,
    re.VERBOSE,
)
_LONGEST_CALL_HEAD = 1000  # what stands before the parameters; `_CALL` tries each word of it as the name
_VALUE = re.compile(rf"(?P<name>(?>{_NAME}))(?P<rest>.*)")
# Where one of these comes first, parentheses belong to the type or the value of a variable.
_TYPE_OR_VALUE_START = re.compile(r"[:=]|\bfunc\(")

_BARE_WORDS_IN_PARENTHESES = re.compile(r"\((\w+(, ?\w+)*)?\)")
_CONSTANT_NAME = re.compile(r"_\w*|[A-Z][A-Z\d_]+")
_LITERAL_START = re.compile(r"[\W\d]|(?:None|True|False|true|false|null)$")


class StatedSignature(NamedTuple):
    """A stated signature, split around its name."""

    name: str
    before: str = ""  # the result's type, where the language writes it first
    after: str = ""  # the parameters, the type and the value
    is_async: bool = False

    @classmethod
    def parse(cls, written: str) -> Self | None:
        """Split a signature in any language. Return None if it has no name."""
        written = _collapse_space(written).rstrip(";:")
        leading = _LEADING_KEYWORDS.match(written)
        keywords = leading[0] if leading else ""
        signature = written.removeprefix(keywords)
        match = _match_call(signature) or _VALUE.fullmatch(signature)
        if not match:
            return None
        name = match["name"].replace("::", ".")
        if _TYPE_KEYWORD.search(keywords):
            return cls(name=name)  # what follows are bases, or a body
        return cls(
            name=name,
            before=match.groupdict().get("type") or "",
            after=match["rest"].strip(),
            is_async="async " in keywords,
        )

    def agrees_with(self, entry: SurfaceEntry) -> bool:
        """Tell whether all that the document says is true of a declaration."""
        language = table.load_language(entry.language)
        symbol = entry.symbol
        if symbol.kind == IMPORT:
            return True
        if self.is_async and "async" not in symbol.traits:
            return False
        if self.after in ("", "(...)", "(…)"):
            return True
        if symbol.parameters is None:
            return self._agrees_as_value(language, symbol)
        if self._agrees_as_call(language, symbol):
            return True
        try:
            expanded = expand_meanings(symbol, symbol)
        except TooComplex:
            return False  # no document spells out so much
        return self._agrees_as_call(language, expanded)

    def _agrees_as_value(self, language: Language, symbol: Symbol) -> bool:
        if self.after.startswith("="):
            return _is_value(self.after.removeprefix("="), symbol.value)
        type_text, _, value = self.after.removeprefix(":").partition(" = ")
        is_call = self.after.startswith("(")
        return _is_type_of(language, type_text, symbol) and _is_value(value, symbol.value) and not is_call

    def _agrees_as_call(self, language: Language, symbol: Symbol) -> bool:
        if not self.before and not language.calls_by_name and _BARE_WORDS_IN_PARENTHESES.fullmatch(self.after):
            return _are_names_or_types(re.findall(r"\w+", self.after), symbol)
        # The name is the one that Java's stub gives its class, so that a constructor parses too.
        stated = parse_signature(language, f"{self.before}I{self.after}", symbol.path)
        if not stated:
            return False
        if stated.type and symbol.type and stated.type != symbol.type:
            return False
        stated_parameters = _without_receiver(stated)
        actual_parameters = _without_receiver(symbol)
        if len(stated_parameters) != len(actual_parameters):
            return False
        return all(map(_parameter_agrees, stated_parameters, actual_parameters))


def _collapse_space(text: str) -> str:
    """Replace each run of white space outside strings with one space."""
    return _STRING_OR_SPACE.sub(lambda match: match["string"] or " ", text).strip()


def _match_call(signature: str) -> re.Match[str] | None:
    if "(" not in signature[:_LONGEST_CALL_HEAD]:
        return None
    match = _CALL.fullmatch(signature)
    if not match:
        return None
    through_bracket = signature[: match.end("name") + 1]
    if _TYPE_OR_VALUE_START.search(through_bracket.replace("::", "")):
        return None
    return match


def _is_type_of(language: Language, type_text: str, symbol: Symbol) -> bool:
    """Tell whether a stated type is the symbol's, as it is written or as the language's parser respells it."""
    if not type_text:
        return True
    signature = language.result_format.format(call="f()", type=type_text)
    function = parse_signature(language, signature, symbol.path)
    if function and function.type == symbol.type:
        return True
    return _is_alike(type_text, symbol.type)


def _are_names_or_types(words: Sequence[str], function: Symbol) -> bool:
    """Tell whether the words are the names of a function's parameters, or else their types."""
    words = [word for word in words if word != "self"]
    parameters = [parameter for parameter in parse_parameters(function.parameters) if parameter.name != "self"]
    names = [parameter.name.lstrip("*") for parameter in parameters]
    types = [parameter.type for parameter in parameters]
    return words in (names, types)


def _without_receiver(function: Symbol) -> list[Parameter]:
    return [parameter for parameter in parse_parameters(function.parameters) if parameter.name not in ("self", "cls")]


def _parameter_agrees(stated: Parameter, actual: Parameter) -> bool:
    # The code's own constants stand for their values, which a name in a document does not show.
    if _CONSTANT_NAME.fullmatch(stated.default) and _LITERAL_START.match(actual.default):
        stated = stated._replace(default="")
    return all(stated_part in ("", "...", actual_part) for stated_part, actual_part in zip(stated, actual, strict=True))


def _is_value(stated: str, actual: str) -> bool:
    """Tell whether a stated value is the actual one. A call has many spellings, so only its numbers count."""
    if _CALL_START.match(actual):
        return set(_DIGITS.findall(stated)) <= set(_DIGITS.findall(actual))
    return _is_alike(stated, actual)


def _is_alike(stated: str, actual: str) -> bool:
    """Tell whether two texts differ only in spacing and quotes, or one of them is missing."""
    stated = _without_style(stated)
    actual = _without_style(actual)
    return not stated or not actual or stated == actual


def _without_style(text: str) -> str:
    return re.sub(r"\s", "", text).replace("'", '"')
