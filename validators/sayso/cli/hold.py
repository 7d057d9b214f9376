import click

from sayso.base.errors import Exit
from sayso.cli.base import Duration, Invocation, command, harmless, print_json
from sayso.workspaces import holds


@command(holds.Holds, {Exit.HOLDS: "done", Exit.FAILS: "there is no such hold to release"})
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
        found = [entry for entry in holds.read(repository) if entry.stands]
    elif release:
        found = [holds.release(repository, holds.workspace(repository, workspace), name or repository.email)]
    else:
        found = [
            holds.place(repository, holds.workspace(repository, workspace), name or repository.email, purpose, span)
        ]
    if as_json:
        print_json(holds.Holds(found))
    else:
        click.echo(harmless("\n".join(map(_line, found)) or "No hold stands."))
    return Exit.HOLDS


def _line(entry: holds.Hold) -> str:
    if entry.released_at:
        return f"{entry.name} released {entry.branch or entry.worktree}."
    return f"{entry.name} holds {entry.branch or entry.worktree} until {entry.expires}" + f": {entry.purpose}" * bool(
        entry.purpose
    )
