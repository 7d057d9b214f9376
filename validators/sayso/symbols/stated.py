"""A signature as a document states it. What it leaves unsaid, such as types, is not compared."""

import re
from typing import NamedTuple, Self

from sayso.symbols import signatures
from sayso.symbols.compatibility import spelt_out
from sayso.symbols.languages import table as languages
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import Language, Parameter, Symbol
from sayso.symbols.surface import Entry

_KEYWORDS = (
    "(?:def|func|fn|function|pub|export|public|static|final|async|new|class|struct|enum|interface|trait|type|const|var"
    "|let|declare|default|abstract|protected|readonly|unsafe)"
)
_OPENING = re.compile(rf"(?:func \([^()]*\) |{_KEYWORDS} )*")
_NAME = r"[\w$/.*-]+(?:::[\w*]+)*"
# Java puts a type before the name, and Go one after it.
_CALL = re.compile(rf"(?P<type>[^(]* )??(?P<name>{_NAME})(?P<rest>(?:<[^(]*>|\[[^(]*\])?\(.*)")
_CONSTANT = re.compile(r"_\w*|[A-Z][A-Z\d_]+")
_LITERAL = re.compile(r"[\W\d]|(?:None|True|False|true|false|null)$")
_VALUE = re.compile(rf"(?P<name>{_NAME})(?P<rest>.*)")


class Stated(NamedTuple):
    name: str
    before: str
    after: str
    is_async: bool

    @classmethod
    def read(cls, written: str) -> Self | None:
        written = re.sub(r"""('[^']*'|"[^"]*")|\s+""", lambda found: found[1] or " ", written).strip().rstrip(";:")
        opening = match[0] if (match := _OPENING.match(written)) else ""
        call = _CALL.fullmatch(rest := written[len(opening) :])
        is_call = call and not re.search(r"[:=]|\bfunc\(", rest[: call.end("name") + 1].replace("::", ""))
        if not (found := call if is_call else _VALUE.fullmatch(rest)):
            return None
        if re.search(r"\b(?:class|struct|enum|interface|trait) ", opening):  # what follows are bases, or a body
            return cls(found["name"].replace("::", "."), "", "", False)
        return cls(
            found["name"].replace("::", "."),
            found.groupdict().get("type") or "",
            found["rest"].strip(),
            "async " in opening,
        )

    def agrees(self, entry: Entry) -> bool:
        language, symbol = languages.load(entry.language), entry.symbol
        if symbol.kind == IMPORT:
            return True
        if self.is_async and "async" not in symbol.traits:
            return False
        if self.after in ("", "(...)", "(…)"):
            return True
        return (
            self._agrees_as_value(language, symbol)
            if symbol.parameters is None
            else any(self._agrees_as_call(language, same) for same in (symbol, spelt_out(symbol, symbol)))
        )

    def _agrees_as_value(self, language: Language, symbol: Symbol) -> bool:
        kind, _, value = (
            self.after.removeprefix(":").partition(" = ") if self.after[0] != "=" else ("", "", self.after[1:])
        )
        parsed = (
            signatures.read(language, language.returning.format(call="f()", type=kind), symbol.path) if kind else None
        )
        is_type = _alike(kind, symbol.type) or bool(parsed and parsed.type == symbol.type)
        return not self.after.startswith("(") and is_type and _alike(value, symbol.value)

    def _agrees_as_call(self, language: Language, symbol: Symbol) -> bool:
        actual = [Parameter.parse(text) for text in symbol.parameters or ()]
        if not self.before and not language.calls_by_name and re.fullmatch(r"\((\w+(, ?\w+)*)?\)", self.after):
            taken = [found for found in actual if found.name != "self"]
            words = [word for word in re.findall(r"\w+", self.after) if word != "self"]
            return words in ([found.name.lstrip("*") for found in taken], [found.type for found in taken])
        if not (said := signatures.read(language, f"{self.before}I{self.after}", symbol.path)):
            return False
        stated, actual = (
            [found for found in group if found.name not in ("self", "cls")]
            for group in ([Parameter.parse(text) for text in said.parameters or ()], actual)
        )
        # The code's own constants stand for their values, which a name in a document does not show.
        stated = [
            one._replace(default="") if _CONSTANT.fullmatch(one.default) and _LITERAL.match(other.default) else one
            for one, other in zip(stated, actual, strict=False)
        ] + stated[len(actual) :]
        pairs = (pair for both in zip(stated, actual, strict=False) for pair in zip(*both, strict=True))
        is_result = said.type in ("", symbol.type) or not symbol.type
        return len(stated) == len(actual) and is_result and all(one in ("", "...", other) for one, other in pairs)


def _alike(said: str, fact: str) -> bool:
    one, other = (re.sub(r"\s", "", text).replace("'", '"') for text in (said, fact))
    return not one or not other or one == other
