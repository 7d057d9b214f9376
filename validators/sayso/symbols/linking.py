"""Following a name through imports, re-exports and base classes to its declaration."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sayso.symbols.model import CAPITALISED, FROM_FIELDS, IMPLICIT, Language, Module, Parameter, Symbol
from sayso.symbols.sources import Sources, Unparsed

# Kinds for what has no declaration at hand.
MODULE, IMPORT, UNKNOWN = "module", "import", "unknown"

Trail = frozenset[tuple[str, str]]


class Found(NamedTuple):
    key: str  # of the module that declares it; for a module, its own
    symbol: Symbol


class Linker:
    def __init__(self, language: Language, sources: Sources) -> None:
        self.language, self._sources = language, sources
        self.unparsed: dict[str, list[Unparsed]] = {}  # by module
        self._modules: dict[str, Module | None] = {}
        self._declared: dict[str, dict[str, list[Found]]] = {}
        self._attached: dict[str, dict[tuple[str, str], list[Found]]] = {}
        self._meant: dict[tuple[str, str], Found | None] = {}
        self._whole: dict[int, tuple[Symbol, Found]] = {}

    def module(self, key: str) -> Module | None:
        if key not in self._modules:
            self._modules[key] = self._load(key)
        return self._modules[key]

    def exports(self, key: str, trail: frozenset[str] = frozenset()) -> dict[str, list[Found]]:
        """What a module offers. Where it passes on all of something that cannot be read, the name is `*`."""
        if not (module := self.module(key)) or key in trail:
            return {}
        found = {"*": [Found(key, Symbol("*", UNKNOWN))]} if key in self.unparsed else {}
        for address in (address for address, is_exported in module.wildcards.items() if is_exported):
            if (other := self.language.locate(address, key)) and self.module(other):
                found |= {name: same for name, same in self.exports(other, trail | {key}).items() if name != "default"}
            else:
                found[f"* from {address}"] = [Found(key, Symbol("*", IMPORT, value=address))]
        found |= {public: self.resolve(key, local) for public, local in module.exported.items()}
        if kind := self.language.hoisted(key):
            for inner, other_module in self._of_unit(key):
                for symbol in (symbol for symbol in other_module.declared if symbol.kind == kind):
                    found[symbol.name] = [*found.get(symbol.name, ()), Found(inner, symbol)]
        return found

    def resolve(self, key: str, name: str, trail: Trail = frozenset()) -> list[Found]:
        """What a name, which may be dotted, means inside a module."""
        if not (module := self.module(key)) or (key, name) in trail:
            return []
        trail |= {(key, name)}
        if declared := self._declarations(key, module).get(name):
            return declared
        if name in module.imported and (found := self._follow(key, module.imported[name], trail)):
            return found
        if "." in name:
            head, _, last = name.rpartition(".")
            return [inner for outer in self.resolve(key, head, trail) for inner in self._inside(outer, last, trail)]
        for other in filter(None, (self.language.locate(address, key) for address in module.wildcards)):
            if found := self._offered(other, name, trail):
                return found
        if inner := self.language.submodule(key, name):
            return [Found(inner, Symbol(inner, MODULE))]
        if key in self.unparsed:
            return [Found(key, Symbol(name, UNKNOWN))]
        is_lazy = "__getattr__" in self._declared[key] and (name in module.exported or name in module.reachable)
        return [Found(key, Symbol(name, IMPORT))] * is_lazy

    def lookup(self, key: str, name: str) -> list[Found]:
        """As a person would name it from that module: a member too, wherever that is written."""
        head, _, last = name.rpartition(".")
        owners = self.lookup(key, head) if head else []
        members = [
            Found(key, member) for owner in owners for member in self.whole(owner).members if member.name == last
        ]
        return members or self._offered(key, name, frozenset())

    def whole(self, found: Found) -> Symbol:
        """A type with every member and base that it has, wherever they are written."""
        symbol = found.symbol
        if symbol.kind not in ("class", "interface", "enum", "type"):
            return symbol
        if id(symbol) not in self._whole:
            self._whole[id(symbol)] = self._gather(found), found  # holding it keeps its id its own
        return self._whole[id(symbol)][0]

    def meanings(self, symbol: Symbol, listed: Collection[tuple[object, ...]]) -> list[str]:
        """Giving a type or a default a name changes nothing for callers, and changing what the name means does.

        An interface whose path and span are `listed` is compared under its own name. Any other stands for its shape.
        """
        if not self.language.has_unions or not symbol.path:
            return []
        found: dict[str, str] = {}
        pending = [(symbol.path, text.partition(" ")[2]) for text in (*(symbol.parameters or ()), *symbol.generics)]
        pending += [(symbol.path, symbol.type), (symbol.path, symbol.value * (symbol.kind == "type"))]
        for key, text in pending:
            for word in CAPITALISED.findall(text):
                if (key, word) not in self._meant:
                    self._meant[key, word] = next(iter(self.resolve(key, word)), None)
                if not (meant := self._meant[key, word]) or word in found:
                    continue
                if meant.symbol.kind == "interface" and (meant.symbol.path, *meant.symbol.span) not in listed:
                    found[word] = _shape(self.whole(meant))
                elif meant.symbol.kind in ("type", "constant") and meant.symbol.value:
                    found[word] = meant.symbol.value
                pending.append((meant.key, found.get(word, "")))
        return [f"{word} = {text}" for word, text in sorted(found.items())]

    def _load(self, key: str) -> Module | None:
        outer, _, name = key.rpartition("#")
        if outer and key not in self._sources.files:
            around = self.module(outer)
            if outer in self.unparsed:
                self.unparsed[key] = self.unparsed[outer]
                return Module()
            return around.nested.get(name) if around else None
        module = Module()
        for path in self.language.parts(key):
            if isinstance(parsed := self._sources.parsed(path), Unparsed):
                self.unparsed.setdefault(key, []).append(parsed)
            else:
                module.absorb(parsed, path)
        return module

    def _declarations(self, key: str, module: Module) -> dict[str, list[Found]]:
        if key not in self._declared:
            self._declared[key] = defaultdict(list)
            for symbol in module.declared:
                self._declared[key][symbol.name].append(Found(key, symbol))
        return self._declared[key]

    def _follow(self, key: str, imported: Sequence[str], trail: Trail) -> list[Found]:
        address, name = imported
        other = self.language.locate(address, key)
        if other and self.module(other):
            if not name:
                return [Found(other, Symbol(other, MODULE))]
            found = self._offered(other, name, trail) if other != key else self.resolve(key, name, trail)
            if found or address:
                return found
        outside = f"{address}.{name}".strip(".")
        return [Found(key, Symbol(outside.rpartition(".")[2], IMPORT, value=outside))]

    def _offered(self, key: str, name: str, trail: Trail) -> list[Found]:
        module = self.module(key)
        return self.resolve(key, module.exported.get(name, name), trail) if module else []

    def _inside(self, outer: Found, name: str, trail: Trail) -> list[Found]:
        if outer.symbol.kind == MODULE:
            return self._offered(outer.key, name, trail)
        if outer.symbol.kind in (IMPORT, UNKNOWN):
            return [Found(outer.key, outer.symbol._replace(name=name, value=f"{outer.symbol.value}.{name}"))]
        return [Found(outer.key, member) for member in outer.symbol.members if member.name == name]

    def _parts(self, found: Found) -> list[Found]:
        """The declaration, and what is attached to it."""
        if (unit := self.language.unit(found.key)) not in self._attached:
            attached = self._attached.setdefault(unit, defaultdict(list))
            for key, module in self._of_unit(unit):
                for part in module.attached:
                    for owner in self.resolve(key, part.name)[:1]:
                        attached[owner.key, owner.symbol.name].append(Found(key, part))
        return [found, *self._attached[unit].get((found.key, found.symbol.name), ())]

    def _of_unit(self, unit: str) -> Iterator[tuple[str, Module]]:
        return (inner for file in self.language.modules_of(unit) for inner in self._with_nested(file))

    def _with_nested(self, key: str) -> Iterator[tuple[str, Module]]:
        if module := self.module(key):
            yield key, module
            yield from (inner for name in module.nested for inner in self._with_nested(f"{key}#{name}"))

    def _lineage(self, found: Found, written: str, trail: frozenset[int]) -> Iterator[tuple[Found, str]]:
        """Depth first, each with the name that callers know it by, if any."""
        yield found, written
        for part in self._parts(found) if id(found.symbol) not in trail else ():
            for base in part.symbol.bases:
                name, arguments = re.match(r"\*?([^<\[]*)(.*)", base, re.DOTALL).groups()  # type: ignore[union-attr]
                known = next(iter(self.resolve(part.key, name)), None)
                if not known or known.symbol is found.symbol:
                    known = Found(part.key, Symbol(name.rpartition(".")[2], IMPORT))
                module = self.module(known.key)
                is_known = known.symbol.kind in (IMPORT, UNKNOWN) or (
                    module and known.symbol.name in module.exported.values()
                )
                shown = known.symbol.name.rpartition("::")[2] + arguments if is_known else ""
                yield from self._lineage(known, shown, trail | {id(found.symbol)})

    def _gather(self, found: Found) -> Symbol:
        lineage = list(self._lineage(found, "", frozenset()))
        # A shared ancestor comes after all of its heirs.
        ancestors = {id(ancestor.symbol): ancestor for ancestor, _ in reversed(lineage[1:])}
        members: dict[str, list[Symbol]] = {}
        for owner in (found, *reversed(ancestors.values())):
            own = defaultdict(list)
            for member in (member for part in self._parts(owner) for member in part.symbol.members):
                if owner is found or self.language.is_inherited(member):
                    own[member.name].append(member)
            for name, overloads in own.items():
                members[name] = self._inherit(members.get(name, []), overloads)
        blind = any(ancestor.symbol.kind == UNKNOWN for ancestor in ancestors.values())
        return found.symbol._replace(
            members=[member for same in members.values() for member in same] + [Symbol("*", UNKNOWN)] * blind,
            bases=sorted({shown for _, shown in lineage if shown}),
        )

    def _inherit(self, own: list[Symbol], inherited: list[Symbol]) -> list[Symbol]:
        if not own or IMPLICIT in own[0].traits:
            return inherited
        if FROM_FIELDS in own[0].traits and FROM_FIELDS in inherited[0].traits:
            fields = (*(inherited[0].parameters or ()), *(own[0].parameters or ()))
            return [own[0]._replace(parameters=list({Parameter.parse(field).name: field for field in fields}.values()))]
        if self.language.types_are_optional or own[0].parameters is None:
            return own
        taken = [_types(member) for member in own]
        return own + [member for member in inherited if _types(member) not in taken]


def _shape(interface: Symbol) -> str:
    def written(member: Symbol) -> str:
        taken = (Parameter.parse(text) for text in member.parameters or ())
        call = ", ".join(f"{name}{'?' * bool(default)}: {kind}" for name, kind, default in taken)
        kind = member.type if member.parameters is None else f"({call}) => {member.type}"
        return f"{member.name}{'?' * ('optional' in member.traits)}: {kind}"

    return f"{{{', '.join(sorted(map(written, interface.members)))}}}"


def _types(function: Symbol) -> list[str]:
    return [Parameter.parse(parameter).type for parameter in function.parameters or ()]
