"""`sayso route`: give the current sections that a task needs."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json, terminal_safe
from sayso.documents.routing import markdown, router


@command(router.Route, {Exit.HOLDS: "answered, however weakly", Exit.CANNOT_TELL: "there are no documents"})
@click.argument("task")
@click.option("--path", "paths", multiple=True, metavar="FILE", help="A file that the task touches. Repeatable.")
@click.option(
    "--budget",
    type=click.IntRange(0),
    default=router.DEFAULT_BUDGET,
    metavar="N",
    help=f"Tokens to spend; {router.DEFAULT_BUDGET} by default.",
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=router.DEFAULT_LIMIT,
    metavar="N",
    help=f"Documents to list; {router.DEFAULT_LIMIT} by default.",
)
@click.option("--history", is_flag=True, help="Also show superseded documents, after their successors.")
def route(
    invocation: Invocation, task: str, paths: tuple[str, ...], budget: int, limit: int, history: bool, as_json: bool
) -> Exit:
    """Give the current, relevant sections for a task.

    A match on a superseded document counts for its successor, and what governs a --path comes first.
    """
    answer = router.route(invocation.project(), task, paths=paths, budget=budget, limit=limit, history=history)
    if as_json:
        print_json(answer)
    else:
        click.echo(terminal_safe(markdown.render(answer)))
    return Exit.HOLDS
