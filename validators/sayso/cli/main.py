"""The top of the command line: the list of commands, and the one place where errors are caught."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from sayso import __version__
from sayso.base.errors import CannotTell, Exit, SaysoError, UsageError
from sayso.cli.base import Invocation, fail

SECTIONS = {
    "Ask": ("route", "owner", "graph"),
    "Validate": ("check", "consistency", "recall", "explain"),
    "Keep the knowledge base": ("init", "new", "adopt", "supersede", "mv"),
    "Show that it is done": ("verify", "prove", "evidence"),
    "Keep the contract": ("baseline", "pin"),
    "Decide on a change": ("risk", "review", "approve", "gate"),
    "Bring work home": ("consolidate", "hold", "readback"),
    "Publish": ("export", "preflight"),
    "Work with agents": ("install", "uninstall", "doctor", "guard"),
    "For programs": ("introspect", "mcp", "hook"),
}


class Sayso(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"sayso.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-") and args[0] not in self.list_commands(ctx):
            from sayso.base.wording import did_you_mean

            fix = did_you_mean(args[0], self.list_commands(ctx), "`sayso --help` lists the commands.")
            raise UsageError("usage", f"There is no command `{args[0]}`.", fix)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:12}", command.get_short_help_str(90)) for command in commands])

    def main(self, args: Sequence[str] | None = None, *rest: Any, **extra: Any) -> NoReturn:
        """The one place where errors are caught, and turned into a message and an exit code."""
        args = list(sys.argv[1:] if args is None else args)
        options = args[: args.index("--")] if "--" in args else args
        try:
            extra |= {"standalone_mode": False, "windows_expand_args": False}
            code = super().main(args, *rest, **extra)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            code = Exit.USAGE
        except click.Abort:
            code = 130  # interrupted, as a shell reports it
        except Exception as error:
            if "--debug" in options:
                raise
            code = fail(_explained(error), as_json=bool({"--json", "--format=json"} & {*options, _format(options)}))
        sys.exit(int(code or 0))


def _format(options: list[str]) -> str:
    return "=".join(options[options.index("--format") :][:2]) if "--format" in options else ""


def _explained(error: Exception) -> SaysoError:
    if isinstance(error, SaysoError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        return UsageError(
            "usage", error.format_message(), f"See `{context.command_path if context else 'sayso'} --help`."
        )
    message = f"Sayso itself failed: {type(error).__name__}: {error}"
    return CannotTell("internal", message, "Run it again with --debug, and report what that prints.")


@click.group("sayso", cls=Sayso, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("-C", "folder", type=Path, default=".", metavar="DIR", help="Run as if started in DIR.")
@click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback when something fails.")
@click.version_option(__version__, message="sayso %(version)s")
@click.pass_context
def main(context: click.Context, folder: Path) -> None:
    """Which document has the say-so? Roles, routing and validators for repositories shared with coding agents."""
    context.obj = Invocation(folder)


def run() -> None:
    """Start as a program of its own, which allows what a library may not do."""
    from sayso.base import processes

    processes.may_spawn = True
    gc.disable()  # the run is short and makes few cycles, and collecting would cost a third of it
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        main(prog_name="sayso")
    except SystemExit as end:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(end.code if isinstance(end.code, int) else 1)  # freeing every page one by one helps nobody
