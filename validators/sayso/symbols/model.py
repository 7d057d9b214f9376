"""What a source file declares, in terms that every language shares."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Self


class Parameter(NamedTuple):
    """`*name` takes the remaining arguments. Python also has `**name`, and the markers `/` and `*`."""

    name: str
    type: str = ""
    default: str = ""

    def __str__(self) -> str:
        return self.name + f": {self.type}" * bool(self.type) + f" = {self.default}" * bool(self.default)

    @classmethod
    def parse(cls, text: str) -> Self:
        head, _, default = text.partition(" = ")
        name, _, kind = head.partition(": ")
        return cls(name, kind, default)

    @property
    def is_required(self) -> bool:
        return not self.default and not self.name.startswith(("*", "/"))


class Symbol(NamedTuple):
    name: str
    kind: str  # function, class, interface, enum, type, field, constant, variant, module or import
    parameters: Sequence[str] | None = None
    type: str = ""  # of a function, its result
    value: str = ""
    traits: Sequence[str] = ()  # such as async, static, protected or readonly
    bases: Sequence[str] = ()
    generics: Sequence[str] = ()  # written like parameters, with the bound for a type
    members: Sequence["Symbol"] = ()  # the public ones
    line: int = 1
    span: Sequence[int] = ()  # lets its language find the definition again
    meanings: Sequence[str] = ()  # `Name = text`, for each alias or constant in its signature
    path: str = ""

    @classmethod
    def unpack(cls, fields: Sequence[Any], path: str) -> "Symbol":
        members = [cls.unpack(member, path) for member in fields[8]]
        return cls._make((*fields[:8], members, *fields[9:-1], path))


CAPITALISED = re.compile(r"(?<![\w.'\"])[A-Z]\w*")

# Adding a member that has this trait breaks whoever implements, builds or matches its owner.
REQUIRED = "required"
# A constructor that nobody wrote.
IMPLICIT = "implicit"
FROM_FIELDS = "from-fields"


class Module:
    """A scope of names. An address is how the language's own imports name another module."""

    def __init__(self) -> None:
        self.package = ""
        self.declared: list[Symbol] = []  # private ones too; overloads share a name
        self.attached: list[Symbol] = []  # members and bases for the type of that name, wherever it is declared
        self.imported: dict[str, Sequence[str]] = {}  # an address and a name there; no name is the module itself
        self.exported: dict[str, str] = {}  # the local name, by the public one
        self.reachable: list[str] = []  # names that callers can use, though nothing offers them
        self.wildcards: dict[str, bool] = {}  # by address, whether its names are exported in turn
        self.nested: dict[str, Module] = {}

    def declare(self, symbol: Symbol, *, public: bool) -> None:
        self.declared.append(symbol)
        if public:
            self.exported[symbol.name] = symbol.name

    def pack(self) -> dict[str, Any]:
        return vars(self) | {"nested": {name: module.pack() for name, module in self.nested.items()}}

    def absorb(self, packed: dict[str, Any], path: str) -> Self:
        self.package = packed["package"]
        self.declared += (Symbol.unpack(fields, path) for fields in packed["declared"])
        self.attached += (Symbol.unpack(fields, path) for fields in packed["attached"])
        self.imported |= packed["imported"]
        self.exported |= packed["exported"]
        self.reachable += packed["reachable"]
        self.wildcards |= packed["wildcards"]
        self.nested |= {name: Module().absorb(inner, path) for name, inner in packed["nested"].items()}
        return self


class Language:
    """How one language is read. A module's key is its file, with `#name` for each level of a module inside it."""

    name: str
    typed = "{name}: {type}"
    returning = "{call} -> {type}"
    rest = ""  # the parameter that takes the remaining arguments, unless it is written with a star
    stubs: Sequence[str] = ()  # sources that declare the function whose signature stands for `@`
    calls_by_name = False
    has_unions = False
    types_are_optional = False
    harmless: Sequence[str] = ()  # traits that take nothing away from callers
    own_type = ""  # what a member may call its owner
    fronts: Sequence[str] = ()  # stems of modules that speak for the files whose names they pass on

    def __init__(self, files: Collection[str]) -> None:
        self.files = files

    def read(self, source: bytes, path: str) -> Module:
        """Raises `ParseError`."""
        raise NotImplementedError

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        """The whole definition, without its formatting and comments."""
        raise NotImplementedError

    def title(self, key: str, module: Module) -> str:
        """What callers call the module."""
        raise NotImplementedError

    def is_private(self, path: str) -> bool:
        """Whether callers cannot reach a file, given its path below the folder that was asked about."""
        return False

    def key(self, path: str) -> str:
        return path

    def entry(self, path: str) -> str:
        """The module through which callers reach a file."""
        return self.key(path)

    def parts(self, key: str) -> Sequence[str]:
        return [key]

    def locate(self, address: str, key: str) -> str | None:
        return None

    def submodule(self, key: str, name: str) -> str | None:
        return None

    def unit(self, key: str) -> str:
        """Modules of one unit may attach members to each other's types."""
        return key

    def modules_of(self, unit: str) -> Iterable[str]:
        return [unit]

    def hoisted(self, key: str) -> str | None:
        """The kind of declaration that this module offers for its whole unit."""
        return None

    def plain(self, written: str) -> str:
        """A type, in one of the ways to write it."""
        return written

    def is_inherited(self, member: Symbol) -> bool:
        return True

    def first_file(self, candidates: Iterable[str]) -> str | None:
        return next((path for path in candidates if path in self.files), None)
