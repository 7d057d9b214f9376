"""TypeScript and JavaScript: what a file exports, as a module or as CommonJS."""

import re
from functools import cached_property

from sayso.base.paths import parent
from sayso.symbols.languages.treesitter import TreeSitterLanguage
from sayso.symbols.languages.typescript.marks import SPREAD, is_mark
from sayso.symbols.languages.typescript.modules import ModuleReader
from sayso.symbols.languages.typescript.packages.files import (
    is_declarations,
    is_marked_private,
    is_script,
    joined,
    module_files,
    without_suffix,
)
from sayso.symbols.languages.typescript.packages.workspace import Workspace
from sayso.symbols.languages.typescript.types.builtins import is_usual_member
from sayso.symbols.model import Module, Symbol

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
    """Each file is a module."""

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

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.files, self.manifests)

    def module_name(self, key: str, module: Module) -> str:
        return without_suffix(key).removesuffix("/index")

    def is_private(self, path: str) -> bool:
        return is_marked_private(path)

    def locate(self, address: str, key: str) -> str | None:
        if (address, key) not in self._located:
            self._located[address, key] = self._locate(address, key)
        return self._located[address, key]

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        if owner.kind == "type":  # an alias whose members could not be listed
            return True
        if owner.kind == "constant" and not owner.value:  # it is made elsewhere, wholly or in part
            return not owner.members or any(each.name == SPREAD for each in owner.members)
        return any(is_usual_member(base, member.name) for base in owner.bases)

    def as_in_version_1(self, symbol: Symbol) -> Symbol | None:
        if symbol.name == SPREAD:
            return None
        return symbol._replace(traits=[trait for trait in symbol.traits if not is_mark(trait)])

    @cached_property
    def _located(self) -> dict[tuple[str, str], str | None]:
        return {}

    def _locate(self, address: str, key: str) -> str | None:
        found = module_files(joined(parent(key), address), self.files) if address.startswith(".") else []
        if not found:
            return self.workspace.locate(address, key)
        # A script imports the script, and not the declarations beside it.
        scripts = [path for path in found if is_script(path)]
        if self.manifests and is_script(key) and scripts and is_declarations(found[0]):
            return scripts[0]
        return found[0]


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
