import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from sayso import __version__
from sayso.base import json_output as records
from sayso.base.errors import Exit
from sayso.cli.base import Command, Failure, Invocation, command, print_json


class Parameter(NamedTuple):
    name: str
    flags: list[str]  # none for an argument
    type: str
    choices: list[str]
    default: Any
    required: bool
    repeatable: bool
    help: str


class CommandEntry(NamedTuple):
    name: str
    usage: str
    help: str
    parameters: list[Parameter]
    exit_codes: dict[str, str]
    output_schema: dict[str, Any]


class Interface(NamedTuple):
    version: str
    options: list[Parameter]
    commands: list[CommandEntry]
    error_schema: dict[str, Any]


@command(Interface, {Exit.HOLDS: "always"})
def introspect(invocation: Invocation, as_json: bool) -> Exit:
    """Describe every command, flag, exit code and output schema, as JSON."""
    print_json(describe(click.get_current_context().find_root()))
    return Exit.HOLDS


def describe(root: click.Context) -> Interface:
    group = root.command
    assert isinstance(group, click.Group)
    entries = list(_entries(group, root, ""))
    return Interface(
        __version__, _parameters(group), entries, records.document_schema(Failure, "An error, with --json")
    )


def _entries(group: click.Group, root: click.Context, prefix: str) -> Iterator[CommandEntry]:
    for name in group.list_commands(root):
        found = group.get_command(root, name)
        if isinstance(found, click.Group):
            yield from _entries(found, root, f"{name} ")
        elif isinstance(found, Command):
            yield _entry(found, root, prefix + name)


def _entry(found: Command, root: click.Context, name: str) -> CommandEntry:
    return CommandEntry(
        name,
        " ".join(["sayso", name, *found.collect_usage_pieces(click.Context(found, root))]),
        inspect.cleandoc(found.help or ""),
        _parameters(found),
        {str(code.value): meaning for code, meaning in found.exits.items()},
        records.document_schema(found.output, f"sayso {name} --json"),
    )


def _parameters(found: click.Command) -> list[Parameter]:
    described = (parameter.to_info_dict() for parameter in found.params)
    return [
        Parameter(
            info["opts"][-1].lstrip("-"),
            info["opts"] if info["param_type_name"] == "option" else [],
            info["type"]["name"].lower(),
            list(info["type"].get("choices", ())),
            info["default"] if isinstance(info["default"], str | int | float) else None,
            info["required"],
            info["multiple"] or info["nargs"] == -1,
            info.get("help") or "",
        )
        for info in described
        if not info.get("hidden")
    ]
