"""`sayso sandbox`: run one command inside limits that it cannot lift."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from sayso import git
from sayso.agents.keys.key import Key
from sayso.agents.sandbox.access import Access, parse_hosts, parse_variables
from sayso.agents.sandbox.confinement import confined
from sayso.agents.sandbox.launching import Streams
from sayso.agents.sandbox.plan import Place
from sayso.agents.sandbox.scratch import temporary_scratch
from sayso.base import config
from sayso.base.errors import Exit, SaysoError, UsageError
from sayso.base.run_command import interrupted_by_termination
from sayso.base.wording import name_a_few
from sayso.cli.base import Invocation, command, print_error, terminal_safe
from sayso.git.worktree import tracked_at

_MOST_NAMED_HOSTS = 20
_KILLED = 128  # a shell adds the number of the signal to this


class CommandOutput(NamedTuple):
    """The output is the command's own. `--json` changes only how Sayso says that it was not started."""


def access_options(callback: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that grant a command in the sandbox more."""
    options = [
        click.option("--allow", "hosts", multiple=True, metavar="HOST[:PORT]", help="A host to reach. Repeatable."),
        click.option("--key", "keys", multiple=True, metavar="NAME", help="A key of `sayso key set`. Repeatable."),
        click.option("--env", "variables", multiple=True, metavar="NAME[=VALUE]", help="A variable. Repeatable."),
        click.option("--read", "readable", multiple=True, metavar="PATH", help="A hidden path to show. Repeatable."),
    ]
    for option in reversed(options):
        callback = option(callback)
    return callback


@command(
    CommandOutput,
    {
        Exit.HOLDS: "the command exited 0. Any other code of its own is passed on too",
        Exit.NOT_STARTED: "the command was not started",
    },
)
@access_options
@click.option("--purpose", metavar="TEXT", help="Why the keys are needed, for their log. By default, the command.")
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
def sandbox(
    invocation: Invocation,
    hosts: tuple[str, ...],
    keys: tuple[str, ...],
    variables: tuple[str, ...],
    readable: tuple[str, ...],
    purpose: str | None,
    words: tuple[str, ...],
    as_json: bool,
) -> int:
    """Run a command that can write only in the worktree, and sees neither your home nor the network."""
    try:
        root = invocation.root()
        top = git.find_top(root) or root
        access = Access(
            hosts=[*parse_hosts(hosts, "--allow"), *_hosts_in_settings(root, top)],
            variables=parse_variables(variables),
            readable=readable_paths(invocation, readable),
            keys=named_keys(keys),
            purpose=purpose or shlex.join(words),
        )
        with interrupted_by_termination(), temporary_scratch(access) as scratch:
            place = Place(top=top, root=root, folder=invocation.folder.resolve(), scratch=scratch)
            with confined(words, place, access, Streams(passes_signals=True)) as running:
                code = running.launcher.wait()
    except SaysoError as error:
        error.exit = Exit.NOT_STARTED
        print_error(error, as_json=as_json)
        return Exit.NOT_STARTED
    for remark in refusal_remarks(running.refused):
        _say(remark)
    for link in running.restored_links:
        _say(f"The protected link {link} was replaced. It is back, and what took its place is beside it.")
    return code if code >= 0 else _KILLED - code


sandbox.context_settings["allow_interspersed_args"] = False
del sandbox.exits[Exit.CANNOT_TELL]


def named_keys(names: Sequence[str]) -> list[Key]:
    """Return the keys with these names. The vault stays shut if there are none."""
    if not names:
        return []
    from sayso.cli.key import open_vault

    return open_vault().named(names)


def readable_paths(invocation: Invocation, given: Sequence[str]) -> list[Path]:
    paths = [invocation.path(path).resolve() for path in given]
    for path in paths:
        if not path.exists():
            raise UsageError("usage", f"--read names {path}, which does not exist.", "Check the path.")
    return paths


def refusal_remarks(refused: Sequence[str]) -> Iterator[str]:
    """Yield the sentence that names the refused hosts, if there are any."""
    if not refused:
        return
    remark = f"The sandbox refused {name_a_few(refused, _MOST_NAMED_HOSTS)}."
    if not all(host.endswith(")") for host in refused):  # those have a reason of their own
        remark += " --allow HOST lets one in."
    yield remark


def _say(remark: str) -> None:
    click.echo(f"sayso: {terminal_safe(remark)}", err=True)


def _hosts_in_settings(root: Path, top: Path) -> list[str]:
    hosts = config.load(root).sandbox.allow
    file = root / config.FILE_NAME
    if hosts and root != top and not tracked_at(root, file.name):
        message = f"{file} allows hosts and is not in git, so a command in a sandbox may have written it."
        raise UsageError("bad-config", message, "Read it. If it is yours, run `git add` on it.")
    return parse_hosts(hosts, f"`sandbox.allow` in {config.FILE_NAME}")
