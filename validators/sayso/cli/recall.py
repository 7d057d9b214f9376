import click

from sayso.base.errors import Exit
from sayso.base.wording import counted
from sayso.cli.base import Invocation, command, harmless, print_json
from sayso.documents.routing import recall as recalling


@command(recalling.Recall, {Exit.HOLDS: "every task finds its documents", Exit.FAILS: "one does not"})
@click.argument("file", required=False)
def recall(invocation: Invocation, file: str | None, as_json: bool) -> Exit:
    """Check that routing still finds the documents that you expect.

    FILE lists the tasks. By default it is routes.toml in the first governed folder.
    """
    result = recalling.recall(invocation.project(), file)
    missed = [trial for trial in result.trials if trial.missing]
    if as_json:
        print_json(result)
    else:
        for task, within, missing, found in missed:
            click.echo(harmless(f'"{task}"\n  not in the first {within}: {", ".join(missing)}'))
            click.echo(harmless(f"  found: {', '.join(found) or 'nothing'}"))
            click.echo("  fix: Put the task's words into its title, topics or opening, or correct the list.\n")
        click.echo(
            f"{len(result.trials) - len(missed)} of {counted(len(result.trials), 'task')} found their documents."
        )
    return Exit.FAILS if missed else Exit.HOLDS
