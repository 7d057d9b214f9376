"""Which of `Send`, `Sync` and the other auto traits the fields of a type take away from it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import Implementation
from sayso.symbols.languages.rust.spelling import arguments, head, short_name, split
from sayso.symbols.linking import Declaration
from sayso.symbols.model import Position, Symbol, parse_parameters

_ALL = frozenset(facts.AUTO_TRAITS)
_THREADS = frozenset({"Send", "Sync"})
_UNWINDING = frozenset({"UnwindSafe", "RefUnwindSafe"})
_CELL = frozenset({"Sync", "RefUnwindSafe"})
_NONE: frozenset[str] = frozenset()

# For each type of the standard library: what it lacks, and what it has whatever it holds.
_STANDARD_TYPES = {
    **dict.fromkeys(("Cell", "RefCell", "UnsafeCell", "OnceCell"), (_CELL, _NONE)),
    **dict.fromkeys(("Mutex", "OnceLock"), (_NONE, _UNWINDING | {"Sync"})),
    **dict.fromkeys(("Box", "Arc"), (_NONE, frozenset({"Unpin"}))),
    **dict.fromkeys(("Rc", "NonNull"), (_THREADS, frozenset({"Unpin"}))),
    **dict.fromkeys(("RwLock", "AssertUnwindSafe"), (_NONE, _UNWINDING)),
    "MutexGuard": (frozenset({"Send"}), _UNWINDING),
    "AtomicPtr": (_NONE, _ALL),
    "PhantomPinned": (frozenset({"Unpin"}), _NONE),
}
_PLAIN_TYPE = re.compile(
    r"""[iuf](?:\d+|size) | bool | char | str | String | Self | Vec | VecDeque | Option | Result | Cow | Pin | Range
      | (?:Hash|BTree)(?:Map|Set) | Path(?:Buf)? | (?:Os|C)Str(?:ing)? | Duration | Instant | (?:Atomic|NonZero)\w*
      | PhantomData | MaybeUninit | ManuallyDrop""",
    re.VERBOSE,
)
_POINTER = re.compile(r"[&*](?:'\w+ ?)?(?:(?P<mutable>mut\b)|const\b)? ?")
_FUNCTION_POINTER = re.compile(r"(?:fn|unsafe|extern|for)\b")


class Contents(NamedTuple):
    """What is known of the auto traits of a type."""

    lacks: frozenset[str] = _NONE
    unseen: frozenset[str] = _NONE  # the types in it of which nothing is known


def _combine(parts: Iterable[Contents]) -> Contents:
    listed = list(parts)
    return Contents(
        lacks=_NONE.union(*(part.lacks for part in listed)), unseen=_NONE.union(*(part.unseen for part in listed))
    )


class AutoTraits:
    """Follows the fields of types through the project."""

    def __init__(self, crates: Crates, implementations: Mapping[Position, Sequence[Implementation]]) -> None:
        self._crates = crates
        self._implementations = implementations
        self._contents: dict[Position, Contents] = {}

    def of(self, key: str, symbol: Symbol) -> Contents:
        if symbol.position not in self._contents:
            self._contents[symbol.position] = Contents()  # it may hold itself
            self._contents[symbol.position] = self._of_declaration(key, symbol)
        return self._contents[symbol.position]

    def _of_declaration(self, key: str, symbol: Symbol) -> Contents:
        parameters = {parameter.name for parameter in parse_parameters(symbol.generics)}
        types = [symbol.value] if symbol.kind == "type" else facts.fact(symbol, facts.FIELDS)
        contents = _combine(self._of_type(key, text, parameters) for text in types)
        written = [block.trait for block in self._implementations.get(symbol.position, ())]
        denied = {short_name(trait[1:]) for trait in written if trait.startswith("!")} & _ALL
        return contents._replace(lacks=contents.lacks - set(map(short_name, written)) | denied)

    def _of_type(self, key: str, text: str, parameters: set[str]) -> Contents:
        pointer = _POINTER.match(text)
        if pointer:
            return _behind(pointer, self._of_type(key, text[pointer.end() :], parameters))
        if text.startswith("'") or text.isdigit() or _FUNCTION_POINTER.match(text):
            return Contents()
        if text.startswith("dyn "):
            return self._of_object(key, split(text.removeprefix("dyn "), "+"))
        path = head(text)
        has_arguments = text.removeprefix("::").removeprefix(path).startswith(("<", "(", "["))
        inner = _combine(self._of_type(key, part, parameters) for part in arguments(text) if has_arguments)
        if path in parameters or text.startswith(("(", "[")):
            return inner
        return self._of_named(key, path or text, inner)

    def _of_named(self, key: str, path: str, inner: Contents) -> Contents:
        declaration = self._crates.local(key, path)
        if declaration:
            own = self.of(*declaration)
            # How it holds its type arguments is not followed.
            return own._replace(unseen=own.unseen | inner.unseen | ({path} if inner.lacks else _NONE))
        name = short_name(path)
        if name in _STANDARD_TYPES:
            lacks, has = _STANDARD_TYPES[name]
            return inner._replace(lacks=inner.lacks - has | lacks)
        if _PLAIN_TYPE.fullmatch(name):
            return inner
        return Contents(unseen=frozenset({name or path}))

    def _of_object(self, key: str, bounds: list[str]) -> Contents:
        """Return the contents of a `dyn` type, which has only the auto traits that its bounds ask for."""
        names = set()
        seen = set()
        pending = [(key, bound) for bound in bounds]
        while pending:
            scope, bound = pending.pop()
            trait: Declaration | None = self._crates.local(scope, head(bound))
            if not trait:
                names.add(short_name(bound))
            elif trait.symbol.position not in seen:
                seen.add(trait.symbol.position)
                pending += [(trait.key, base) for base in facts.fact(trait.symbol, facts.FIELDS)]
        unseen = names - _ALL - facts.STANDARD_TRAITS - {""}
        if unseen:
            return Contents(unseen=frozenset(unseen))
        return Contents(lacks=_ALL - names)


def _behind(pointer: re.Match[str], target: Contents) -> Contents:
    lacks = set(target.lacks - {"Unpin"})
    if pointer[0].startswith("*"):
        lacks |= _THREADS
    elif pointer["mutable"]:
        lacks.add("UnwindSafe")
    else:
        lacks -= {"Send", "UnwindSafe"}
        if "Sync" in lacks:
            lacks.add("Send")
        if "RefUnwindSafe" in lacks:
            lacks.add("UnwindSafe")
    return target._replace(lacks=frozenset(lacks))
