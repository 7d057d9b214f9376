"""Runs as `sitecustomize` in the project's own Python, so that an editable install imports from the scratch copy."""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from typing import Any


class Redirect:
    def __init__(self, home: str, copy: str) -> None:
        self._home, self._copy = home, copy

    def moved(self, path: str) -> str:
        real = os.path.realpath(path) + os.sep
        if not os.path.isabs(path) or not real.startswith(self._home + os.sep):
            return path
        there = self._copy + real[len(self._home) : -1]
        is_shared = os.path.realpath(there).startswith(self._home + os.sep)
        return path if is_shared else there

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Some installers leave a finder behind, instead of a path."""
        finders = (finder for finder in sys.meta_path if "editable" in repr(finder).lower())
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if not spec or not spec.origin or (origin := self.moved(spec.origin)) == spec.origin:
            return None
        if not os.path.exists(origin):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, origin)


def install() -> None:
    redirect = Redirect(*os.environ["SAYSO_REDIRECT"].split("\n"))
    sys.path[:] = [redirect.moved(entry) for entry in sys.path if entry != os.path.dirname(__file__)]
    sys.meta_path.insert(0, redirect)
    own = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):  # the one that this has taken the place of
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, own)


if __name__ == "sitecustomize":
    install()
