"""What a release promises to programs, one fact on each line. The baseline lists it: python -m tests.contract."""

import json
from pathlib import Path

import anyio
import click

from sayso.cli.introspect import describe
from sayso.cli.main import main
from sayso.mcp import server
from sayso.rules.catalogue import all_rules


def facts():
    """All of `sayso introspect` but its wording, which may change."""
    interface = describe(click.Context(main))
    yield from _parameters("sayso", interface.options)
    yield from _keys("error", interface.error_schema)
    for entry in interface.commands:
        yield from _parameters(entry.name, entry.parameters)
        yield from (f"{entry.name} exits {code}" for code in entry.exit_codes)
        yield from _keys(f"{entry.name} prints ", entry.output_schema)
    for tool in anyio.run(server(Path()).list_tools):
        yield from (f"tool {tool.name} takes {name}" for name in tool.input_schema["properties"])
        yield f"tool {tool.name} requires {tool.input_schema.get('required', [])}"
    yield from (f"rule {name}" for name in all_rules())


def _parameters(command, parameters):
    for found in parameters:
        for name in found.flags or [found.name.upper()]:
            yield f"{command} takes {name}: {found.type}" + "..." * found.repeatable
            yield from [f"{command} {name} is {json.dumps(found.default)} by default"] * bool(found.default)
            yield from (f"{command} {name} may be {choice}" for choice in found.choices)
    yield f"{command} requires [{' '.join(found.name for found in parameters if found.required)}]"


def _keys(path, schema):
    for name, inner in schema.get("properties", {}).items():
        yield from _keys(f"{path}.{name}", inner)
    for inner in schema.get("anyOf", ()):
        yield from _keys(path, inner)
    for inner in filter(None, (schema.get("items"), schema.get("additionalProperties"))):
        yield from _keys(f"{path}[]", inner)
    yield from (f"{path}: {value}" for value in schema.get("enum", ()))
    yield from [f"{path}: {schema.get('type')}"] * (schema.get("type") not in (None, "object", "array"))


if __name__ == "__main__":
    print("\n".join(facts()))
