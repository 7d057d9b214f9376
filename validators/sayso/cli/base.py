"""What all commands share: `--json`, declared exit codes and output, and how an error is shown."""

import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from sayso.base import durations
from sayso.base import json_output as records
from sayso.base.errors import Exit, SaysoError

if TYPE_CHECKING:
    from sayso.git.repository import Repository
    from sayso.project.project import Project

_USUAL_EXITS = {Exit.USAGE: "wrong usage or configuration", Exit.CANNOT_TELL: "cannot tell"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Problem(NamedTuple):
    code: str
    message: str
    fix: str


class Failure(NamedTuple):
    error: Problem


class Invocation(NamedTuple):
    folder: Path

    def project(self, dialect: str | None = None) -> "Project":
        from sayso.project.project import Project

        progress = None
        if sys.stderr.isatty():
            from sayso.cli.progress import ProgressBar

            progress = ProgressBar()
        return Project(self.folder, dialect=dialect, progress=progress)

    def path(self, given: str) -> Path:
        return self.folder / os.path.expanduser(given)

    def repository(self) -> "Repository":
        from sayso.git.repository import Repository

        return Repository(self.folder)


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return durations.seconds(str(value))
        except ValueError:
            self.fail(f"{value!r} is no duration. {durations.HINT}", param, ctx)


class Command(click.Command):
    """Its callback gets the `Invocation` and `as_json`, and returns the exit code."""

    def __init__(self, *args: Any, output: type, exits: Mapping[Exit, str], greedy: str = "", **extra: Any) -> None:
        super().__init__(*args, **extra)
        self._greedy = greedy
        self.output, self.exits = output, dict(sorted({**_USUAL_EXITS, **exits}.items()))
        self.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--debug"], is_flag=True, expose_value=False, hidden=True),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The greedy option takes every word up to the next option, which click cannot do by itself."""
        spelt, option = list[str](), ""
        for word in args[: (end := args.index("--") if "--" in args and self._greedy else 0)]:
            if word.startswith("-"):
                option = word
            elif option == self._greedy != spelt[-1]:
                spelt.append(option)
            spelt.append(word)
        return super().parse_args(ctx, [*spelt, *args[end:]])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Exit codes"):
            formatter.write_dl([(str(code.value), meaning) for code, meaning in self.exits.items()])


class Family(click.Group):
    """Commands under one name."""

    def __init__(self, name: str, *, help: str, default: str | None = None) -> None:
        super().__init__(name, help=help)
        self.default = default

    def member(self, name: str) -> Callable[[Command], Command]:
        def add(found: Command) -> Command:
            found.name = name
            self.add_command(found)
            return found

        return add

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self.default and (not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)):
            args = [self.default, *args]
        return super().parse_args(ctx, args)


def command(output: type, exits: Mapping[Exit, str], *, greedy: str = "") -> Callable[[Callable[..., Exit]], Command]:
    """Make a command whose `--json` prints an `output` record."""
    settings: dict[str, Any] = {"output": output, "exits": exits, "greedy": greedy}
    return lambda callback: click.command(cls=Command, **settings)(click.pass_obj(callback))


def passing_through(stream: TextIO) -> Callable[[bytes], None]:
    """Shows another program's output as it comes."""

    def show(chunk: bytes) -> None:
        stream.flush()
        stream.buffer.write(chunk)
        stream.buffer.flush()

    return show


def print_json(record: tuple[Any, ...]) -> None:
    if sys.stdout.isatty():
        print(json.dumps(records.document(record), indent=2))
    else:
        sys.stdout.writelines(records.document_text(record))


def harmless(text: str) -> str:
    """Text from a repository, with nothing left in it that a terminal would obey."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def fail(error: SaysoError, *, as_json: bool) -> Exit:
    if as_json:
        print_json(Failure(Problem(error.code, error.message, error.fix)))
    else:
        label = click.style("cannot tell:" if error.exit is Exit.CANNOT_TELL else "error:", fg="red", bold=True)
        click.echo(f"{label} {harmless(error.message)}\n{harmless(error.fix)}", err=True)
    return error.exit
