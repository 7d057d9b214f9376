"""Whether code that was written against one declaration still works with another."""

from sayso.symbols.compatibility.declarations import find_breaks
from sayso.symbols.compatibility.faults import VALUE_CHANGED

__all__ = ["VALUE_CHANGED", "find_breaks"]
