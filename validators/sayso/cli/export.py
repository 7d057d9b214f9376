"""`sayso export`: write the site's Markdown for any generator."""

import click

from sayso.base.errors import Exit
from sayso.base.wording import counted
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.outcomes import dry_run_option
from sayso.cli.phrases import tense
from sayso.publish.site.export import Export, export_site


@command(Export, {Exit.HOLDS: "written", Exit.FAILS: "refused or failed, and no file was changed"})
@click.argument("folder", metavar="DIR")
@click.option("--repo-url", metavar="URL", help="Where links to code lead, if not to `repo_url` or the origin remote.")
@dry_run_option
def export(invocation: Invocation, folder: str, repo_url: str | None, dry_run: bool, as_json: bool) -> Exit:
    """Write the site's decorated Markdown into DIR, for any generator.

    It replaces and removes only what an earlier export wrote.
    """
    result = export_site(invocation.project_to_edit(dry_run=dry_run), folder, repo_url=repo_url, dry_run=dry_run)
    if as_json:
        print_json(result)
        return Exit.HOLDS
    verb = tense("Wrote", "Would write", dry_run=dry_run)
    click.echo(f"{verb} {counted(len(result.files), 'file')} to {folder}.")
    if result.errors:
        click.echo(f"The sources have {counted(result.errors, 'error')}: `sayso check` shows them.")
    return Exit.HOLDS
