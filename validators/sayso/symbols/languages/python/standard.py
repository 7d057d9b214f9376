"""The classes of Python's standard library that signatures and bases often name."""

from functools import cache
from importlib import import_module

_CONCRETE_MODULES = ("builtins", "collections", "datetime", "decimal", "enum", "pathlib")
_OTHER_ABSTRACT_CLASSES = {
    "AbstractSet": "collections.abc.Set",
    "AsyncContextManager": "contextlib.AbstractAsyncContextManager",
    "ContextManager": "contextlib.AbstractContextManager",
    "IO": "typing.IO",
    "PathLike": "os.PathLike",
}
# Type checkers take the first for the second.
_PROMOTIONS = {"bool": ("float", "complex"), "int": ("float", "complex"), "float": ("complex",)}


@cache
def library_ancestors(name: str) -> frozenset[str]:
    """Return the names of a class and of all that it is a kind of, or nothing if the library has no such class."""
    classes = _classes()
    if name not in classes:
        return frozenset()
    ancestors = [other for other, ancestor in classes.items() if issubclass(classes[name], ancestor)]
    return frozenset([*ancestors, *_PROMOTIONS.get(name, ())])


def is_abstract(name: str) -> bool:
    """Tell whether a class may be of this kind without inheriting from it."""
    return name in _abstract_classes()


def library_class_has(name: str, member: str) -> bool:
    """Tell whether a class of the library has a member, other than from `object`."""
    ancestors = _classes().get(name, object).__mro__[:-1]
    return any(member in vars(ancestor) for ancestor in ancestors)


@cache
def _classes() -> dict[str, type]:
    classes: dict[str, type] = {"None": type(None)}
    for module in _CONCRETE_MODULES:
        classes |= _classes_of(module)
    return classes | _abstract_classes()


@cache
def _abstract_classes() -> dict[str, type]:
    classes = _classes_of("collections.abc")
    classes.pop("ByteString", None)  # asking about it gives a warning
    for name, dotted_name in _OTHER_ABSTRACT_CLASSES.items():
        module, _, class_name = dotted_name.rpartition(".")
        classes[name] = getattr(import_module(module), class_name)
    return classes


def _classes_of(module: str) -> dict[str, type]:
    members = vars(import_module(module))
    return {name: value for name, value in members.items() if isinstance(value, type) and not name.startswith("_")}
