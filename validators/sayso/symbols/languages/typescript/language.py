"""TypeScript and JavaScript: what a file exports, as a module or as CommonJS."""

import posixpath
import re

from sayso.base.paths import child, parent
from sayso.symbols.languages.treesitter import TreeSitterLanguage
from sayso.symbols.languages.typescript.modules import ModuleReader
from sayso.symbols.model import Module

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SUFFIXES_BY_PREFERENCE = (".ts", ".tsx", ".d.ts", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")

_GENERIC_ARRAY = re.compile(r"\b(?P<readonly>Readonly)?Array<(?P<element>[\w.]+)>")
_BRACKET_OR_LABEL = re.compile(
    r"""
      (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    | (?: (?<=[(*]) | (?<=,[ ]) | (?<=\.{3}) )      # at the start of an item,
      [\w$]+                                        # a name
      (?= \??:[ ] )                                 # that has a type
    """,
    re.VERBOSE,
)


class TypeScript(TreeSitterLanguage):
    """Each file is a module. Only a relative address can lead to another file of the project."""

    result_format = "{call}: {type}"
    rest_format = "...{name}: {type}"
    stubs = ("export function @;",)
    has_unions = True
    types_are_optional = True
    facade_stems = ("index",)
    grammar_gaps = (
        # The `type` in `export type * from`.
        rb"(?<=export )type(?= \*)",
        # The variance of a type parameter.
        rb"(?:(?<=<)|(?<=, ))(?:in out|in|out)(?= [A-Z])",
        # A generic call signature after no semicolon.
        rb"(?P<end>[ \t])(?<=[ \t]{2}|\n[ \t])(?=<[A-Z][^\n]{0,1000}>\(|<\n)",
    )

    def grammar(self, path: str) -> str:
        return "typescript.typescript" if path.endswith("ts") else "typescript.tsx"

    def read(self, source: bytes, path: str) -> Module:
        return ModuleReader(self.parse(source, path)).read()

    def normalise_type(self, text: str) -> str:
        return _without_parameter_names(_GENERIC_ARRAY.sub(_as_brackets, text))

    def module_name(self, key: str, module: Module) -> str:
        return _SUFFIX.sub("", key).removesuffix("/index")

    def is_private(self, path: str) -> bool:
        return any(part.startswith("_") or part == "internal" for part in path.split("/")) or ".min." in path

    def locate(self, address: str, key: str) -> str | None:
        if not address.startswith("."):
            return None
        file = _SUFFIX.sub("", posixpath.normpath(child(parent(key), address)))
        index = f"{file}/index".removeprefix("./")
        return self._with_any_suffix(file) or self._with_any_suffix(index)

    def _with_any_suffix(self, path: str) -> str | None:
        return self.first_file(path + suffix for suffix in _SUFFIXES_BY_PREFERENCE)


def _as_brackets(array: re.Match[str]) -> str:
    if array["readonly"]:
        return f"readonly {array['element']}[]"
    return f"{array['element']}[]"


def _without_parameter_names(text: str) -> str:
    """Replace the names in a function's type, which are no part of it, with `_`."""
    open_brackets: list[str] = []

    def replace(match: re.Match[str]) -> str:
        if match["opening"]:
            open_brackets.append(match["opening"])
        elif open_brackets and match["closing"]:
            open_brackets.pop()
        elif open_brackets and open_brackets[-1] == "(":
            return "_"
        return match[0]

    return _BRACKET_OR_LABEL.sub(replace, text)
