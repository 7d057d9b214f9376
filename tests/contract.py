"""What a release promises to programs, one fact on each line. The baseline lists it: python -m tests.contract."""

import inspect
import json
from pathlib import Path

import anyio
import click

import sayso
from sayso.cli.introspect import describe
from sayso.cli.main import main
from sayso.mcp.serving import offer_team_tools, server
from sayso.mcp.tools import Tools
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
    mcp_server = server(Path(Path.cwd().anchor))  # outside any team
    offer_team_tools(mcp_server, Tools(Path()))
    for tool in anyio.run(mcp_server.list_tools):
        yield from (f"tool {tool.name} takes {name}" for name in tool.input_schema["properties"])
        yield f"tool {tool.name} requires {tool.input_schema.get('required', [])}"
    yield from (f"rule {name}" for name in all_rules())
    yield from _python_api()


def _python_api():
    """What kb/python-api.md promises, which is less than Python lets a program reach."""
    yield from (f"sayso exports {name}" for name in sayso.__all__)
    for function in (sayso.Project, sayso.check, sayso.route, sayso.owner, sayso.Report.holds):
        yield from _signature(function)
    for record in (sayso.Report, sayso.Finding):
        names = {*dir(record)} - {*dir(tuple)}
        yield from (f"{record.__name__} has {name}" for name in sorted(names) if not name.startswith("_"))
    project = sayso.Project(".")
    yield from (
        f"Project has the path {name}" for name in ("root", "folder") if isinstance(getattr(project, name), Path)
    )
    yield from (f"SaysoError has {name}" for name in vars(sayso.SaysoError("code", "message", "fix")))


def _signature(function):
    name = function.__qualname__
    parameters = inspect.signature(function).parameters.values()
    for position, parameter in enumerate(parameters):
        yield f"{name} takes {parameter.name}"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} at {position}"
        if parameter.default is not parameter.empty:
            yield f"{name} {parameter.name} is {parameter.default!r} by default"
    yield f"{name} requires {[found.name for found in parameters if found.default is found.empty]}"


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
