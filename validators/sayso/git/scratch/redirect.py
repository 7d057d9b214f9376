"""Make an editable install import from the scratch copy. This runs as `sitecustomize` in the project's own Python."""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from typing import Any


class Redirect:
    """An import finder that leads from the original working tree into its copy."""

    def __init__(self, original: str, copy: str) -> None:
        self._original = original
        self._copy = copy

    def moved(self, path: str) -> str:
        """Return the copy's counterpart of a path in the working tree. Any other path stays as it is."""
        real_path = os.path.realpath(path)
        inside_original = self._original + os.sep
        if not os.path.isabs(path) or not (real_path + os.sep).startswith(inside_original):
            return path
        counterpart = self._copy + real_path[len(self._original) :]
        is_shared = os.path.realpath(counterpart).startswith(inside_original)
        if is_shared:
            return path
        return counterpart

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Redirect what the finder of an editable install finds. Some installers leave one behind instead of a path."""
        spec = _find_editable_spec(name, path, target)
        if not spec or not spec.origin:
            return None
        origin = self.moved(spec.origin)
        if origin == spec.origin:
            return None
        if not os.path.exists(origin):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, origin)


def _find_editable_spec(name: str, path: Any, target: Any) -> ModuleSpec | None:
    for finder in sys.meta_path:
        if "editable" in repr(finder).lower():
            spec = finder.find_spec(name, path, target)
            if spec:
                return spec
    return None


def install() -> None:
    """Redirect this Python's imports, and then run the `sitecustomize` that this one has taken the place of."""
    original, copy = os.environ["SAYSO_REDIRECT"].split("\n")
    redirect = Redirect(original, copy)
    sys.path[:] = [redirect.moved(entry) for entry in sys.path if entry != os.path.dirname(__file__)]
    sys.meta_path.insert(0, redirect)
    this_module = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, this_module)


if __name__ == "sitecustomize":
    install()
