"""What the editing commands share."""

import re

import click

from sayso.base.errors import Exit
from sayso.base.paths import is_within
from sayso.cli.base import command, harmless, print_json
from sayso.documents.editing.outcome import Outcome

editing_command = command(Outcome, {Exit.HOLDS: "done", Exit.FAILS: "refused or failed, and no file was changed"})
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")

_MOST_LISTED = 20


def show(outcome: Outcome, as_json: bool) -> Exit:
    if as_json:
        print_json(outcome)
        return Exit.HOLDS
    moves = [f"{old} -> {new}" for old, new in outcome.moved]
    lines = []
    for verb, listed in (
        ("move", moves),
        ("create", outcome.created),
        ("change", [_now(path, outcome) for path in outcome.changed]),
        ("remove", outcome.removed),
    ):
        paths = list(dict.fromkeys(re.sub(r"^(\.\w+/skills/)[^/]+/.*", r"skills in \1", path) for path in listed))
        done = f"Would {verb}" if outcome.dry_run else f"{verb.capitalize()}d"
        lines += [f"{done} {path}" for path in paths[:_MOST_LISTED]]
        lines += [f"... and {len(paths) - _MOST_LISTED:,} more, which --json lists"] * (len(paths) > _MOST_LISTED)
    lines = lines or ["Nothing needed to change."]
    if outcome.undecided:
        lines += ["", "Left for you:", *(f"  {path}: {message}" for path, message in outcome.undecided)]
    click.echo(harmless("\n".join(lines)))
    return Exit.HOLDS


def _now(path: str, outcome: Outcome) -> str:
    return next((new + path[len(old) :] for old, new in outcome.moved if is_within(path, old)), path)
