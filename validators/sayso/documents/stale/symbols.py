"""Judging functions, classes, methods and constants: those that were declared here, and that no code has now."""

import builtins
import sys

from sayso.documents.stale.declarations import new_name
from sayso.documents.stale.inquiry import Inquiry
from sayso.documents.stale.old_code import OldCode, Question
from sayso.documents.stale.records import Cited, Fate
from sayso.documents.stale.spelling import is_distinctive
from sayso.documents.stale.timeline import Change

_GLOBAL_OWNERS = ("console", "document", "window", "process", "Object", "Promise", "JSON", "Math", "std", "fs", "fmt")


def judge_symbols(inquiry: Inquiry, citations: list[Cited]) -> None:
    """Report the cited symbols that are gone."""
    in_use = inquiry.present.used((cited.citation.name for cited in citations), "symbols")
    unresolved = [cited for cited in citations if cited.citation.name not in in_use and not _is_foreign(inquiry, cited)]
    old_code = OldCode(inquiry.history, inquiry.present)
    questions = {}
    for cited in unresolved:
        moment = inquiry.history.now if old_code.is_read_whole else inquiry.first_cited(cited)
        questions[cited] = Question(cited.citation.name, moment)
    declarations = old_code.declarations(set(questions.values()))

    fates = {}
    reported = set()
    for cited, question in questions.items():
        citation = cited.citation
        declaration = declarations.get(question)
        if not declaration:
            inquiry.pass_over(cited, old_code.doubt_about(citation.name))
            continue
        removal = old_code.removal(citation.name, declaration)
        went_with_its_owner = (cited.document, citation.line, citation.qualifier) in reported
        if not went_with_its_owner and _is_meant(inquiry, cited, declaration, removal):
            reported.add((cited.document, citation.line, citation.name))
            fates[cited] = _fate(inquiry, citation.name, removal)

    successors = inquiry.present.used((fate.successor for fate in fates.values() if fate.successor), "successors")
    for cited, fate in fates.items():
        if fate.successor in successors:
            inquiry.report(cited, fate)
        else:
            inquiry.report(cited, fate._replace(successor="", is_certain=False))


def _is_foreign(inquiry: Inquiry, cited: Cited) -> bool:
    """Return whether a name is given as a member of the language's own library."""
    if hasattr(builtins, cited.citation.name):
        return True
    owner = cited.citation.qualifier
    if owner not in sys.stdlib_module_names and owner not in _GLOBAL_OWNERS:
        return False
    return not any(name in inquiry.present.by_name for name in (owner, f"{owner}.py"))


def _is_meant(inquiry: Inquiry, cited: Cited, declaration: Change, removal: Change) -> bool:
    """Return whether the author meant the symbol that was declared here, and meant that it exists."""
    citation = cited.citation
    owner = citation.qualifier
    if owner and owner not in ("self", "this", "cls") and owner.lower() not in declaration.path.lower():
        content = inquiry.history.read(declaration.new_blob)
        has_owner = owner.replace("_", "").lower().encode() in content.lower()
        if not has_owner and (owner[0].isupper() or not is_distinctive(citation.name)):
            return False
    if is_distinctive(citation.name) and not inquiry.may_be_absent(cited):
        return True
    return inquiry.first_cited(cited) < removal.moment


def _fate(inquiry: Inquiry, name: str, removal: Change) -> Fate:
    """Return when a declared name went, and what took its place."""
    history = inquiry.history
    if not removal.old_blob:
        return Fate(file=removal.path)
    fate = history.fate(removal.path, removal.moment)
    new = inquiry.present.read(removal.path) if fate.is_uncommitted else history.read(removal.new_blob)
    successor, is_certain = new_name(name, history.read(removal.old_blob), new)
    return fate._replace(successor=successor, is_certain=is_certain)
