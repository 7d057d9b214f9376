"""Judging functions, classes, methods and constants: those that were declared here, and now are declared nowhere."""

import builtins
import re
import sys

from sayso.base.paths import basename, parent
from sayso.documents.stale import past
from sayso.documents.stale.declarations import new_name
from sayso.documents.stale.inquiry import Inquiry
from sayso.documents.stale.leftovers import are_leftovers
from sayso.documents.stale.members import LostMembers, examine_owner, member_question
from sayso.documents.stale.mentions import may_supply
from sayso.documents.stale.old_code import OldCode, Question, is_source
from sayso.documents.stale.records import Citation, Cited, Fate
from sayso.documents.stale.spelling import is_distinctive
from sayso.documents.stale.timeline import Change

_DAYS_REMEMBERED = 365
_MOVED_OUT = re.compile(
    r"\b(?:mov|migrat|extract|split|transfer)\w* .*\b(?:to|into) "
    r"(?:https://|(?:its|their) own repo|an? (?:separate|new|external) repo)",
    re.IGNORECASE,
)
_INSTALLS = re.compile(r"<artifactId>|\b(?:pip|npm|pnpm|yarn|uv|cargo|gem|go) (?:install|add|i|get) ")
_GLOBAL_OWNERS = ("console", "document", "window", "process", "Object", "Promise", "JSON", "Math", "std", "fs", "fmt")


def judge_symbols(inquiry: Inquiry, citations: list[Cited]) -> None:
    """Report the cited symbols that are gone."""
    citations = [cited for cited in citations if not _is_foreign(inquiry, cited)]
    as_name = {cited: _name_question(cited.citation) for cited in citations}
    as_member = {cited: member_question(cited.citation) for cited in citations}
    words = {question: cited.citation.name for cited, question in as_name.items()}
    words |= {question: cited.citation.qualifier for cited, question in as_member.items() if question}
    sightings = inquiry.present.look_for(words, "symbols", _examine)

    unsupplied = [cited for cited in citations if not sightings[as_name[cited]].witness]
    fates = _fates_of_names(inquiry, {cited: sightings[as_name[cited]].others for cited in unsupplied})
    lost_members = LostMembers(inquiry)
    for cited, question in as_member.items():
        if question and cited not in fates and sightings[question].others:
            fate = lost_members.fate(cited, sightings[question].others)
            if fate:
                fates[cited] = fate
    _report(inquiry, fates)


def _report(inquiry: Inquiry, fates: dict[Cited, Fate]) -> None:
    """Report each name, unless it went with its owner. A successor is named only if the code still has it."""
    gone = {(document, citation.line, citation.name) for document, citation in fates}
    successors = inquiry.present.used((fate.successor for fate in fates.values() if fate.successor), "successors")
    for cited, fate in fates.items():
        if (cited.document, cited.citation.line, cited.citation.qualifier) in gone:
            continue
        if fate.successor in successors:
            inquiry.report(cited, fate)
        else:
            inquiry.report(cited, fate._replace(successor="", is_certain=False))


def _name_question(citation: Citation) -> str:
    """Return a cited name, with brackets if the document calls it."""
    return f"{citation.name}()" if citation.is_called else citation.name


def _examine(path: str, content: bytes, question: str) -> bool | None:
    """Return whether a file may supply `name`, `name()` or `Owner.name`."""
    if "." in question:
        return examine_owner(path, content, question)
    return may_supply(path, content, question.removesuffix("()"), is_called=question.endswith("()"))


def _fates_of_names(inquiry: Inquiry, undeclared: dict[Cited, list[str]]) -> dict[Cited, Fate]:
    """Return the fate of each name that was declared here, given the files that still mention it."""
    old_code = OldCode(inquiry.history, inquiry.present)
    questions = {}
    for cited in undeclared:
        moment = inquiry.history.now if old_code.is_read_whole else inquiry.first_cited(cited)
        questions[cited] = Question(cited.citation.name, moment)
    declarations = old_code.declarations(set(questions.values()))

    fates = {}
    for cited, question in questions.items():
        name = cited.citation.name
        users = undeclared[cited]
        declaration = declarations.get(question)
        if not declaration:
            if users:
                inquiry.pass_over_if_incomplete(cited, is_source)
            else:
                inquiry.pass_over(cited, old_code.doubt_about(name))
            continue
        removal = old_code.removal(name, declaration)
        if not _is_meant(inquiry, cited, declaration, removal):
            continue
        fate = _fate(inquiry, name, removal)
        if not fate.successor and _lives_elsewhere(inquiry, cited, fate):
            continue
        if not users or are_leftovers(inquiry, cited, users, removal, is_renamed=bool(fate.successor)):
            fates[cited] = fate
    return fates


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
    cited_at = inquiry.first_cited(cited)
    if cited_at < removal.moment:
        return True
    if not is_distinctive(citation.name) or inquiry.may_be_absent(cited):
        return False
    # Long after a name has gone, a guide for users most likely means something else by it.
    days_gone = inquiry.history.days_between(removal.moment, cited_at)
    return days_gone < _DAYS_REMEMBERED or past.is_for_contributors(cited.document)


def _lives_elsewhere(inquiry: Inquiry, cited: Cited, fate: Fate) -> bool:
    """Return whether a name went to another repository, or with a package that the document has its readers install."""
    if _MOVED_OUT.search(fate.subject):
        return True
    installing = [line for line in inquiry.lines_of(cited.document) if _INSTALLS.search(line)]
    packages = {word for line in installing for word in re.findall(r"[\w-]+", line)}
    folder = parent(fate.file)
    while folder and not inquiry.present.has(folder):
        if basename(folder) in packages and "-" in basename(folder):
            return True
        folder = parent(folder)
    return False


def _fate(inquiry: Inquiry, name: str, removal: Change) -> Fate:
    """Return when a declared name went, and what took its place."""
    history = inquiry.history
    if not removal.old_blob:
        return Fate(file=removal.path)
    fate = history.fate(removal.path, removal.moment)
    successor, is_certain = new_name(name, history.read(removal.old_blob), inquiry.content_after(removal))
    return fate._replace(successor=successor, is_certain=is_certain)
