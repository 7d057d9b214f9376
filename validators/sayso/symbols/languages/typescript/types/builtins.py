"""What is known about the types that the language and its platforms provide."""

from collections.abc import Iterator

from sayso.symbols.languages.typescript.types.tree import Kind, Type

_NEXT_WIDER = {
    "Array": "ReadonlyArray",
    "ReadonlyArray": "Iterable",
    "Set": "ReadonlySet",
    "ReadonlySet": "Iterable",
    "Map": "ReadonlyMap",
    "Promise": "PromiseLike",
    "Generator": "IterableIterator",
    "IterableIterator": "Iterable",
    "AsyncGenerator": "AsyncIterableIterator",
    "AsyncIterableIterator": "AsyncIterable",
    "Buffer": "Uint8Array",
    "Uint8Array": "ArrayBufferView",
    "ArrayBuffer": "ArrayBufferLike",
    "File": "Blob",
    "TypeError": "Error",
    "RangeError": "Error",
    "SyntaxError": "Error",
    "HTMLElement": "Element",
    "SVGElement": "Element",
    "Element": "Node",
    "Node": "EventTarget",
}
ALIASES = {"VoidFunction": "() => void", "PropertyKey": "string | number | symbol"}
_EMITTER_MEMBERS = ("on", "once", "off", "emit", "addListener", "removeListener", "removeAllListeners", "listeners")
_MEMBERS_BY_ENDING = {
    "": ("toString", "valueOf"),
    "Error": ("name", "message", "stack", "cause"),
    "Emitter": _EMITTER_MEMBERS,
    "EventTarget": ("addEventListener", "removeEventListener", "dispatchEvent"),
}
_CLASSES = {*_NEXT_WIDER, *_NEXT_WIDER.values(), "Date", "RegExp", "URL", "Request", "Response", "Headers", "Function"}
# These stand for unions or for plain shapes, so a type with another name may well be one of them.
_ALIAS_ENDINGS = ("Init", "Info", "Like", "Source", "Options", "Encoding", "Type", "Key", "Iterable", "Iterator")


def wider_names(name: str) -> Iterator[str]:
    """Yield a name, and those of the types that are known to be wider."""
    yield name
    while name in _NEXT_WIDER:
        name = _NEXT_WIDER[name]
        yield name


def is_usual_member(base: str, name: str) -> bool:
    """Tell whether a base that is called like one of the platform's classes is likely to have a member."""
    return any(base.endswith(ending) and name in names for ending, names in _MEMBERS_BY_ENDING.items())


def is_builtin_class(name: str) -> bool:
    return name in _CLASSES


def may_be_alias(name: str) -> bool:
    """Tell whether a name that the project does not declare may stand for something other than a class."""
    return name not in _CLASSES and (name.endswith(_ALIAS_ENDINGS) or "." in name)


def primitive_of(type_: Type) -> str:
    """Return the keyword for the type of a literal, a template or a type guard, and nothing for any other type."""
    if type_.kind is Kind.COMPUTED and type_.name.startswith("template_literal_type"):
        return "string"
    if type_.kind is not Kind.LITERAL:
        return ""
    if type_.name.startswith('"'):
        return "string"
    return "boolean" if type_.name in ("true", "false") else "number"
