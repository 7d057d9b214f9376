"""Instructions that mislead an agent, or never reach it."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Severity
from sayso.base.paths import basename, parent
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.instructions import block
from sayso.documents.instructions.instructions import MAX_HOPS
from sayso.filetree import Kind
from sayso.rules.catalogue import rule


@rule(
    "agent/dead-path",
    Severity.WARNING,
    example={"AGENTS.md": "Limits are in `src/limit.py`.\n", "src/limits.py": "RETRIES = 3\n"},
    repair={"AGENTS.md": "Limits are in `src/limits.py`.\n"},
)
def dead_path(survey: Survey) -> Iterator[Finding]:
    """A path in backticks, in an agent's instructions or a skill, names nothing.

    Only a path that starts in a real folder is judged. Examples, files that git would ignore,
    and lines that speak of creating or removing something are passed over.
    """
    tree = survey.project.tree
    for file, line, written, target, is_import, _ in survey.mentions:
        if not is_import and tree.find(target).kind is Kind.MISSING and not tree.is_meant_to_be_absent(target):
            fix = did_you_mean(basename(target), tree.names_in(parent(target)), "Correct the path, or remove it.")
            yield Finding(file, line, 1, f"`{written}` does not exist.", fix, written, target)


@rule(
    "agent/not-loaded",
    Severity.WARNING,
    example={".cursor/rules/style.md": "Use tabs.\n"},
    repair={".cursor/rules/style.md": "", ".cursor/rules/style.mdc": "Use tabs.\n"},
)
def not_loaded(survey: Survey) -> Iterator[Finding]:
    """An agent passes over this file: a Cursor rule that is not `.mdc`, or an import more than four hops away."""
    for path in survey.project.pages:
        if ".cursor/rules/" in path and path.endswith(".md") and basename(path) != "README.md":
            yield Finding(path, 1, 1, "Cursor ignores `.md` files among its rules.", "Rename it to end in `.mdc`.")
    for file, line, written, target, _, hops in survey.mentions:
        if hops == MAX_HOPS + 1 and not any(m.target == target and 0 < m.hops < hops for m in survey.mentions):
            message = f"`@{written}` is {hops} imports deep, and Claude Code follows {MAX_HOPS}."
            yield Finding(file, line, 1, message, "Import it from a file nearer the top.", f"@{written}", target)


@rule(
    "agent/stale-block",
    Severity.WARNING,
    example={block.FILE: f"{block.BEGIN}\nTopics: `billing`.\n{block.END}\n"},
    repair={"$": "sayso install --agent codex"},
)
def stale_block(survey: Survey) -> Iterator[Finding]:
    """The block that `sayso install` keeps in AGENTS.md no longer has today's topics or advice."""
    text = survey.project.text_or_nothing(block.FILE) if block.FILE in survey.project.pages else ""
    if (found := block.find(text)) and not block.is_current(found[0], survey.knowledge.sources):
        yield Finding(
            block.FILE,
            text.count("\n", 0, found.start()) + 1,
            1,
            "Sayso's block is out of date.",
            "Run `sayso install`.",
        )
