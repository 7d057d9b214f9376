"""What all commands share: `--json`, declared exit codes and output, and how an error is shown."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from sayso.base import durations, json_output
from sayso.base.errors import Exit, SaysoError, UsageError

if TYPE_CHECKING:
    from sayso.git.repository import Repository
    from sayso.project.project import Project

INTERRUPTED = 130  # the exit code by which a shell reports Ctrl-C

_USUAL_EXITS = {Exit.USAGE: "wrong usage or configuration", Exit.CANNOT_TELL: "cannot tell"}
_CONTROL_CHARACTERS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"  # compiled on first use


class ErrorDetails(NamedTuple):
    code: str
    message: str
    fix: str


class ErrorOutput(NamedTuple):
    """What `--json` prints when a command fails."""

    error: ErrorDetails


class Invocation(NamedTuple):
    """The folder that a command runs in, from which it opens the project or the repository."""

    folder: Path

    def project(self, dialect: str | None = None) -> "Project":
        from sayso.project.project import Project

        progress = None
        if sys.stderr.isatty():
            from sayso.cli.progress import ProgressBar

            progress = ProgressBar()
        return Project(self.folder, dialect=dialect, progress=progress)

    def project_to_edit(self, *, dry_run: bool, dialect: str | None = None, is_slow: bool = False) -> "Project":
        """Return the project, once no other Sayso is changing it and no change is left unfinished.

        Other writers are kept out until the command ends, unless it `is_slow`: it then takes the lock again to write.
        """
        from sayso.cli import locking

        if dry_run:
            locking.warn_of_unfinished_changes(self.root())
        elif is_slow:
            with locking.locked(self.root()):
                pass
        else:
            self.lock_files()
        return self.project(dialect)

    def lock_files(self) -> None:
        """Keep other writers out until the command ends."""
        from sayso.cli import locking

        click.get_current_context().with_resource(locking.locked(self.root()))

    def root(self) -> Path:
        """Return the project's root without opening it, since its settings may be in the middle of a change."""
        from sayso import git
        from sayso.base.config import find_root

        folder = self.folder.resolve()
        if not folder.is_dir():
            raise UsageError("no-such-folder", f"{self.folder} is not a folder.", "Name a folder of the project.")
        return find_root(folder, git.find_top(folder))

    def path(self, given: str) -> Path:
        """Return where a path that the user typed leads."""
        return self.folder / os.path.expanduser(given)

    def repository(self) -> "Repository":
        from sayso.git.repository import Repository

        return Repository(self.folder)


class Duration(click.ParamType[float]):
    """An option such as `90m`, as a number of seconds."""

    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return durations.parse_seconds(str(value))
        except ValueError:
            self.fail(f"{value!r} is no duration. {durations.HINT}", param, ctx)


class Command(click.Command):
    """A command that declares its JSON output and its exit codes.

    Its callback gets the `Invocation` and `as_json`, and returns the exit code.
    """

    def __init__(
        self, *args: Any, output: type, exits: Mapping[Exit, str], greedy_option: str = "", **extra: Any
    ) -> None:
        super().__init__(*args, **extra)
        self.output = output
        self.exits = dict(sorted({**_USUAL_EXITS, **exits}.items()))
        self._greedy_option = greedy_option
        self.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--debug"], is_flag=True, expose_value=False, hidden=True),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self._greedy_option and "--" in args:
            end = args.index("--")
            args = _repeat_option(self._greedy_option, args[:end]) + args[end:]
        return super().parse_args(ctx, args)

    def take_extra_words(self) -> None:
        """Leave unknown words to `refuse_extra_words`. Click's own error would repeat them, secret or not."""
        self.context_settings.update(allow_extra_args=True, ignore_unknown_options=True)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Exit codes"):
            formatter.write_dl([(str(code.value), meaning) for code, meaning in self.exits.items()])


def _repeat_option(option: str, words: list[str]) -> list[str]:
    """Turn `--fix a b` into `--fix a --fix b`, since click cannot give one option several values."""
    repeated: list[str] = []
    latest_option = ""
    for word in words:
        if word.startswith("-"):
            latest_option = word
        elif latest_option == option and repeated[-1] != option:
            repeated.append(option)
        repeated.append(word)
    return repeated


class CommandGroup(click.Group):
    """Several commands under one name, such as `sayso evidence`. The `default` one runs if none is named."""

    def __init__(self, name: str, *, help: str, default: str | None = None) -> None:
        super().__init__(name, help=help)
        self.default = default

    def subcommand(self, name: str) -> Callable[[Command], Command]:
        """Return a decorator that adds a command to the group under `name`."""

        def add(member: Command) -> Command:
            member.name = name
            self.add_command(member)
            return member

        return add

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_none = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        if self.default and names_none:
            args = [self.default, *args]
        return super().parse_args(ctx, args)


def command(
    output: type, exits: Mapping[Exit, str], *, greedy_option: str = ""
) -> Callable[[Callable[..., int]], Command]:
    """Return a decorator that makes a command whose `--json` prints an `output` record.

    A `greedy_option` takes every word up to the next option.
    """
    settings: dict[str, Any] = {"output": output, "exits": exits, "greedy_option": greedy_option}

    def decorate(callback: Callable[..., int]) -> Command:
        return click.command(cls=Command, **settings)(click.pass_obj(callback))

    return decorate


def output_relay(*, to_stderr: bool) -> Callable[[bytes], None]:
    """Return a function that shows another program's output as it comes."""
    stream = sys.stderr if to_stderr else sys.stdout

    def show(chunk: bytes) -> None:
        stream.flush()
        stream.buffer.write(chunk)
        stream.buffer.flush()

    return show


def print_lines(lines: Iterable[str]) -> None:
    """Print unstyled lines that may quote the repository."""
    click.echo(terminal_safe("\n".join(lines)))


def print_json(record: tuple[Any, ...]) -> None:
    """Print a record as one JSON object, indented if a person is looking."""
    if sys.stdout.isatty():
        print(json.dumps(json_output.document(record), indent=2))
    else:
        sys.stdout.writelines(json_output.document_text(record))


def terminal_safe(text: str) -> str:
    """Return text from a repository with nothing left in it that a terminal would obey."""
    return re.sub(_CONTROL_CHARACTERS, "\N{REPLACEMENT CHARACTER}", text)


def print_error(error: SaysoError, *, as_json: bool) -> None:
    if as_json:
        details = ErrorDetails(code=error.code, message=error.message, fix=error.fix)
        print_json(ErrorOutput(details))
        return
    label = "cannot tell:" if error.exit is Exit.CANNOT_TELL else "error:"
    click.echo(f"{click.style(label, fg='red', bold=True)} {terminal_safe(error.message)}", err=True)
    click.echo(terminal_safe(error.fix), err=True)
