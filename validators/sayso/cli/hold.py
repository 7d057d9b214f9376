"""`sayso hold`: keep a workspace from being removed."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Duration, Invocation, command, print_json, print_lines
from sayso.workspaces import holds


@command(holds.HoldsReport, {Exit.HOLDS: "done", Exit.FAILS: "there is no such hold to release"})
@click.argument("workspace", required=False, metavar="[BRANCH_OR_WORKTREE]")
@click.option("--name", help="Who holds it. By default, your git address.")
@click.option("--purpose", default="", metavar="TEXT", help="What for.")
@click.option("--for", "span", type=Duration(), default="1d", help="When it expires. By default after 1d.")
@click.option("--release", is_flag=True, help="End the hold, and leave the workspace to whoever cleans up.")
@click.option("--list", "listing", is_flag=True, help="Show the holds that stand.")
def hold(
    invocation: Invocation,
    workspace: str | None,
    name: str | None,
    purpose: str,
    span: float,
    release: bool,
    listing: bool,
    as_json: bool,
) -> Exit:
    """Keep a workspace from being removed; by default, the current one."""
    repository = invocation.repository()
    if listing:
        shown = [entry for entry in holds.read(repository) if entry.is_active]
    else:
        chosen = holds.find_target(repository, workspace)
        holder = name or repository.email
        if release:
            shown = [holds.release(repository, chosen, holder)]
        else:
            shown = [holds.place(repository, chosen, holder, purpose, span)]

    if as_json:
        print_json(holds.HoldsReport(shown))
    elif shown:
        print_lines(_describe(entry) for entry in shown)
    else:
        click.echo("No hold stands.")
    return Exit.HOLDS


def _describe(entry: holds.Hold) -> str:
    workspace = entry.branch or entry.worktree
    if entry.released_at:
        return f"{entry.name} released {workspace}."
    line = f"{entry.name} holds {workspace} until {entry.expires}"
    if entry.purpose:
        line += f": {entry.purpose}"
    return line
