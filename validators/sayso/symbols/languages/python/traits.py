"""The traits that only Python's declarations have."""

from sayso.symbols.model import FORWARDING

# A field that its class's constructor takes only by name.
KEYWORD_ONLY = "keyword-only"
# A dataclass whose instances can be sorted.
ORDERED = "ordered"

# A class attribute that is assigned a name or a call, and so may be a method.
COMPUTED = "computed"
# A method that says that a base has it too, through `@override` or `super()`.
OVERRIDE = "override"
# This starts the name of a decorator that may change how a function is called.
DECORATOR_MARK = "@"
ABSTRACT_PROPERTY = "@abstractproperty"
# Its module is not among those that the manifest lists for installing.
UNLISTED = "unlisted"


def is_remark(trait: str) -> bool:
    """Tell whether a trait only helps to judge other changes. Gaining or losing such a trait is no break."""
    return trait in (COMPUTED, FORWARDING, OVERRIDE, UNLISTED) or trait.startswith(DECORATOR_MARK)
