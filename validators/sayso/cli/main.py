"""The top of the command line: the list of commands, and the one place where errors are caught."""

import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

import click

from sayso import __version__
from sayso.base.errors import CannotTell, Exit, SaysoError, UsageError
from sayso.cli.base import INTERRUPTED, Invocation, print_error

# Every command, under the heading that `--help` and the reference give it. Each is the module of that name.
SECTIONS = {
    "Every day": ("route", "check", "owner", "verify"),
    "For those who keep the documents": (
        "init",
        "new",
        "adopt",
        "supersede",
        "mv",
        "recover",
        "pin",
        "consistency",
        "recall",
        "graph",
        "explain",
    ),
    "For those who change code": ("prove", "baseline", "evidence", "consolidate", "hold"),
    "For those who approve changes": ("protect", "risk", "review", "approve", "gate", "provenance"),
    "For those who publish": ("export", "preflight", "readback"),
    "For those who set up coding agents": ("install", "uninstall", "doctor", "guard", "cache"),
    "For those whose agents work unwatched, or together": ("run", "sandbox", "key", "team"),
    "For programs": ("introspect", "mcp", "hook"),
}

# These decide on a change, sign, or record what the gate trusts. The change's code and its author can write the cache.
_WITHOUT_CACHE = ("gate", "approve", "provenance", "consistency", "verify", "evidence")


class Sayso(click.Group):
    """The top command. It imports a subcommand only when that one is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"sayso.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name = args[0]
        if not ctx.resilient_parsing and not name.startswith("-") and name not in self.list_commands(ctx):
            from sayso.base.wording import did_you_mean

            fix = did_you_mean(name, self.list_commands(ctx), "`sayso --help` lists the commands.")
            raise UsageError("usage", f"There is no command `{name}`.", fix)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            rows = []
            for name in names:
                command = self.get_command(ctx, name)
                assert command
                rows.append((f"{name:12}", command.get_short_help_str(90)))
            with formatter.section(title):
                formatter.write_dl(rows)

    def main(self, args: Sequence[str] | None = None, *rest: Any, **extra: Any) -> NoReturn:
        """Run a command, and turn any error into a message and an exit code."""
        args = list(sys.argv[1:] if args is None else args)
        options = args[: args.index("--")] if "--" in args else args
        try:
            extra |= {"standalone_mode": False, "windows_expand_args": False}
            code = super().main(args, *rest, **extra)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            code = Exit.USAGE
        except click.Abort:
            code = INTERRUPTED
        except Exception as error:
            if "--debug" in options:
                raise
            explained = _explained(error)
            print_error(explained, as_json=_asks_for_json(options))
            code = explained.exit
        sys.exit(int(code or 0))


def _asks_for_json(options: list[str]) -> bool:
    """Read the words themselves, since the error may be that click could not parse them."""
    if "--json" in options or "--format=json" in options:
        return True
    return ("--format", "json") in pairwise(options)


def _explained(error: Exception) -> SaysoError:
    """Return any error as one with a code, a cause and a next step."""
    if isinstance(error, SaysoError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "sayso"
        return UsageError("usage", error.format_message(), f"See `{command} --help`.")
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
    if context.invoked_subcommand in _WITHOUT_CACHE:
        from sayso.base import cache

        context.with_resource(cache.switched_off())
