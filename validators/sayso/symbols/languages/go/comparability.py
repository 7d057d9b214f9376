"""Whether the values of a Go type can be compared with `==`, and so be the keys of a map."""

from collections.abc import Callable

from sayso.symbols.languages.go import standard
from sayso.symbols.languages.go.packages import Packages
from sayso.symbols.languages.go.resolving import TYPE_KINDS, split_instance
from sayso.symbols.languages.go.spelling import split_name, type_arguments
from sayso.symbols.model import Symbol

COMPARABLE = "comparable"
INCOMPARABLE = "incomparable"


class Comparability:
    """Judges the types of one project. `body_of` gives a declaration with its underlying type and resolved fields."""

    def __init__(self, packages: Packages, body_of: Callable[[Symbol], Symbol]) -> None:
        self._packages = packages
        self._body_of = body_of
        self._verdicts: dict[str, str] = {}

    def of_fields(self, struct: Symbol) -> str:
        return _worst([self._of_type(member.type) for member in struct.members if member.kind == "field"])

    def _of_type(self, type_text: str) -> str:
        """Return `comparable`, `incomparable`, or nothing if that depends on code that is not here."""
        if type_text not in self._verdicts:
            self._verdicts[type_text] = ""  # in case it contains itself
            self._verdicts[type_text] = self._judge(type_text)
        return self._verdicts[type_text]

    def _judge(self, type_text: str) -> str:
        if type_text.startswith(("[]", "map[", "func(")) or type_text in standard.INCOMPARABLE_TYPES:
            return INCOMPARABLE
        if type_text.startswith("["):
            return self._of_type(type_text.partition("]")[2])
        if type_text.startswith("struct{"):
            fields, _ = type_arguments(type_text, len("struct"))
            return _worst([self._of_type(field.split(": ", 1)[-1]) for field in fields if field])
        name, _ = split_instance(type_text)
        address, _ = split_name(name)
        if not address or address in standard.COMPARABLE_PACKAGES or name in standard.COMPARABLE_TYPES:
            return COMPARABLE
        declaration = self._packages.find(name)
        if not declaration or declaration.kind not in TYPE_KINDS:
            return ""
        body = self._body_of(declaration)
        if body.kind == "type":
            return self._of_type(body.value)
        return COMPARABLE if body.kind == "interface" else self.of_fields(body)


def _worst(verdicts: list[str]) -> str:
    if INCOMPARABLE in verdicts:
        return INCOMPARABLE
    return COMPARABLE if all(verdicts) else ""
