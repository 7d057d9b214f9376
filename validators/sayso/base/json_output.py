"""Typed records as JSON, and the JSON Schema of that JSON. Both come from the types, so they cannot disagree."""

import json
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

SCHEMA_VERSION = 1

_BATCH = 100
_CONTAINERS = (list, tuple)
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def to_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if not isinstance(value, _CONTAINERS):
        return value
    if not (names := getattr(value, "_fields", None)):
        return [to_json(item) for item in value]
    fields = dict(zip(names, value, strict=False))
    for name in _nested_fields(value.__class__):
        if fields[name]:
            fields[name] = to_json(fields[name])
    return fields


@cache
def _nested_fields(record: type) -> list[str]:
    return [name for name, kind in record.__annotations__.items() if kind not in (*_SCALARS, str | None)]


def document(record: tuple[Any, ...]) -> dict[str, Any]:
    """What `--json` prints."""
    return {"schema_version": SCHEMA_VERSION, **to_json(record)}


def document_text(record: tuple[Any, ...]) -> Iterator[str]:
    """`document` as one line of JSON. Long lists go in batches, which spares holding them twice over."""
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    yield f'{{"schema_version":{SCHEMA_VERSION}'
    for name, value in zip(record._fields, record, strict=True):  # type: ignore[attr-defined]
        yield f',"{name}":'
        if isinstance(value, list) and value:
            for at in range(0, len(value), _BATCH):
                yield ("," if at else "[") + encode(to_json(value[at : at + _BATCH]))[1:-1]
            yield "]"
        else:
            yield encode(to_json(value))
    yield "}\n"


def document_schema(record: type, title: str) -> dict[str, Any]:
    """The schema of `document`. It allows further keys, since later releases may add some."""
    schema = schema_of(record)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        **schema,
        "required": ["schema_version", *schema["required"]],
        "properties": {"schema_version": {"const": SCHEMA_VERSION}, **schema["properties"]},
    }


def schema_of(kind: Any) -> dict[str, Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return {}
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(argument) for argument in arguments]}
    if origin in (list, Sequence):
        return {"type": "array", "items": schema_of(arguments[0])}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema_of(arguments[1])}
    if issubclass(kind, Enum):
        return {"enum": [member.value for member in kind]}
    fields = {name: schema_of(hint) for name, hint in get_type_hints(kind).items()}
    return {"type": "object", "required": list(fields), "properties": fields}
