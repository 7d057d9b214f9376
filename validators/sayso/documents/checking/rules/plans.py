"""A plan says where it is going, what must stay true, and how each step is known to be done."""

import re
from collections.abc import Iterator

from sayso.base.findings import Finding
from sayso.documents.checking.context import Survey
from sayso.documents.checking.sections import cells
from sayso.documents.knowledge.cycles import cycles
from sayso.markdown.outline import Row
from sayso.rules.catalogue import rule
from sayso.rules.examples import document


def _plan(*steps: str) -> dict[str, str]:
    head = "## Goal\nQuicker search.\n## Out of scope\nRanking.\n## Invariants\nThe same hits.\n## Steps\n"
    table = ["| Step | Does | After | Tier | Accepted when | Way back |", "|-|-|-|-|-|-|", *steps]
    return {"kb/plan.md": document("draft", "kind: plan", body=head + "\n".join(table))}


_INDEX = "| 1 | Add an index | | local | The tests pass | |"


@rule(
    "plan/incomplete",
    example=_plan("| 1 | Deploy | | productive | It answers | |"),
    repair=_plan("| 1 | Deploy | | productive | It answers | Deploy the last tag |"),
)
def incomplete(survey: Survey) -> Iterator[Finding]:
    """A plan lacks its goal, what is out of scope, its invariants, its steps, or a part of a step.

    A productive or destructive step needs a way back. `schemas/plan.schema.json` is what is enforced.
    """
    for plan in survey.of_kind("plan"):
        rows = plan.section("steps").rows
        steps = [
            cells(row, "step", "does", "accepted when", "way back") | {"tier": row.text("tier").lower()} for row in rows
        ]
        yield from plan.against_schema("plan", plan.texts("goal", "out of scope", "invariants") | {"steps": steps})


@rule(
    "plan/bad-order",
    example=_plan(
        "| 1 | Add an index | 2 | local | The tests pass | |", "| 2 | Use it | 1 | local | The tests pass | |"
    ),
    repair=_plan(_INDEX, "| 2 | Use it | 1 | local | The tests pass | |"),
)
def bad_order(survey: Survey) -> Iterator[Finding]:
    """Two steps have one name, a step waits for one that does not exist, or steps wait for each other."""
    for plan in survey.of_kind("plan"):
        steps: dict[str, Row] = {}
        for row in plan.section("steps").rows:
            if (name := _name(row.text("step"))) and steps.setdefault(name, row) is not row:
                yield plan.finding(row.line, f"Another step is called `{name}`.", "Rename one.", name)
        edges = [(name, other) for name, row in steps.items() for other in _awaited(row)]
        for name, other in edges:
            if other not in steps:
                fix = f"Name steps, with commas between them: {', '.join(steps)}."
                yield plan.finding(
                    steps[name].line, f"Step `{name}` waits for `{other}`, which is no step.", fix, other
                )
        for cycle in cycles(edges):
            message = f"These steps wait for each other: {' -> '.join([*cycle, cycle[0]])}."
            yield plan.finding(steps[cycle[0]].line, message, "Split a step, or drop a dependency.", cycle[0])


def _name(text: str) -> str:
    return re.sub(r"^steps? ", "", text.lower().strip(" .#"))


def _awaited(row: Row) -> list[str]:
    names = []
    for name in map(_name, re.split(r"[,;]| and ", row.text("after"))):
        span = re.fullmatch(r"(\d{1,3}) ?(?:[-–]|to) ?(\d{1,3})", name)
        names += [str(number) for number in range(int(span[1]), int(span[2]) + 1)] if span else [name]
    return [name for name in names if name not in ("", "none", "n/a")]
