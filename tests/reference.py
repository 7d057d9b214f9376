"""The pages and schemas that are generated from the source. `make reference` writes them."""

import json

import click

from sayso.cli.explain import listing
from sayso.cli.introspect import describe
from sayso.cli.main import SECTIONS, main
from sayso.rules.catalogue import all_rules
from tests.support.sandbox import REPOSITORY


def generated():
    interface = describe(click.Context(main))
    schemas = {entry.name.replace(" ", "-"): entry.output_schema for entry in interface.commands} | {
        "error": interface.error_schema
    }
    return {
        "kb/reference/commands.md": "\n\n".join(_commands(interface)) + "\n",
        "kb/reference/rules.md": "\n\n".join(_rules()) + "\n",
        **{
            f"schemas/output/{name}.schema.json": json.dumps(schema, indent=2) + "\n"
            for name, schema in schemas.items()
        },
    }


def _head(title):
    yield "---\nrole: reference\nowner: maintainers\n---"
    yield f"<!-- Generated from the source by `make reference`. -->\n\n# {title}"


def _options(parameters):
    rows = ["| Option | Meaning |", "|---|---|"]
    for option in parameters:
        if option.flags and option.name != "json":
            choices = f" One of {', '.join(f'`{choice}`' for choice in option.choices)}." if option.choices else ""
            rows.append(f"| `{', '.join(option.flags)}` | {option.help}{choices} |")
    return ["\n".join(rows)] if len(rows) > 2 else []


def _commands(interface):
    yield from _head("Commands")
    yield "Every command takes `--json` ([conventions](../command-line.md)). These options go before the command:"
    yield from _options(interface.options)
    for section, names in SECTIONS.items():
        yield f"## {section}"
        for entry in (entry for entry in interface.commands if entry.name.split()[0] in names):
            yield f"### sayso {entry.name}\n\n```text\n{entry.usage}\n```\n\n{entry.help}"
            yield from _options(entry.parameters)
            yield "Exit codes: " + "; ".join(f"**{code}** {why}" for code, why in entry.exit_codes.items()) + "."


def _rules():
    yield from _head("Rules")
    yield "`sayso explain RULE` prints an entry. [`[rules]`](../configuration.md#rules) changes a level."
    rows = (f"| [`{r.name}`](#{r.name.replace('/', '')}) | {r.severity} | {r.summary} |" for r in all_rules().values())
    yield "\n".join(["| Rule | Level | Finds |", "|---|---|---|", *rows])
    for rule in all_rules().values():
        yield from filter(None, (f"## {rule.name}", rule.summary, rule.explanation))
        for label, files in (("Example", rule.example), ("Repair", rule.repair)):
            yield f"{label}:\n\n````text\n{listing(files)}\n````"


if __name__ == "__main__":
    for name, content in generated().items():
        (REPOSITORY / name).parent.mkdir(exist_ok=True)
        (REPOSITORY / name).write_text(content, encoding="utf-8", newline="\n")
