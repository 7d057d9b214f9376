"""`sayso explain`: describe a rule."""

from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple

import click

from sayso.base.errors import Exit
from sayso.base.findings import Severity
from sayso.cli.base import Invocation, command, print_json
from sayso.rules import catalogue


class RuleEntry(NamedTuple):
    name: str
    severity: Severity
    summary: str
    explanation: str
    example: dict[str, str]
    repair: dict[str, str]


class Explanation(NamedTuple):
    rules: list[RuleEntry]


@command(Explanation, {Exit.HOLDS: "the rule is known"})
@click.argument("rule", required=False)
def explain(invocation: Invocation, rule: str | None, as_json: bool) -> Exit:
    """Say what a rule finds, with an example and its repair.

    Without RULE, list them all.
    """
    chosen = [catalogue.rule_named(rule)] if rule else catalogue.all_rules().values()
    entries = [_entry(chosen_rule) for chosen_rule in chosen]
    if as_json:
        print_json(Explanation(entries))
    elif rule:
        click.echo("\n\n".join(_paragraphs(entries[0])))
    else:
        for entry in entries:
            click.echo(f"{entry.name:32}{entry.severity:9}{entry.summary}")
    return Exit.HOLDS


def _entry(rule: catalogue.Rule) -> RuleEntry:
    return RuleEntry(
        name=rule.name,
        severity=rule.severity,
        summary=rule.summary,
        explanation=rule.explanation,
        example=dict(rule.example),
        repair=dict(rule.repair),
    )


def listing(files: catalogue.ExampleFiles) -> str:
    """Return the files of an example under headers, as `head` shows several."""
    parts = []
    for path, content in files.items():
        if path == "$":
            parts.append(f"$ {content}")
        elif content.startswith("-> "):
            parts.append(f"==> {path} is a symlink to {content.removeprefix('-> ')} <==")
        elif content:
            parts.append(f"==> {path} <==\n{content.rstrip()}")
        else:
            parts.append(f"==> {path} is removed <==")
    return "\n\n".join(parts)


def _paragraphs(entry: RuleEntry) -> Iterator[str]:
    yield f"{click.style(entry.name, bold=True)} ({entry.severity})\n{entry.summary}"
    if entry.explanation:
        yield entry.explanation
    for title, files in (("Example", entry.example), ("Repair", entry.repair)):
        yield f"{click.style(title, bold=True)}\n\n{indent(listing(files), '    ')}"
