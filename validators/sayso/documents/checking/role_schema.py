"""Validating governed documents against Sayso's published schema for front matter.

Import this module late, since jsonschema is slow to load.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator

from sayso.documents.checking.sections import load_bundled_schema
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import DOCUMENT_KEYS, OWNER_KEYS, Role, items_of, text_of

_SCHEMA_KEYS = (*DOCUMENT_KEYS, *OWNER_KEYS)
# The schema restricts the values of these keys. Of the others, it restricts only the types.
_CONSTRAINED_KEYS = ("role", "review_by")
_SINGLE_NAME_KEYS = ("role", "owner", "parent")


class RoleSchemaFault(NamedTuple):
    """One way in which a document fails the schema."""

    document: Document
    key: str  # of the front matter
    keyword: str  # of the schema, such as "required" or "enum"


def find_role_schema_faults(documents: Iterable[Document]) -> Iterator[RoleSchemaFault]:
    """Yield the faults of each document whose front matter could be read."""
    schema = load_bundled_schema("front-matter")
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    # Validating is slow, and most documents differ only in names, which the schema leaves free.
    failures_by_shape: dict[str, list[tuple[str, str]]] = {}
    for document in documents:
        if document.declared_role is Role.UNKNOWN:
            continue
        values = _normalised_values(document)
        shape = _shape(values)
        if shape not in failures_by_shape:
            failures_by_shape[shape] = list(_failures(validator, values))
        for key, keyword in failures_by_shape[shape]:
            yield RoleSchemaFault(document=document, key=key, keyword=keyword)


def _failures(validator: Draft202012Validator, values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each key that is at fault, with the keyword of the schema that it fails."""
    for error in validator.iter_errors(values):
        if error.validator == "required":
            yield from ((key, "required") for key in error.validator_value if key not in values)
        else:
            yield str(error.absolute_path[0]), str(error.validator)


def _normalised_values(document: Document) -> dict[str, Any]:
    """Return the values of Sayso's keys as their author meant them.

    An empty value is no value, a list of one name is that name, and a role has no case.
    """
    values = {}
    for key in _SCHEMA_KEYS:
        value = document.values.get(key)
        if value is None or _is_empty(value):
            continue
        if key in _SINGLE_NAME_KEYS:
            value = text_of(value).lower() or value
        values[key] = value
    return values


def _is_empty(value: object) -> bool:
    if value is False:
        return True
    is_list_of_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return (isinstance(value, str) or is_list_of_texts) and not items_of(value)


def _shape(values: dict[str, Any]) -> str:
    """Return a text that is the same for two documents only if the schema cannot tell them apart."""
    parts: list[tuple[str, object]] = []
    for key, value in values.items():
        if key in _CONSTRAINED_KEYS:
            parts.append((key, value))
        elif isinstance(value, list):
            parts.append((key, sorted({type(item).__name__ for item in value})))
        else:
            parts.append((key, type(value)))
    return repr(parts)
