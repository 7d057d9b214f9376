"""Tying documents to code: the first draft of a spec, and pins."""

from collections.abc import Sequence

from sayso.base.errors import CannotTell, UsageError
from sayso.documents.editing import templates
from sayso.documents.editing.outcome import EditOutcome, commit_and_report
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.document import Document
from sayso.project.project import Project
from sayso.symbols import pins
from sayso.symbols.pins import Pin
from sayso.symbols.sources import SourceFiles, UnparsedFile
from sayso.symbols.specified import SpecifiedCode


def draft_spec(project: Project, globs: Sequence[str]) -> str:
    """Return the body of a spec for the code that `globs` match. Only what the code can say is filled in."""
    if not globs:
        raise UsageError("usage", "A spec describes some code.", "Pass --applies-to GLOB.")
    code = SpecifiedCode(SourceFiles.in_working_tree(project), globs)
    if code.surface.unparsed:
        unparsed = code.surface.unparsed[0]
        raise CannotTell("unparsed", f"{unparsed}.", unparsed.fix)
    if not code.surface.entries:
        fix = "Check the globs: they start at the root."
        raise CannotTell("nothing-to-check", f"Nothing public is in {', '.join(globs)}.", fix)

    entries = sorted(code.worth_stating, key=lambda entry: (entry.symbol.path, entry.symbol.line))
    # The row of a constructor stands for its type too.
    types_with_constructor = {id(code.owner(entry)) for entry in entries if code.is_constructor(entry)}
    rows = [_table_row(code.signature_of(entry)) for entry in entries if id(entry) not in types_with_constructor]
    return templates.SPEC_BODY.format(rows="\n".join(dict.fromkeys(rows)))


def _table_row(signature: str) -> str:
    escaped = signature.replace("|", "\\|")
    if "`" in escaped:
        return f"| `` {escaped} `` | |"
    return f"| `{escaped}` | |"


def pin(project: Project, document: str, symbols: Sequence[str] = (), *, dry_run: bool = False) -> EditOutcome:
    """Pin these symbols in a document as they are now. Without any, confirm all that the document pins."""
    path = project.path_of(document)
    if path not in project.pages:
        raise UsageError("no-such-path", f"{document} is no document of this project.", "Name a Markdown file.")
    transaction = Transaction(project)
    transaction.read(path)  # from here on, someone else's edit makes the change fail

    items = Document.of(path, project.pages[path]).items("pins")
    positions = _positions_by_symbol(items)
    wanted = [_parse_symbol(project, symbol) for symbol in symbols] or list(positions)
    if not wanted:
        raise UsageError("usage", f"{path} pins nothing yet.", "Name a symbol, as in `src/api.py#fetch`.")

    definitions = pins.DefinitionFinder(SourceFiles.in_working_tree(project))
    for file, name in wanted:
        item = str(_current_pin(definitions, file, name))
        if (file, name) in positions:
            items[positions[file, name]] = item
        else:
            positions[file, name] = len(items)
            items.append(item)
    transaction.set_keys(path, {"pins": items})
    return commit_and_report(transaction, dry_run=dry_run)


def _positions_by_symbol(items: list[str]) -> dict[tuple[str, str], int]:
    """Return the position of each pin among `items`, by the file and the name of its symbol."""
    positions = {}
    for position, item in enumerate(items):
        parsed = pins.parse_pin(item)
        if parsed:
            positions[parsed.path, parsed.name] = position
    return positions


def _parse_symbol(project: Project, symbol: str) -> tuple[str, str]:
    """Return the file and the name in an argument such as `src/api.py#fetch`."""
    parsed = pins.parse_pin(symbol)
    if not parsed:
        raise UsageError("usage", f"`{symbol}` names no symbol.", "Write FILE#NAME, as in `src/api.py#Client.fetch`.")
    return project.path_of(parsed.path), parsed.name


def _current_pin(definitions: pins.DefinitionFinder, file: str, name: str) -> Pin:
    definition = definitions.find(file, name)
    if isinstance(definition, UnparsedFile):
        raise CannotTell("unparsed", f"{definition}.", definition.fix)
    if not definition:
        raise UsageError("unknown-symbol", f"{file} has no `{name}`.", "Name a function, a type or `Type.member`.")
    return Pin(path=file, name=name, digest=definitions.digest(definition))
