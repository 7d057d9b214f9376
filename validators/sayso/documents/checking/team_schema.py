"""Validating front matter against a team's own JSON Schema.

Import this module late, since jsonschema is slow to load.
"""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import NoSuchResource, Unresolvable
from referencing.jsonschema import DRAFT202012

from sayso.base import config
from sayso.base.errors import CannotTell, ParseError, SaysoError
from sayso.base.files import Unreadable
from sayso.base.time_limit import OutOfTime, processor_time_limit
from sayso.markdown import inert_yaml
from sayso.markdown.page import Page
from sayso.project.project import Project

# The URI that stands for the top of the repository while references are resolved.
_REPOSITORY_URI = "file:///"

# The messages of jsonschema quote whole values and schemas, so they are cut to these lengths.
_MAX_MISMATCH_LENGTH = 300
_MAX_REFERENCE_ERROR_LENGTH = 200

# Of processor time, for one document. A `pattern` such as `^(a+)+$` could otherwise take years.
_MAX_SECONDS = 1


class SchemaMismatch(NamedTuple):
    """One way in which a page's front matter fails a team's schema."""

    subject: str
    line: int
    message: str


class TeamSchema:
    """A schema in the repository. Its references reach other files there, and never the network."""

    def __init__(self, project: Project, file: str) -> None:
        self._project = project
        self._file = file
        path = project.tree.join("", file) or file
        self._uri = _REPOSITORY_URI + quote(project.tree.to_top(path))

        schema = self._load(self._uri)
        validator_class = _validator_class(schema)
        try:
            validator_class.check_schema(schema)
        except SchemaError as error:
            raise config.config_error(f"`{file}` is no valid JSON Schema: {error.message}", "Correct it.") from error

        self._published_folder = _published_folder(schema)
        registry: Registry[Any] = Registry(retrieve=cache(self._retrieve))  # type: ignore[call-arg]
        self._validator = validator_class(
            {"$ref": self._uri}, registry=registry, format_checker=validator_class.FORMAT_CHECKER
        )

    def mismatches(self, path: str, page: Page) -> Iterator[SchemaMismatch]:
        """Yield the ways in which the page's front matter fails this schema."""
        try:
            with processor_time_limit(_MAX_SECONDS):
                errors = list(self._validator.iter_errors(dict(page.meta)))
        except OutOfTime as error:
            message = f"Matching {path} with the schema `{self._file}` is over the limit of {_MAX_SECONDS} second."
            fix = "Look for a `pattern` that can match one text in many ways, such as `(a+)+`, and simplify it."
            raise CannotTell("schema-too-slow", message, fix) from error
        except (Unresolvable, RecursionError) as error:
            reason = str(error)[:_MAX_REFERENCE_ERROR_LENGTH]
            message = f"The schema `{self._file}` has a `$ref` that cannot be followed: {reason}."
            raise CannotTell("schema-unresolved", message, "Keep what it refers to in the repository.") from error
        for validation_error in errors:
            yield _mismatch(page, validation_error)

    def _retrieve(self, uri: str) -> Resource[Any]:
        """Return the schema that a `$ref` names, if it is in the repository."""
        if not uri.startswith(_REPOSITORY_URI) and uri.startswith(self._published_folder):
            # What is published beside the schema lies beside it in the repository too.
            uri = _folder_of(self._uri) + uri.removeprefix(self._published_folder)
        if not uri.startswith(_REPOSITORY_URI):
            raise NoSuchResource(uri)
        return Resource.from_contents(self._load(uri), DRAFT202012)

    def _load(self, uri: str) -> Any:
        path_from_top = "/" + unquote(uri.removeprefix(_REPOSITORY_URI))
        path = self._project.tree.join("", path_from_top) or ""
        try:
            text = self._project.read(path).text
            if path.endswith((".yml", ".yaml")):
                return inert_yaml.load(text).value
            return json.loads(text)
        except Unreadable as error:
            raise self._unusable(path, error.reason) from error
        except (ValueError, RecursionError, ParseError) as error:
            raise self._unusable(path, f"does not parse: {error.args[0]}") from error

    def _unusable(self, path: str, reason: str) -> SaysoError:
        return config.config_error(
            f"the schema `{path or self._file}` {reason}", "Correct it, or its entry in `[schemas]`."
        )


def _validator_class(schema: Any) -> type[Validator]:
    if isinstance(schema, dict):
        return validator_for(schema, Draft202012Validator)
    return Draft202012Validator


def _published_folder(schema: Any) -> str:
    """Return the URI of the folder that the schema's `$id` places it in, or else that of the repository."""
    if isinstance(schema, dict):
        schema_id = str(schema.get("$id", ""))
        if "://" in schema_id:
            return _folder_of(schema_id)
    return _REPOSITORY_URI


def _folder_of(uri: str) -> str:
    folder, _, _ = uri.rpartition("/")
    return f"{folder}/"


def _mismatch(page: Page, error: ValidationError) -> SchemaMismatch:
    keys = [str(key) for key in error.absolute_path]
    dotted_path = ".".join(keys)
    place = f"`{dotted_path}`" if keys else "The front matter"
    # Several keys may be missing in one place, and only the message tells them apart.
    fault = error.message if error.validator == "required" else error.validator
    return SchemaMismatch(
        subject=f"{dotted_path}:{fault}",
        line=_line_of_error(page, error, keys),
        message=f"{place} does not match the schema: {error.message[:_MAX_MISMATCH_LENGTH]}.",
    )


def _line_of_error(page: Page, error: ValidationError, keys: list[str]) -> int:
    """Return the line of the value at `keys`, or else of the nearest value that holds it."""
    if error.validator == "additionalProperties" and not keys:
        # Only the message says which keys are unexpected.
        lines = [line for key, line in page.meta_lines.items() if repr(key) in error.message]
        return min(lines, default=1)
    for depth in range(len(keys), 0, -1):
        path = "/".join(keys[:depth])
        if path in page.meta_lines:
            return page.meta_lines[path]
    return 1
