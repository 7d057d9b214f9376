"""Whether code that was written against one declaration still works with another."""

from sayso.symbols.compatibility.declarations import VALUE_CHANGED, find_breaks

__all__ = ["VALUE_CHANGED", "find_breaks"]
