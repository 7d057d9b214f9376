"""Rules for plans. A plan says where it is going, what must stay true, and how each step is known to be done."""

import re
from collections.abc import Iterator
from itertools import islice

from sayso.base.findings import Finding
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.sections import SectionedDocument
from sayso.documents.knowledge.cycles import find_cycles
from sayso.markdown.outline import TableRow
from sayso.rules.catalogue import ExampleFiles, rule
from sayso.rules.examples import document_text

# These are compiled on first use, since most projects have no plan.
_LEADING_WORD_STEP = r"^steps? "
_STEP_SEPARATOR = r"[,;]| and "
_STEP_RANGE = r"(?P<first>\d{1,3}) ?(?:[-–]|to) ?(?P<last>\d{1,3})"

_NO_STEP = ("", "none", "n/a")
_MAX_STEPS_SHOWN = 30

_FIRST_STEP = "| 1 | Add an index | | local | The tests pass | |"


def _example_plan(*steps: str) -> ExampleFiles:
    head = "## Goal\nQuicker search.\n## Out of scope\nRanking.\n## Invariants\nThe same hits.\n## Steps\n"
    table = ["| Step | Does | After | Tier | Accepted when | Way back |", "|-|-|-|-|-|-|", *steps]
    return {"kb/plan.md": document_text("draft", "kind: plan", body=head + "\n".join(table))}


@rule(
    "plan/incomplete",
    example=_example_plan("| 1 | Deploy | | productive | It answers | |"),
    repair=_example_plan("| 1 | Deploy | | productive | It answers | Deploy the last tag |"),
)
def incomplete(context: CheckContext) -> Iterator[Finding]:
    """A plan lacks its goal, what is out of scope, its invariants, its steps, or a part of a step.

    A step whose tier is productive or destructive needs a way back.
    The exact requirements are in `schemas/plan.schema.json`.
    """
    for plan in context.documents_of_kind("plan"):
        content = plan.statements_by_section("goal", "out of scope", "invariants")
        content["steps"] = [_step_content(row) for row in plan.section("steps").rows]
        yield from plan.schema_findings("plan", content)


def _step_content(row: TableRow) -> dict[str, str]:
    return {
        "step": row.text("step"),
        "does": row.text("does"),
        "accepted when": row.text("accepted when"),
        "way back": row.text("way back"),
        "tier": row.text("tier").lower(),
    }


@rule(
    "plan/bad-order",
    example=_example_plan(
        "| 1 | Add an index | 2 | local | The tests pass | |", "| 2 | Use it | 1 | local | The tests pass | |"
    ),
    repair=_example_plan(_FIRST_STEP, "| 2 | Use it | 1 | local | The tests pass | |"),
)
def bad_order(context: CheckContext) -> Iterator[Finding]:
    """Two steps have the same name, a step waits for one that does not exist, or steps wait for each other."""
    for plan in context.documents_of_kind("plan"):
        steps: dict[str, TableRow] = {}
        for row in plan.section("steps").rows:
            name = _step_name(row.text("step"))
            if name in steps:
                yield plan.finding(
                    line=row.line,
                    message=f"Another step is called `{name}`.",
                    fix="Rename one.",
                    subject=name,
                )
            elif name:
                steps[name] = row
        yield from _impossible_waits(plan, steps)


def _impossible_waits(plan: SectionedDocument, steps: dict[str, TableRow]) -> Iterator[Finding]:
    edges = []
    for name, row in steps.items():
        for awaited in _awaited_steps(row):
            edges.append((name, awaited))
            if awaited not in steps:
                yield plan.finding(
                    line=row.line,
                    message=f"Step `{name}` waits for `{awaited}`, which is no step.",
                    fix=f"Name steps, with commas between them: {', '.join(islice(steps, _MAX_STEPS_SHOWN))}.",
                    subject=awaited,
                )
    for cycle in find_cycles(edges):
        first = cycle[0]
        yield plan.finding(
            line=steps[first].line,
            message=f"These steps wait for each other: {' -> '.join(cycle)} -> {first}.",
            fix="Split a step, or drop a dependency.",
            subject=first,
        )


def _step_name(text: str) -> str:
    """Return the plain name of a step, so that "Step 2", "#2" and "2." are all "2"."""
    return re.sub(_LEADING_WORD_STEP, "", text.lower().strip(" .#"))


def _awaited_steps(row: TableRow) -> list[str]:
    """Return the names of the steps in a row's `After` cell. A range such as "2-4" stands for each of its steps."""
    names: list[str] = []
    for written in re.split(_STEP_SEPARATOR, row.text("after")):
        name = _step_name(written)
        step_range = re.fullmatch(_STEP_RANGE, name)
        if step_range:
            numbers = range(int(step_range["first"]), int(step_range["last"]) + 1)
            names.extend(str(number) for number in numbers)
        elif name not in _NO_STEP:
            names.append(name)
    return names
