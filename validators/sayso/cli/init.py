"""`sayso init`: start a knowledge base."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import creating


@editing_command
@click.option("--owner", default="maintainers", metavar="NAME", help="The first owner, instead of `maintainers`.")
@click.option("--contact", default="", metavar="TEXT", help="Where to reach that owner. By default, from CODEOWNERS.")
@click.option("--site", is_flag=True, help="Also write a mkdocs.yml that publishes the governed folders.")
@dry_run_option
def init(invocation: Invocation, owner: str, contact: str, site: bool, dry_run: bool, as_json: bool) -> Exit:
    """Start a knowledge base, with sayso.toml, an owner and a first decision.

    It overwrites nothing.
    """
    project = invocation.project_to_edit(dry_run=dry_run)
    outcome = creating.init(project, owner=owner, contact=contact, site=site, dry_run=dry_run)
    return print_outcome(outcome, as_json)
