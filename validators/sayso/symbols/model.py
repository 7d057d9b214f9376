"""What a source file declares, in terms that every language shares."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

# A word that may be the name of a type or a constant. One that follows a dot or a quote is not.
CAPITALISED_NAME = re.compile(r"(?<![\w.'\"])[A-Z]\w*")

# Adding a member that has this trait breaks whoever implements, builds or matches its owner.
REQUIRED = "required"
# The trait of a constructor that nobody wrote and that takes nothing.
IMPLICIT = "implicit"
# The trait of a constructor that nobody wrote and that takes the fields of its class.
FROM_FIELDS = "from-fields"
# The trait of a function that states no result, and returns whatever another one gives.
FORWARDING = "forwarding"

# The default of a parameter that is optional and names no value, as `name?` does in TypeScript.
UNDEFINED = "undefined"

# The file of a definition and its span there.
Position = tuple[str, tuple[int, ...]]

SurfaceScope = Mapping[str, str]  # each file, with its path below the one that was asked for


def named_folder(path: str, relative_path: str) -> str:
    """Return the path that was asked for, given a file of a scope and its path below that."""
    return path.removesuffix(relative_path).rstrip("/")


class Parameter(NamedTuple):
    """A parameter of a function, or a type parameter.

    `*name` takes the remaining arguments. Python also has `**name`, and the markers `/` and `*`.
    """

    name: str
    type: str = ""
    default: str = ""

    def __str__(self) -> str:
        text = self.name
        if self.type:
            text += f": {self.type}"
        if self.default:
            text += f" = {self.default}"
        return text

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the parameter that is written `name: type = default`."""
        head, _, default = text.partition(" = ")
        name, _, type_text = head.partition(": ")
        return cls(name=name, type=type_text, default=default)

    @property
    def is_required(self) -> bool:
        return not self.default and not self.name.startswith(("*", "/"))


def parse_parameters(texts: Sequence[str] | None) -> list[Parameter]:
    """Parse the `parameters` or the `generics` of a symbol."""
    return [Parameter.parse(text) for text in texts or ()]


class Symbol(NamedTuple):
    """One declaration, with all that it promises to callers."""

    name: str
    kind: str  # function, class, interface, enum, type, field, constant, variant, module or import
    parameters: Sequence[str] | None = None  # None if it cannot be called
    type: str = ""  # of a function, its result
    value: str = ""
    traits: Sequence[str] = ()  # such as async, static, protected or readonly
    bases: Sequence[str] = ()
    generics: Sequence[str] = ()  # written like parameters, with the bound for a type
    members: Sequence["Symbol"] = ()  # the public ones
    line: int = 1
    span: Sequence[int] = ()  # lets its language find the definition again
    meanings: Sequence[str] = ()  # `Name = text`, for each alias or constant in its signature
    body: str = ""  # a digest of what a function runs, where its types do not bind that
    path: str = ""

    @classmethod
    def unpack(cls, packed: Sequence[Any], path: str) -> "Symbol":
        """Rebuild a symbol of the file `path` from the list of its fields that the cache holds."""
        fields = list(packed)
        fields[_MEMBERS_INDEX] = [cls.unpack(member, path) for member in packed[_MEMBERS_INDEX]]
        fields[_PATH_INDEX] = path
        return cls._make(fields)

    @property
    def position(self) -> Position:
        return self.path, tuple(self.span)

    def with_traits(self, *traits: str) -> "Symbol":
        """Return a copy that has these traits after its own."""
        return self._replace(traits=[*self.traits, *traits])

    def without_trait(self, unwanted: str) -> "Symbol":
        return self._replace(traits=[trait for trait in self.traits if trait != unwanted])


_MEMBERS_INDEX = Symbol._fields.index("members")
_PATH_INDEX = Symbol._fields.index("path")


class Module:
    """A scope of names. An address is how the language's own imports name another module."""

    def __init__(self) -> None:
        self.package = ""
        self.declared: list[Symbol] = []  # private ones too; overloads share a name
        self.attached: list[Symbol] = []  # members and bases for the type of that name, wherever it is declared
        self.imported: dict[str, Sequence[str]] = {}  # an address and a name there; no name is the module itself
        self.exported: dict[str, str] = {}  # the local name, by the public one
        self.reachable: list[str] = []  # names that callers can use, though nothing exports them
        self.wildcards: dict[str, bool] = {}  # by address, whether its names are exported in turn
        self.notes: list[Symbol] = []  # what declares no name, and is kept for its language's `Walker`
        self.nested: dict[str, Module] = {}

    def declare(self, symbol: Symbol, *, public: bool) -> None:
        self.declared.append(symbol)
        if public:
            self.export(symbol.name)

    def export(self, name: str) -> None:
        """Make a local name public as it is."""
        self.exported[name] = name

    def pack(self) -> dict[str, Any]:
        """Return the module as data that can be stored as JSON."""
        nested = {name: module.pack() for name, module in self.nested.items()}
        return vars(self) | {"nested": nested}

    def add_packed(self, packed: dict[str, Any], path: str) -> None:
        """Add what the file `path` declares. A module may consist of several files."""
        self.package = packed["package"]
        self.declared += [Symbol.unpack(fields, path) for fields in packed["declared"]]
        self.attached += [Symbol.unpack(fields, path) for fields in packed["attached"]]
        self.notes += [Symbol.unpack(fields, path) for fields in packed["notes"]]
        self.imported |= packed["imported"]
        self.exported |= packed["exported"]
        self.reachable += packed["reachable"]
        self.wildcards |= packed["wildcards"]
        for name, packed_nested in packed["nested"].items():
            self.nested[name] = Module()
            self.nested[name].add_packed(packed_nested, path)


class SurfaceEntry(NamedTuple):
    """A declaration, and every name that leads callers to it."""

    language: str
    names: list[str]  # the most direct first
    symbol: Symbol

    def with_meanings(self, meanings: list[str]) -> "SurfaceEntry":
        return self._replace(symbol=self.symbol._replace(meanings=meanings))
