"""Sayso: which document has the say-so on this?

The public API is `__all__`. Its names load on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.base.errors import SaysoError
    from sayso.base.findings import Finding, Report
    from sayso.documents.checking.run import check
    from sayso.documents.knowledge.ownership import owner
    from sayso.documents.routing.router import route
    from sayso.project.project import Project

__version__ = "0.1.0"
__all__ = ["Finding", "Project", "Report", "SaysoError", "__version__", "check", "owner", "route"]

_DEFINING_MODULES = {
    "Finding": "sayso.base.findings",
    "Project": "sayso.project.project",
    "Report": "sayso.base.findings",
    "SaysoError": "sayso.base.errors",
    "check": "sayso.documents.checking.run",
    "owner": "sayso.documents.knowledge.ownership",
    "route": "sayso.documents.routing.router",
}


def __getattr__(name: str) -> object:
    """Import a public name when it is first used."""
    if name not in _DEFINING_MODULES:
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")
    return getattr(import_module(_DEFINING_MODULES[name]), name)
