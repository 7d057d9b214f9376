"""Typed records as JSON, and the JSON Schema of that JSON. Both come from the types, so they cannot disagree."""

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, EnumType
from functools import cache
from itertools import repeat
from json.encoder import encode_basestring_ascii
from operator import is_
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

SCHEMA_VERSION = 1

_BATCH_SIZE = 100  # about what a pipe holds, so that its reader works while the next batch is made
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_CONTAINERS = (list, tuple)
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def to_json(value: Any) -> Any:
    """Return a value as plain data, in which every record has become a dict."""
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if not isinstance(value, _CONTAINERS):
        return value
    if not getattr(value, "_fields", None):
        return [to_json(item) for item in value]
    fields = dict(zip(_keys_of(value.__class__), value, strict=False))
    for name in _nested_fields(value.__class__):
        if fields[name]:
            fields[name] = to_json(fields[name])
    return fields


@cache
def _keys_of(record: Any) -> list[str]:
    """Return the key for each field of a record. A plain field such as `from_` stands for a word of Python's."""
    return [name.removesuffix("_") for name in record._fields]


@cache
def _nested_fields(record: type) -> list[str]:
    """Return the names of the fields that may hold other records. The rest need no converting."""
    return [name for name, kind in record.__annotations__.items() if not _is_plain(kind)]


def _is_plain(kind: object) -> bool:
    return kind in (*_SCALARS, str | None) or isinstance(kind, EnumType)


def document(record: tuple[Any, ...]) -> dict[str, Any]:
    """Return the object that `--json` prints for a record."""
    return {"schema_version": SCHEMA_VERSION, **to_json(record)}


def document_text(record: tuple[Any, ...]) -> Iterator[str]:
    """Yield the pieces of `document(record)` as one line of JSON."""
    yield f'{{"schema_version":{SCHEMA_VERSION}'
    for name, value in zip(record._fields, record, strict=True):  # type: ignore[attr-defined]
        yield f',"{name}":'
        if isinstance(value, list) and value:
            yield from _list_text(value)
        else:
            yield _text_of(value)
    yield "}\n"


def _list_text(items: list[Any]) -> Iterator[str]:
    """Yield a list that is not empty in batches, which spares holding a long one in memory twice."""
    opening = "["
    for start in range(0, len(items), _BATCH_SIZE):
        yield opening
        yield ",".join(_texts_of(items[start : start + _BATCH_SIZE]))
        opening = ","
    yield "]"


def _texts_of(values: Sequence[Any]) -> Iterable[str]:
    """Return the JSON of each value. Many records are encoded field by field, which needs no dict for each."""
    first = values[0]
    is_one_object = all(map(is_, values, repeat(first)))
    if is_one_object:
        return repeat(_text_of(first), len(values))
    kinds = set(map(type, values))
    if all(issubclass(kind, str) for kind in kinds):
        return map(encode_basestring_ascii, values)
    if kinds == {int}:
        return map(str, values)
    if len(kinds) == 1:
        return _texts_of_one_type(values)

    texts_by_kind = {kind: iter(_texts_of([value for value in values if type(value) is kind])) for kind in kinds}
    return [next(texts_by_kind[type(value)]) for value in values]


def _texts_of_one_type(values: Sequence[Any]) -> Iterable[str]:
    """Records often share one object, such as a cause, which is then encoded once."""
    distinct = dict(zip(map(id, values), values, strict=True))
    if getattr(values[0], "_fields", None):
        texts = _texts_of_records(_keys_of(values[0].__class__), distinct.values())
    else:
        texts = map(_text_of, distinct.values())
    text_by_id = dict(zip(distinct, texts, strict=True))
    return map(text_by_id.__getitem__, map(id, values))


def _texts_of_records(field_names: Sequence[str], records: Iterable[tuple[Any, ...]]) -> Iterable[str]:
    columns: list[Iterable[str]] = []
    opening = "{"
    for name, values in zip(field_names, zip(*records, strict=True), strict=True):
        columns.append(repeat(f'{opening}"{name}":'))
        columns.append(_texts_of(values))
        opening = ","
    return map("".join, zip(*columns, repeat("}"), strict=False))


def _text_of(value: Any) -> str:
    return _ENCODER.encode(to_json(value))


def document_schema(record: type, title: str) -> dict[str, Any]:
    """Return the JSON Schema of `document`. It allows further keys, since later releases may add some."""
    schema = schema_of(record)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        **schema,
        "required": ["schema_version", *schema["required"]],
        "properties": {"schema_version": {"const": SCHEMA_VERSION}, **schema["properties"]},
    }


def schema_of(kind: Any) -> dict[str, Any]:
    """Return the JSON Schema of what `to_json` makes of a value of this type."""
    origin = get_origin(kind)
    arguments = get_args(kind)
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
        _, value_type = arguments
        return {"type": "object", "additionalProperties": schema_of(value_type)}
    if issubclass(kind, Enum):
        return {"enum": [member.value for member in kind]}
    fields = {name.removesuffix("_"): schema_of(hint) for name, hint in get_type_hints(kind).items()}
    return {"type": "object", "required": list(fields), "properties": fields}
