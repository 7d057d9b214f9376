"""Files that are named like tests in other languages, and that Go or Java builds into a library."""

import re

from sayso.base.paths import is_within
from sayso.symbols.languages import table
from sayso.symbols.surface import Draft


def with_library_code(draft: Draft, library_path: re.Pattern[str]) -> dict[str, str]:
    """Return the scope, with each file that was left out as a test though `library_path` finds its path."""
    roots = {path.removesuffix(relative_path).rstrip("/") for path, relative_path in draft.scope.items()}
    folders = sorted(roots - draft.scope.keys(), key=len)
    scope = dict(draft.scope)
    for path in sorted(draft.linker.language.files):
        if path in scope or not table.is_test(path) or not library_path.search(path):
            continue
        for folder in folders:
            if is_within(path, folder):
                scope[path] = path.removeprefix(folder).lstrip("/")
    return scope
