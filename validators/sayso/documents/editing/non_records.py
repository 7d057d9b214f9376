"""Telling which documents of a series are not the decisions that they seem, such as its template and attachments."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from sayso.base.paths import stem
from sayso.documents.knowledge.conventions import stage_of
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import is_index, is_template, number_of, series_and_name
from sayso.documents.knowledge.statements import Stage
from sayso.project.project import Project

_GUIDE_NAMES = ("agents", "claude", "contributing", "changelog", "license", "code_of_conduct")
_MOST_OWN_LINES_IN_A_COPY = 2  # such as a date and an author


def find_templates(documents: Sequence[Document]) -> list[Document]:
    """Return the blank forms among the documents of a series. A decision about templates is none."""
    numbered = [document for document in documents if re.search(r"\d", _name_of(document))]
    is_numbered = 2 * len(numbered) > len(documents)
    return [document for document in documents if _is_blank_form(document, is_series_numbered=is_numbered)]


def is_named_like_a_template(path: str) -> bool:
    """Return whether a file's name is one that a blank form may have. That of a numbered record is not."""
    _, name = series_and_name(path)
    return is_template(path) or ("template" in re.split(r"[\W_]+", name) and not re.search(r"[1-9]", name))


def is_unfilled_copy(project: Project, document: Document, template: Document) -> bool:
    """Return whether a document still has the title of a template, and hardly a line of its own."""
    if document.title != template.title:
        return False
    lines = set(project.text_or_nothing(document.path).splitlines())
    template_lines = set(project.text_or_nothing(template.path).splitlines())
    return len(lines - template_lines) <= _MOST_OWN_LINES_IN_A_COPY


def is_guide(document: Document) -> bool:
    """Return whether a document is about its series, as an index is."""
    if _states_a_stage(document):
        return False
    return is_index(document.path) or stem(document.path).lower() in _GUIDE_NAMES


def is_attachment(document: Document, documents: Mapping[str, Document]) -> bool:
    """Return whether a document without a number or a status lies in the folder of a numbered record."""
    if _states_a_stage(document) or number_of(document.path):
        return False
    for folder in PurePosixPath(document.path).parents:
        records = (f"{folder}.md", f"{folder}/README.md", f"{folder}/index.md")
        if any(path in documents and number_of(path) for path in records):
            return True
    return False


def words_against_acceptance(document: Document) -> str | None:
    """Return a key such as `phase: discontinued` in a record that counts as accepted only by being merged."""
    if _states_a_stage(document):
        return None
    for key, value in document.values.items():
        is_one_word = isinstance(value, str) and value.isalpha()
        if is_one_word and key != "title" and stage_of(value) not in (None, Stage.CURRENT):
            return f"{key}: {value}"
    return None


def _is_blank_form(document: Document, *, is_series_numbered: bool) -> bool:
    if document.is_skill or not is_named_like_a_template(document.path):
        return False
    if is_template(document.path):
        return True
    name = _name_of(document)
    words = re.split(r"[\W_]+", name)
    if "0" in name:
        return True
    if is_series_numbered:
        return not _states_a_stage(document) or document.stage is Stage.NOT_YET
    return words[-1] == "template" and not _states_a_stage(document)


def _states_a_stage(document: Document) -> bool:
    """Return whether a document has a known status of its own, and not merely by being merged."""
    return bool(document.status and document.status.stage and document.status.line)


def _name_of(document: Document) -> str:
    _, name = series_and_name(document.path)
    return name
