"""What the editing commands share."""

import re
from collections.abc import Iterator

import click

from sayso.base.errors import Exit
from sayso.base.paths import is_within
from sayso.base.wording import name_a_few
from sayso.cli.base import command, print_json, print_lines
from sayso.cli.phrases import more_in_json, tense
from sayso.documents.editing.outcome import EditOutcome

editing_command = command(EditOutcome, {Exit.HOLDS: "done", Exit.FAILS: "refused or failed, and no file was changed"})
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")

_MOST_LISTED = 20
_INSTALLED_SKILL_FILE = re.compile(r"^(\.\w+/skills/)[^/]+/.*")


def print_outcome(outcome: EditOutcome, as_json: bool) -> Exit:
    """Print what an editing command did, and what it leaves to the user."""
    if as_json:
        print_json(outcome)
        return Exit.HOLDS
    lines = list(_change_lines(outcome)) or ["Nothing needed to change."]
    if outcome.without_contact:
        advice = "Add `contact` to the front matter, such as an email address or a channel."
        lines += ["", f"No contact is known for {name_a_few(outcome.without_contact)}. {advice}"]
    if outcome.undecided:
        lines += ["", "Left for you:"]
        lines += [f"  {path}: {message}" for path, message in outcome.undecided]
    print_lines(lines)
    return Exit.HOLDS


def _change_lines(outcome: EditOutcome) -> Iterator[str]:
    paths_by_verb = {
        "move": [f"{old} -> {new}" for old, new in outcome.moved],
        "create": outcome.created,
        "change": [_path_after_moves(path, outcome) for path in outcome.changed],
        "remove": outcome.removed,
    }
    for verb, paths in paths_by_verb.items():
        action = tense(f"{verb.capitalize()}d", f"Would {verb}", dry_run=outcome.dry_run)
        # The many files of installed skills share one line.
        entries = list(dict.fromkeys(_INSTALLED_SKILL_FILE.sub(r"skills in \1", path) for path in paths))
        for entry in entries[:_MOST_LISTED]:
            yield f"{action} {entry}"
        if len(entries) > _MOST_LISTED:
            yield more_in_json(len(entries) - _MOST_LISTED)


def _path_after_moves(path: str, outcome: EditOutcome) -> str:
    for old, new in outcome.moved:
        if is_within(path, old):
            return new + path.removeprefix(old)
    return path
