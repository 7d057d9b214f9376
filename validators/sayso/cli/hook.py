import json
import sys

import click

from sayso.agents.hooks import dispatch as hooks
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command
from sayso.cli.mcp import Nothing


@command(Nothing, {Exit.HOLDS: "always: an agent takes any other code for a refusal"})
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="AGENT")
def hook(invocation: Invocation, words: tuple[str, ...], as_json: bool) -> Exit:
    """Answer one event of a coding agent, from standard input, in that agent's protocol.

    AGENT is claude, codex, cursor, copilot, gemini or opencode.
    """
    answer, complaint = hooks.answer(next(iter(words), ""), sys.stdin.buffer.read(), invocation.folder)
    if complaint:
        click.echo(complaint, err=True)
    if answer is not None:
        click.echo(json.dumps(answer))
    return Exit.HOLDS


hook.context_settings["ignore_unknown_options"] = True  # a usage error exits 2, which would block the agent
hook.exits = {Exit.HOLDS: hook.exits[Exit.HOLDS]}
