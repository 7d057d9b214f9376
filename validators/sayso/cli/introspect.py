"""`sayso introspect`: describe the command line itself, for programs."""

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from sayso import __version__
from sayso.base import json_output
from sayso.base.errors import Exit
from sayso.cli.base import Command, ErrorOutput, Invocation, command, print_json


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
    """Return the description of the whole command line, whose top command is that of `root`."""
    group = root.command
    assert isinstance(group, click.Group)
    return Interface(
        version=__version__,
        options=_parameters(group),
        commands=list(_entries(group, root, prefix="")),
        error_schema=json_output.document_schema(ErrorOutput, "An error, with --json"),
    )


def _entries(group: click.Group, root: click.Context, prefix: str) -> Iterator[CommandEntry]:
    for name in group.list_commands(root):
        member = group.get_command(root, name)
        if isinstance(member, click.Group):
            yield from _entries(member, root, prefix=f"{name} ")
        elif isinstance(member, Command):
            yield _entry(member, root, prefix + name)


def _entry(described: Command, root: click.Context, name: str) -> CommandEntry:
    usage_pieces = described.collect_usage_pieces(click.Context(described, root))
    return CommandEntry(
        name=name,
        usage=" ".join(["sayso", name, *usage_pieces]),
        help=inspect.cleandoc(described.help or ""),
        parameters=_parameters(described),
        exit_codes={str(code.value): meaning for code, meaning in described.exits.items()},
        output_schema=json_output.document_schema(described.output, f"sayso {name} --json"),
    )


def _parameters(described: click.Command) -> list[Parameter]:
    infos = [parameter.to_info_dict() for parameter in described.params]
    return [_parameter(info) for info in infos if not info.get("hidden")]


def _parameter(info: dict[str, Any]) -> Parameter:
    is_option = info["param_type_name"] == "option"
    has_plain_default = isinstance(info["default"], str | int | float)
    return Parameter(
        name=info["opts"][-1].lstrip("-"),
        flags=info["opts"] if is_option else [],
        type=info["type"]["name"].lower(),
        choices=list(info["type"].get("choices", ())),
        default=info["default"] if has_plain_default else None,
        required=info["required"],
        repeatable=info["multiple"] or info["nargs"] == -1,
        help=info.get("help") or "",
    )
