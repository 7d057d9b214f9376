"""Rules for instructions that mislead an agent, or never reach it."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Severity
from sayso.base.paths import basename, parent
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import CheckContext
from sayso.documents.instructions import block
from sayso.documents.instructions.mentions import MAX_IMPORT_HOPS
from sayso.documents.stale.wording import finding_for, what_happened
from sayso.rules.catalogue import rule


@rule(
    "agent/dead-path",
    Severity.WARNING,
    example={"AGENTS.md": "Limits are in `src/limit.py`.\n", "src/limits.py": "RETRIES = 3\n"},
    repair={"AGENTS.md": "Limits are in `src/limits.py`.\n"},
)
def dead_path(context: CheckContext) -> Iterator[Finding]:
    """A path in backticks, in an agent's instructions or in a skill, does not exist.

    Only a path that starts in a real folder is judged. Sayso passes over examples, files that git would ignore,
    and lines that speak of creating or removing something. If the repository once had the path,
    the finding says what became of it, and `--fix` follows a rename.
    """
    tree = context.project.tree
    for mention in context.dead_paths:
        siblings = tree.names_in(parent(mention.target))
        finding = Finding(
            path=mention.file,
            line=mention.line,
            column=1,
            message=f"`{mention.written}` does not exist.",
            fix=did_you_mean(basename(mention.target), siblings, "Correct the path, or remove it."),
            subject=mention.written,
            target=mention.target,
        )
        yield _with_history(context, finding)


def _with_history(context: CheckContext, finding: Finding) -> Finding:
    """Add to a finding when its path went and what became of it, if the repository once had that path."""
    for stale in context.stale.names:
        if (stale.document, stale.citation.line, stale.citation.name) == (finding.path, finding.line, finding.subject):
            known = finding_for(stale, context.project.tree)
            fix = known.fix if stale.fate.successor else finding.fix
            return finding._replace(message=finding.message + what_happened(stale.fate), fix=fix, edit=known.edit)
    return finding


@rule(
    "agent/not-loaded",
    Severity.WARNING,
    example={".cursor/rules/style.md": "Use tabs.\n"},
    repair={".cursor/rules/style.md": "", ".cursor/rules/style.mdc": "Use tabs.\n"},
)
def not_loaded(context: CheckContext) -> Iterator[Finding]:
    """An agent never loads this file.

    Cursor ignores a rule whose name does not end in `.mdc`.
    Claude Code does not follow an import that is more than four hops away.
    """
    yield from _ignored_cursor_rules(context)
    yield from _imports_too_deep(context)


def _ignored_cursor_rules(context: CheckContext) -> Iterator[Finding]:
    for path in context.project.pages:
        if ".cursor/rules/" in path and path.endswith(".md") and basename(path) != "README.md":
            yield Finding(
                path=path,
                line=1,
                column=1,
                message="Cursor ignores `.md` files among its rules.",
                fix="Rename it to end in `.mdc`.",
            )


def _imports_too_deep(context: CheckContext) -> Iterator[Finding]:
    loaded = {mention.target for mention in context.mentions if 0 < mention.hops <= MAX_IMPORT_HOPS}
    for mention in context.mentions:
        if mention.hops == MAX_IMPORT_HOPS + 1 and mention.target not in loaded:
            yield Finding(
                path=mention.file,
                line=mention.line,
                column=1,
                message=(
                    f"`@{mention.written}` is {mention.hops} imports deep, and Claude Code follows {MAX_IMPORT_HOPS}."
                ),
                fix="Import it from a file nearer the top.",
                subject=f"@{mention.written}",
                target=mention.target,
            )


@rule(
    "agent/stale-block",
    Severity.WARNING,
    example={block.FILE: f"{block.BEGIN}\nTopics: `billing`.\n{block.END}\n"},
    repair={"$": "sayso install --agent codex"},
)
def stale_block(context: CheckContext) -> Iterator[Finding]:
    """The block that `sayso install` keeps in AGENTS.md no longer has the current topics or advice."""
    if block.FILE not in context.project.pages:
        return
    text = context.project.text_or_nothing(block.FILE)
    match = block.find(text)
    if match and not block.is_current(match.group(), context.knowledge.sources):
        yield Finding(
            path=block.FILE,
            line=text.count("\n", 0, match.start()) + 1,
            column=1,
            message="Sayso's block is out of date.",
            fix="Run `sayso install`.",
        )
