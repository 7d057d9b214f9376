"""Tying documents to code: the first draft of a spec, and pins."""

from collections.abc import Sequence

from sayso.base.errors import CannotTell, UsageError
from sayso.documents.editing import templates
from sayso.documents.editing.outcome import Outcome, conclude
from sayso.documents.editing.transaction import Change
from sayso.documents.knowledge.document import Document
from sayso.project.project import Project
from sayso.symbols import pins
from sayso.symbols.pins import Pin
from sayso.symbols.sources import Sources, Unparsed
from sayso.symbols.specified import Specified


def draft(project: Project, globs: Sequence[str]) -> str:
    """The body of a spec. Only what the code can say is filled in."""
    if not globs:
        raise UsageError("usage", "A spec describes some code.", "Pass --applies-to GLOB.")
    code = Specified(Sources.of(project), globs)
    for file in code.surface.unparsed:
        raise CannotTell("unparsed", f"{file}.", file.fix)
    if not code.surface.entries:
        raise CannotTell(
            "nothing-to-check", f"Nothing public is in {', '.join(globs)}.", "Check the globs: they start at the root."
        )
    entries = sorted(code.worth_stating, key=lambda entry: (entry.symbol.path, entry.symbol.line))
    constructed = {id(code.owner(entry)) for entry in entries if code.is_constructor(entry)}
    written = (code.written(entry).replace("|", "\\|") for entry in entries if id(entry) not in constructed)
    rows = (f"| `` {text} `` | |" if "`" in text else f"| `{text}` | |" for text in dict.fromkeys(written))
    return templates.SPEC.format(rows="\n".join(rows))


def pin(project: Project, document: str, symbols: Sequence[str] = (), *, dry_run: bool = False) -> Outcome:
    """Confirm these symbols as they are now, or without any, all that the document pins."""
    if (path := project.path_of(document)) not in project.pages:
        raise UsageError("no-such-path", f"{document} is no document of this project.", "Name a Markdown file.")
    change = Change(project)
    change.read(path)
    items = Document.of(path, project.pages[path]).items("pins")
    held = {found[:2]: at for at, found in enumerate(map(pins.parse, items)) if found}
    wanted = [_given(project, symbol) for symbol in symbols] or [Pin(*key) for key in held]
    if not wanted:
        raise UsageError("usage", f"{path} pins nothing yet.", "Name a symbol, as in `src/api.py#fetch`.")
    definitions = pins.Definitions(Sources.of(project))
    for file, name, _ in wanted:
        if isinstance(found := definitions.find(file, name), Unparsed):
            raise CannotTell("unparsed", f"{found}.", found.fix)
        if not found:
            raise UsageError("unknown-symbol", f"{file} has no `{name}`.", "Name a function, a type or `Type.member`.")
        at = held.setdefault((file, name), len(items))
        items[at : at + 1] = [str(Pin(file, name, definitions.digest(found)))]
    change.set_keys(path, {"pins": items})
    return conclude(change, dry_run=dry_run)


def _given(project: Project, symbol: str) -> Pin:
    if not (found := pins.parse(symbol)):
        raise UsageError("usage", f"`{symbol}` names no symbol.", "Write FILE#NAME, as in `src/api.py#Client.fetch`.")
    return found._replace(path=project.path_of(found.path))
