"""Rules for front matter that does not parse, or does not match a schema."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location
from sayso.base.globs import Globs
from sayso.base.paths import is_skill
from sayso.documents.checking.context import CheckContext
from sayso.rules.catalogue import rule


@rule(
    "front-matter/invalid",
    example={"post.md": "---\ntitle: Caching: a primer\n---\n"},
    repair={"post.md": '---\ntitle: "Caching: a primer"\n---\n'},
)
def invalid(context: CheckContext) -> Iterator[Finding]:
    """The front matter is not valid YAML, TOML or JSON, is never closed, or sets a key twice.

    Front matter is also refused if it is over 256 KB, or has over 10,000 nodes once its aliases are expanded.

    Some front matter is read leniently, as the tools that use it do: any that holds a template expression,
    and that of Cursor's rules and of Claude Code's commands and subagents.
    """
    for finding in context.defect_findings("front-matter"):
        if not is_skill(finding.path):  # `skill/unloadable` reports a skill's
            yield finding


@rule(
    "front-matter/schema",
    example={
        "sayso.toml": '[schemas]\n"blog/**" = "post.json"\n',
        "post.json": '{"required": ["date"]}\n',
        "blog/hello.md": "---\ntitle: Hello\n---\n",
    },
    repair={"blog/hello.md": "---\ntitle: Hello\ndate: 2026-01-31\n---\n"},
)
def schema(context: CheckContext) -> Iterator[Finding]:
    """The front matter does not match the JSON Schema that `[schemas]` binds to this file.

    The schema sees dates as text, so check them with `"format": "date"`.
    A `$ref` may name another file of the repository.
    """
    project = context.project
    if not project.config.schemas:
        return
    from sayso.documents.checking.team_schema import TeamSchema

    for glob, schema_file in project.config.schemas.items():
        bound_files = Globs([glob])
        team_schema = TeamSchema(project, schema_file)
        for path, page in project.pages.items():
            if not bound_files.match(path) or page.has_defect("unreadable", "front-matter"):
                continue
            for mismatch in team_schema.mismatches(path, page):
                yield Finding(
                    path=path,
                    line=mismatch.line,
                    column=1,
                    message=mismatch.message,
                    fix=f"Make it match `{schema_file}`.",
                    subject=mismatch.subject,
                    related=[Location(path=schema_file, line=1, note="the schema")],
                )
