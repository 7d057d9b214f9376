"""Whether code that was written against one declaration still works with another."""

from sayso.symbols.compatibility.declarations import OTHER_VALUE, breaks

__all__ = ["OTHER_VALUE", "breaks"]
