"""`sayso init`: start a knowledge base."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import creating


@editing_command
@click.option("--owner", default="maintainers", metavar="NAME", help="The first owner, instead of `maintainers`.")
@click.option("--site", is_flag=True, help="Also write a mkdocs.yml that publishes the governed folders.")
@dry_run_option
def init(invocation: Invocation, owner: str, site: bool, dry_run: bool, as_json: bool) -> Exit:
    """Start a knowledge base, with sayso.toml, an owner and a first decision.

    It overwrites nothing.
    """
    outcome = creating.init(invocation.project_to_edit(dry_run=dry_run), owner=owner, site=site, dry_run=dry_run)
    return print_outcome(outcome, as_json)
