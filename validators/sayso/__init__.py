"""Sayso: which document has the say-so on this?

The public API is `__all__`. Its names load on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.errors import SaysoError
    from sayso.findings import Finding, Report
    from sayso.knowledge.ownership import owner
    from sayso.project import Project
    from sayso.routing import route
    from sayso.rules import check

__version__ = "0.1.0"
__all__ = ["Finding", "Project", "Report", "SaysoError", "__version__", "check", "owner", "route"]

_HOMES = {
    "Finding": "findings",
    "Project": "project",
    "Report": "findings",
    "SaysoError": "errors",
    "check": "rules",
    "owner": "knowledge.ownership",
    "route": "routing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")
    return getattr(import_module(f"sayso.{_HOMES[name]}"), name)
