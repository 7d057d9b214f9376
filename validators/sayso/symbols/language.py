"""What Sayso needs to know about a programming language to read its files and follow their imports."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sayso.symbols.model import Module, SurfaceEntry, Symbol

Manifests = Mapping[str, bytes]  # the files in which packages say what they offer, such as package.json, by their paths


class Language:
    """The base class of every language. A subclass overrides `read`, `tokens`, `module_name` and whatever differs.

    A module's key is its file, with `#name` for each level of a module inside it.
    """

    # How it writes signatures.
    typed_format = "{name}: {type}"
    result_format = "{call} -> {type}"
    rest_format = ""  # the parameter that takes the remaining arguments, unless it is written with a star
    stubs: Sequence[str] = ()  # sources that declare the function whose signature stands for `@`

    # What its callers can rely on.
    calls_by_name = False
    explains_aliases = False  # whether `meanings` notes what the names in its signatures stand for
    types_are_optional = False
    facade_stems: Sequence[str] = ()  # of modules that speak for the files whose names they re-export

    def __init__(self, name: str, files: Collection[str], manifests: Manifests) -> None:
        self.name = name
        self.files = files
        self.manifests = manifests

    def read(self, source: bytes, path: str) -> Module:
        """Return what one file declares, imports and exports, or raise `ParseError`."""
        raise NotImplementedError

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        """Return the symbol's whole definition, without its formatting and comments. Pins hash these tokens."""
        raise NotImplementedError

    def module_name(self, key: str, module: Module) -> str:
        """Return the name by which callers know the module."""
        raise NotImplementedError

    def is_private(self, path: str) -> bool:
        """Tell whether callers cannot reach a file, given its path below the folder that was asked about."""
        return False

    def module_key(self, path: str) -> str:
        """Return the key of the module that a file belongs to."""
        return path

    def entry_module(self, path: str) -> str:
        """Return the key of the module through which callers reach a file."""
        return self.module_key(path)

    def files_of(self, key: str) -> Sequence[str]:
        """Return the files that make up a module."""
        return [key]

    def locate(self, address: str, key: str) -> str | None:
        """Return the key of the module that an import in module `key` names, if it is in the project."""
        return None

    def submodule(self, key: str, name: str) -> str | None:
        """Return the key of a module that callers reach as `name` in module `key`, though that does not import it."""
        return None

    def unit(self, key: str) -> str:
        """Return the unit, such as a crate, whose modules may attach members to each other's types."""
        return key

    def modules_of(self, unit: str) -> Iterable[str]:
        """Return the keys of a unit's modules, without the nested ones."""
        return [unit]

    def hoisted_kind(self, key: str) -> str | None:
        """Return the kind of declaration that this module exports for its whole unit, if there is one."""
        return None

    def is_inherited(self, member: Symbol) -> bool:
        """Tell whether a type has this member of one of its bases."""
        return True

    def as_in_version_1(self, entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
        """Return the entries as version 1 of a baseline recorded them, given the names that it holds."""
        return entries

    def first_file(self, candidates: Iterable[str]) -> str | None:
        """Return the first of these paths that exists."""
        for path in candidates:
            if path in self.files:
                return path
        return None
