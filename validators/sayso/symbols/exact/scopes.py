"""Files that are named like tests in other languages, and that Go or Java builds into a library."""

import re

from sayso.base.paths import is_within
from sayso.symbols import table
from sayso.symbols.model import named_folder
from sayso.symbols.walk import Walk


def with_library_code(walk: Walk, library_path: re.Pattern[str]) -> dict[str, str]:
    """Return the scope, with each file that was left out as a test though `library_path` finds its path."""
    roots = {named_folder(path, relative_path) for path, relative_path in walk.scope.items()}
    folders = sorted(roots - walk.scope.keys(), key=len)
    scope = dict(walk.scope)
    for path in sorted(walk.linker.language.files):
        if path in scope or not table.is_test(path) or not library_path.search(path):
            continue
        for folder in folders:
            if is_within(path, folder):
                scope[path] = path.removeprefix(folder).lstrip("/")
    return scope
