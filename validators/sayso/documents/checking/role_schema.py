"""Holding governed documents to the published schema. Imported late, since jsonschema is slow to load."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from jsonschema import Draft202012Validator

from sayso.base.files import bundled
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import KEYS, OWNER_KEYS, Role, items_of, text_of

_CONSTRAINED = ("role", "review_by")

Fault = tuple[Document, str, str]  # with the key, and the keyword of the schema that it fails


def faults(documents: Iterable[Document]) -> Iterator[Fault]:
    schema = json.loads((bundled("schemas") / "front-matter.schema.json").read_bytes())
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    known: dict[str, list[tuple[str, str]]] = {}
    for document in documents:
        if document.declared is Role.UNKNOWN:
            continue
        meant = ((key, _as_meant(key, document.values[key])) for key in (*KEYS, *OWNER_KEYS) if key in document.values)
        values = {key: value for key, value in meant if value is not None}
        # Validating is slow, and most documents differ only in names, which the schema leaves free.
        shape = repr([(key, value if key in _CONSTRAINED else _types(value)) for key, value in values.items()])
        if shape not in known:
            known[shape] = list(_failures(validator, values))
        yield from ((document, *failure) for failure in known[shape])


def _failures(validator: Draft202012Validator, values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for error in validator.iter_errors(values):
        if error.validator == "required":
            yield from ((key, "required") for key in error.validator_value if key not in values)
        else:
            yield str(error.absolute_path[0]), str(error.validator)


def _types(value: object) -> object:
    return sorted({type(item).__name__ for item in value}) if isinstance(value, list) else type(value)


def _as_meant(key: str, value: object) -> object:
    """An empty value is no value, a list of one name is that name, and a role has no case."""
    is_plain = isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
    if value is None or value is False or (is_plain and not items_of(value)):
        return None
    if key in ("role", "owner", "parent") and (text := text_of(value)):
        return text.lower()
    return value
