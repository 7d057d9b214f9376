"""Rewording a record's status, in each place where the record states it."""

import re
from collections.abc import Iterator

from sayso.base.config import StatusWords
from sayso.base.findings import Edit
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.conventions import find_status
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.statements import Stage, Statement, Status
from sayso.documents.knowledge.vocabulary import normal_key, text_of
from sayso.project.project import Project

_ONE_WORD_STATUS = re.compile(
    r"""
    (?:[^\x00-\x7f\w]+\s*)?         # a tick or another symbol
    (?P<emphasis>[*_]*)
    (?i:in[ ]|under[ ])?[^\W\d_]+   # "Accepted", "In review"
    (?P=emphasis)
    (?=\s*(?:$|[.|<;]))             # and then its sentence or table cell ends
    """,
    re.VERBOSE,
)
_ACCEPTED = re.compile(r"(?<![^\W_])(?:accepted|approved)(?![^\W_])", re.IGNORECASE)
_MAY_NAME_A_RECORD = re.compile(r"\[|\.md|(?<![\d-])\d+\b(?!-)|[A-Za-z]-\d")  # a link, a file or a number, but no date


def mark_superseded(project: Project, transaction: Transaction, document: Document, link: str) -> None:
    """Make a record's statuses say that it is superseded. `link` leads to its successor."""
    own_words = project.config.decisions.statuses
    word = next(iter(own_words.superseded), "superseded")
    in_body = _statuses_in_body(project, document)
    deciding = find_status(_body_statements(project, document), own_words)

    def reworded(status: Status) -> str:
        # Without the link, another record that the status names would be taken for the successor.
        if status == deciding or _MAY_NAME_A_RECORD.search(status.text):
            return _reworded(status.text, word, detail=f" by {link}")
        return _reworded(status.text, word)

    outdated = [
        status
        for status in in_body
        if status.stage is not Stage.ENDED and (status == deciding or _is_only_accepted(status))
    ]
    transaction.edit([_edit(transaction, document.path, status, reworded(status)) for status in outdated])
    for key, status in _statuses_in_keys(document, own_words):
        if status.stage is not Stage.ENDED:
            transaction.set_keys(document.path, {key: reworded(status)})
    _clear_draft_flag(transaction, document)


def mark_accepted(project: Project, transaction: Transaction, document: Document) -> None:
    """Make a record's statuses say that it is accepted."""
    own_words = project.config.decisions.statuses
    word = next(iter(own_words.accepted), "accepted")
    deciding = find_status(_body_statements(project, document), own_words)
    if deciding and deciding.stage not in (None, Stage.CURRENT):
        transaction.edit([_edit(transaction, document.path, deciding, _reworded(deciding.text, word))])
    for key, status in _statuses_in_keys(document, own_words):
        if status.stage is not Stage.CURRENT:
            transaction.set_keys(document.path, {key: _reworded(status.text, word)})
    _clear_draft_flag(transaction, document)


def stated_statuses(project: Project, document: Document) -> list[Status]:
    """Return every known status that a record states, whichever of them decides."""
    in_keys = _statuses_in_keys(document, project.config.decisions.statuses)
    return [*(status for _, status in in_keys), *_statuses_in_body(project, document)]


def _clear_draft_flag(transaction: Transaction, document: Document) -> None:
    if document.values.get("draft") is True:
        transaction.set_keys(document.path, {"draft": False})


def _body_statements(project: Project, document: Document) -> list[Statement]:
    fields = project.pages[document.path].fields
    return [Statement(key=normal_key(field.key), text=field.text, line=field.line) for field in fields]


def _statuses_in_body(project: Project, document: Document) -> Iterator[Status]:
    """Yield each statement under the front matter that is a known status, were it the only one."""
    for statement in _body_statements(project, document):
        status = find_status([statement], project.config.decisions.statuses)
        if status and status.stage:
            yield status


def _statuses_in_keys(document: Document, own_words: StatusWords) -> Iterator[tuple[str, Status]]:
    """Yield each key of the front matter that holds a known status, with that status."""
    for key, value in document.values.items():
        status = find_status([Statement(key=key, text=text_of(value), line=document.line(key))], own_words)
        if status and status.stage:
            yield key, status


def _is_only_accepted(status: Status) -> bool:
    """Return whether a status is one word such as "Accepted", and not a dated entry in a log."""
    return status.stage is Stage.CURRENT and bool(_ONE_WORD_STATUS.match(status.text))


def _edit(transaction: Transaction, path: str, status: Status, new_text: str) -> Edit:
    line = transaction.read(path).lines()[status.line - 1]
    # A status may run on into the next lines, which stay as they are.
    old = status.text
    while old not in line:
        old = old[:-1]
    run_on_length = len(status.text) - len(old)
    new = new_text[: len(new_text) - run_on_length]
    return Edit(path=path, line=status.line, column=line.rfind(old) + 1, old=old, new=new)


def _reworded(status: str, word: str, detail: str = "") -> str:
    """Return a status that says `word`. Only a status of one word is replaced: more, such as a date, is kept."""
    word = _in_case_of(status, word)
    match = _ONE_WORD_STATUS.match(status)
    if not match:
        # Whoever searches the records for "Accepted" must not find this one.
        earlier = _ACCEPTED.sub("decided", status, count=1)
        return f"{word}{detail}; before that: {earlier}"
    emphasis = match["emphasis"]
    rest = status[match.end() :]
    return f"{emphasis}{word}{emphasis}{detail}{rest}"


def _in_case_of(text: str, word: str) -> str:
    """Return a word in capitals or with a capital, if the first word of `text` is written so."""
    match = re.search(r"[^\W\d_]+", text)
    if not match:
        return word
    first_word = match[0]
    if first_word.isupper():
        return word.upper()
    if first_word[0].isupper():
        return word.capitalize()
    return word
