"""What the path of a TypeScript or JavaScript file says about it."""

import posixpath
import re
from collections.abc import Collection

from sayso.base.paths import child

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SUFFIXES_BY_PREFERENCE = (".ts", ".tsx", ".d.ts", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.mts", ".d.cts")
_DECLARATION_SUFFIXES = (".d.ts", ".d.mts", ".d.cts")
_SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs")

SOURCE_FOLDERS = ("src", "source", "lib")
_SIDE_FOLDER = re.compile(
    r"""
      \..+ | node_modules | (?:web)?site | www | docs? | scripts | coverage
    | (?:.*[-_])? (?: examples? | demos? | samples | bench(?:marks?)? | playgrounds? | sandbox | fixtures?_* )
    | (?:.*[-_])? tests?_* | tests?[-_].* | e2e | templates? | template-.*
    """,
    re.VERBOSE,
)
_TOOL_SETTINGS = re.compile(r"\..+|[^.]+\.(?:conf|config|setup)\..+|(?:gulp|grunt)file\.\w+", re.IGNORECASE)


def without_suffix(path: str) -> str:
    return _SUFFIX.sub("", path)


def is_declarations(path: str) -> bool:
    return path.endswith(_DECLARATION_SUFFIXES)


def is_script(path: str) -> bool:
    return path.endswith(_SCRIPT_SUFFIXES)


def joined(folder: str, path: str) -> str:
    """Return the project's path for one that is written from a folder."""
    normal = posixpath.normpath(child(folder, path))
    return "" if normal == "." else normal


def module_files(path: str, files: Collection[str]) -> list[str]:
    """Return the files that an import of this path may mean, the likeliest first."""
    for stem in (without_suffix(path), path, child(path, "index")):
        found = [stem + suffix for suffix in _SUFFIXES_BY_PREFERENCE if stem + suffix in files]
        if found:
            flavour = _flavour(path)
            return sorted(found, key=lambda file: _flavour(file) != flavour)
    return []


def _flavour(path: str) -> str:
    """Return the letter that ties a file to one kind of module, as the `m` of `.mjs` and `.d.mts` does."""
    return path[-3] if path.endswith((".mjs", ".mts", ".cjs", ".cts")) else ""


def is_aside(path: str) -> bool:
    """Tell whether a file belongs to a project's examples, tools or documents, rather than to what it offers."""
    *folders, name = path.split("/")
    for folder in folders:
        if folder in SOURCE_FOLDERS:
            return False
        if _SIDE_FOLDER.fullmatch(folder):
            return True
    return bool(_TOOL_SETTINGS.fullmatch(name))


def is_side_package(folder: str) -> bool:
    """Tell whether the package in a folder is an example, a tool or a site."""
    return any(_SIDE_FOLDER.fullmatch(name) for name in folder.split("/"))


def is_marked_private(path: str) -> bool:
    return any(part.startswith("_") or part == "internal" for part in path.split("/")) or ".min." in path
