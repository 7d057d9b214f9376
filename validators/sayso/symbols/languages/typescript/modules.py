"""What a TypeScript or JavaScript file declares, imports and exports."""

import re
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.commonjs import assignment_chain, is_exports, required_address
from sayso.symbols.languages.typescript.declarations import DeclarationReader
from sayso.symbols.languages.typescript.syntax import properties, unquoted
from sayso.symbols.languages.typescript.traits import ASSIGNED, TYPE_ONLY
from sayso.symbols.model import Module, Symbol
from sayso.symbols.syntax import children, field, first_child, keywords, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_MEMBER_TARGET = re.compile(
    r"""
    (?P<owner> [\w$]+ )
    (?P<prototype> \.prototype )?
    \. (?! prototype$ | displayName$ )
    (?P<member> [A-Za-z$][\w$]* )
    """,
    re.VERBOSE,
)


class ModuleReader:
    """Reads one file, which may use `import` and `export`, CommonJS, or both."""

    def __init__(self, root: "Node") -> None:
        self._root = root
        self._module = Module()
        self._declarations = DeclarationReader(root)
        self._exports_aliases: set[str] = set()  # other names for CommonJS's `exports`
        # These hold positions in the module's list of declarations, which is put right only at the end.
        self._positions_by_name: dict[str, list[int]] = {}
        self._indexed_count = 0
        self._replaced_by_imports: set[int] = set()
        self._attached_members: dict[int, list[Symbol]] = {}

    def read(self) -> Module:
        for statement in children(self._root):
            assignment = first_child(statement, "assignment_expression")
            if statement.type == "import_statement":
                self._read_import(statement)
            elif statement.type == "export_statement":
                self._read_export(statement)
            elif statement.type == "expression_statement" and assignment:
                self._read_assignment(assignment)
            else:
                self._read_declaration(statement)
        self._module.declared = self._final_declarations()
        return self._module

    def _final_declarations(self) -> list[Symbol]:
        declared = list(self._module.declared)
        for position, members in self._attached_members.items():
            owner = declared[position]
            declared[position] = owner._replace(members=[*owner.members, *members])
        return [symbol for position, symbol in enumerate(declared) if position not in self._replaced_by_imports]

    def _positions_of(self, name: str) -> list[int]:
        """Return where the declarations so far have this name."""
        declared = self._module.declared
        for position in range(self._indexed_count, len(declared)):
            self._positions_by_name.setdefault(declared[position].name, []).append(position)
        self._indexed_count = len(declared)
        return self._positions_by_name.get(name, [])

    def _read_import(self, statement: "Node") -> None:
        address = unquoted(field(statement, "source"))
        for part in children(first_child(statement, "import_clause")):
            if part.type == "identifier":
                self._module.imported[raw_text(part)] = (address, "default")
            elif part.type == "namespace_import":
                self._module.imported[raw_text(first_child(part))] = (address, "")
            for specifier in children(part, "import_specifier"):
                name, alias = _name_and_alias(specifier)
                self._module.imported[alias] = (address, name)

    def _read_export(self, statement: "Node") -> None:
        address = unquoted(field(statement, "source"))
        words = keywords(statement)
        is_default = "default" in words or "=" in words
        if "=" in words:
            self._module.notes.append(Symbol(name="default", kind=ASSIGNED))
        declaration = field(statement, "declaration")
        namespace = first_child(statement, "namespace_export")
        if declaration:
            for symbol in self._declarations.declared_by(declaration):
                self._module.declare(symbol, public=not is_default)
                if is_default:
                    self._module.exported["default"] = symbol.name
        elif is_default:
            self._export_value("default", field(statement, "value") or first_child(statement))
        elif namespace:
            self._reexport(unquoted(first_child(namespace)), address)
        elif address and "*" in words:
            self._module.wildcards[address] = True

        for specifier in children(first_child(statement, "export_clause")):
            name, alias = _name_and_alias(specifier)
            if "type" in words | keywords(specifier):
                self._module.notes.append(Symbol(name=alias, kind=TYPE_ONLY))
            if address:
                self._reexport(alias, address, name)
            else:
                self._module.exported[alias] = name

    def _reexport(self, public_name: str, address: str, name: str = "") -> None:
        """Export a name of another module, or without a name, that module itself."""
        # This binds no name in the file itself, so the local name is one that no code can have.
        local_name = f"export {public_name}"
        self._module.exported[public_name] = local_name
        self._module.imported[local_name] = (address, name)

    def _export_value(self, public_name: str, value: "Node | None") -> None:
        if not value:
            return
        address = required_address(value)
        owner_address = required_address(field(value, "object"))
        if address:
            self._reexport(public_name, address)
        elif owner_address:
            self._reexport(public_name, owner_address, raw_text(field(value, "property")))
        elif value.type.endswith("identifier"):
            self._module.exported[public_name] = raw_text(value)
        else:
            self._module.declare(self._declarations.for_value(public_name, value), public=True)

    def _read_declaration(self, statement: "Node") -> None:
        self._module.declared += self._declarations.declared_by(statement)
        variables = children(statement, "variable_declarator")
        for variable in variables:
            self._read_require(variable)
        for variable in variables:
            self._read_exports_alias(variable)

    def _read_require(self, variable: "Node") -> None:
        """Turn `name = require(...)` or `{a, b} = require(...)` into imports."""
        address = required_address(field(variable, "value"))
        pattern = field(variable, "name")
        if not address or not pattern:
            return
        name = raw_text(pattern)
        self._replaced_by_imports.update(self._positions_of(name))
        self._positions_by_name.pop(name, None)
        if pattern.type == "identifier":
            self._module.imported[name] = (address, "")
        for item in children(pattern):
            local_name = raw_text(field(item, "value") or item)
            self._module.imported[local_name] = (address, raw_text(field(item, "key") or item))

    def _read_exports_alias(self, variable: "Node") -> None:
        """Read `api = exports` or `api = module.exports = value`."""
        targets, value = assignment_chain(field(variable, "value"))
        if "exports" not in targets and not is_exports(value):
            return
        self._exports_aliases.add(raw_text(field(variable, "name")))
        if targets and value:
            self._assign_exports(value)

    def _read_assignment(self, assignment: "Node") -> None:
        targets, value = assignment_chain(assignment)
        # Compilers announce each export with `void 0` before they assign it.
        if not value or raw_text(value) == "void 0":
            return
        for target in targets:
            owner, dot, name = target.partition(".")
            if dot and (owner == "exports" or owner in self._exports_aliases):
                self._export_value(name, value)
            elif target == "exports":
                self._assign_exports(value)
            else:
                self._attach_member(target, value)

    def _assign_exports(self, value: "Node") -> None:
        """Read `module.exports = value`."""
        address = required_address(value)
        if address:
            self._module.wildcards[address] = True
        elif value.type == "object":
            for name, property_value in properties(value):
                self._export_value(name, property_value)
            for spread in children(value, "spread_element"):
                self._export_spread(first_child(spread))
        else:
            self._export_value("default", value)

    def _export_spread(self, spread: "Node | None") -> None:
        address = required_address(spread)
        if not address and raw_text(spread) in self._module.imported:
            address, _ = self._module.imported[raw_text(spread)]
        if address:
            self._module.wildcards[address] = True

    def _attach_member(self, target: str, value: "Node") -> None:
        """Read `Client.prototype.get = ...` or `Client.create = ...`, which is how older code writes members."""
        match = _MEMBER_TARGET.fullmatch(target)
        if not match:
            return
        member = self._declarations.for_value(match["member"], value)
        if not match["prototype"]:
            member = member._replace(traits=["static", *member.traits])
        for position in self._positions_of(match["owner"]):
            self._attached_members.setdefault(position, []).append(member)


def _name_and_alias(specifier: "Node") -> tuple[str, str]:
    """Return the two names of `name as alias`. Without `as`, they are the same."""
    name = field(specifier, "name")
    alias = field(specifier, "alias") or name
    return unquoted(name), unquoted(alias)
