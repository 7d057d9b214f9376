"""`sayso new`: make a document."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import creating
from sayso.documents.knowledge.vocabulary import DECLARABLE_ROLES


@editing_command
@click.argument("title")
@click.option(
    "--role",
    type=click.Choice(list(DECLARABLE_ROLES), case_sensitive=False),
    help="By default, draft; for a report, reference.",
)
@click.option(
    "--kind",
    type=click.Choice(["plan", "report", "spec"]),
    help="Start from that kind's structure; a spec, from the code too.",
)
@click.option(
    "--owner", default="", metavar="ID", help="Its owner, unless there is only one. For an owner, its parent."
)
@click.option(
    "--topic", "topics", multiple=True, metavar="TOPIC", help="By default, one made from the title. Repeatable."
)
@click.option("--applies-to", multiple=True, metavar="GLOB", help="The code that it governs. Repeatable.")
@click.option(
    "--contact", default="", metavar="TEXT", help="For an owner, where to reach them. By default, from CODEOWNERS."
)
@dry_run_option
def new(
    invocation: Invocation,
    title: str,
    role: str | None,
    kind: str | None,
    owner: str,
    topics: tuple[str, ...],
    applies_to: tuple[str, ...],
    contact: str,
    dry_run: bool,
    as_json: bool,
) -> Exit:
    """Make a document of a given role.

    A decision gets the next number of the governed series, if there is one.
    A TITLE that ends in `.md` is taken for the file's path.
    """
    project = invocation.project_to_edit(dry_run=dry_run)
    if not role:
        role = "reference" if kind == "report" else "draft"
    body = None
    if kind == "spec":
        from sayso.documents.editing import specs

        body = specs.draft_spec(project, applies_to)
    outcome = creating.create_document(
        project,
        title,
        DECLARABLE_ROLES[role],
        kind=kind or "",
        owner=owner,
        topics=topics,
        applies_to=applies_to,
        contact=contact,
        body=body,
        dry_run=dry_run,
    )
    return print_outcome(outcome, as_json)
