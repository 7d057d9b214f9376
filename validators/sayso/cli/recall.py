"""`sayso recall`: check that known tasks still find their documents."""

from collections.abc import Iterator

import click

from sayso.base.errors import Exit
from sayso.base.wording import counted
from sayso.cli.base import Invocation, command, print_json, print_lines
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
        for trial in missed:
            print_lines(_miss_lines(trial))
        passed = len(result.trials) - len(missed)
        click.echo(f"{passed} of {counted(len(result.trials), 'task')} found their documents.")
    return Exit.FAILS if missed else Exit.HOLDS


def _miss_lines(trial: recalling.Trial) -> Iterator[str]:
    yield f'"{trial.task}"'
    yield f"  not in the first {trial.within}: {', '.join(trial.missing)}"
    yield f"  found: {', '.join(trial.found) or 'nothing'}"
    yield "  fix: Put the task's words into its title, topics or opening, or correct the list."
    yield ""
