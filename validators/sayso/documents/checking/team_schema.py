"""Holding front matter to a JSON Schema. Imported late, since jsonschema is slow to load."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import NoSuchResource, Unresolvable
from referencing.jsonschema import DRAFT202012

from sayso.base import config
from sayso.base.errors import CannotTell, ParseError, SaysoError
from sayso.base.files import Unreadable
from sayso.markdown import inert_yaml
from sayso.markdown.page import Page
from sayso.project.project import Project

_BASE = "file:///"


class Fault(NamedTuple):
    subject: str
    line: int
    message: str


class TeamSchema:
    """A schema in the repository. Its references reach other files there, and never the network."""

    def __init__(self, project: Project, file: str) -> None:
        self._project, self._file = project, file
        self._uri = _BASE + quote(project.tree.to_top(project.tree.join("", file) or file))
        schema = self._load(self._uri)
        try:
            kind = validator_for(schema, Draft202012Validator) if isinstance(schema, dict) else Draft202012Validator
            kind.check_schema(schema)
        except SchemaError as error:
            raise config.invalid(f"`{file}` is no valid JSON Schema: {error.message}", "Correct it.") from error
        own_id = str(schema.get("$id", "")) if isinstance(schema, dict) else ""
        self._published_at = own_id.rpartition("/")[0] + "/" if "://" in own_id else _BASE
        registry: Registry[Any] = Registry(retrieve=cache(self._retrieve))  # type: ignore[call-arg]
        self._validator = kind({"$ref": self._uri}, registry=registry, format_checker=kind.FORMAT_CHECKER)

    def faults(self, page: Page) -> Iterator[Fault]:
        try:
            errors = list(self._validator.iter_errors(dict(page.meta)))
        except (Unresolvable, RecursionError) as error:
            message = f"The schema `{self._file}` has a `$ref` that cannot be followed: {str(error)[:200]}."
            raise CannotTell("schema-unresolved", message, "Keep what it refers to in the repository.") from error
        for fault in errors:
            steps = [str(step) for step in fault.absolute_path]
            paths = ("/".join(steps[:end]) for end in range(len(steps), 0, -1))
            line = next((page.meta_lines[path] for path in paths if path in page.meta_lines), 1)
            if fault.validator == "additionalProperties" and not steps:
                line = min((at for key, at in page.meta_lines.items() if repr(key) in fault.message), default=1)
            where = f"`{'.'.join(steps)}`" if steps else "The front matter"
            subject = f"{'.'.join(steps)}:{fault.message if fault.validator == 'required' else fault.validator}"
            yield Fault(subject, line, f"{where} does not match the schema: {fault.message[:300]}.")

    def _retrieve(self, uri: str) -> Resource[Any]:
        if not uri.startswith(_BASE) and uri.startswith(self._published_at):
            uri = f"{self._uri.rpartition('/')[0]}/{uri.removeprefix(self._published_at)}"
        if not uri.startswith(_BASE):
            raise NoSuchResource(uri)
        return Resource.from_contents(self._load(uri), DRAFT202012)

    def _load(self, uri: str) -> Any:
        path = self._project.tree.join("", "/" + unquote(uri.removeprefix(_BASE))) or ""
        try:
            text = self._project.read(path).text
            return inert_yaml.load(text).value if path.endswith((".yml", ".yaml")) else json.loads(text)
        except Unreadable as error:
            raise self._unusable(path, error.reason) from error
        except (ValueError, RecursionError, ParseError) as error:
            raise self._unusable(path, f"does not parse: {error.args[0]}") from error

    def _unusable(self, path: str, reason: str) -> SaysoError:
        return config.invalid(f"the schema `{path or self._file}` {reason}", "Correct it, or its entry in `[schemas]`.")
