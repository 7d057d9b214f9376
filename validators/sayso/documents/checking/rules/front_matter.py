"""Front matter that does not parse, or does not match a schema."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location
from sayso.base.globs import Globs
from sayso.documents.checking.context import Survey
from sayso.documents.instructions.skills import is_skill
from sayso.rules.catalogue import rule


@rule(
    "front-matter/invalid",
    example={"post.md": "---\ntitle: Caching: a primer\n---\n"},
    repair={"post.md": '---\ntitle: "Caching: a primer"\n---\n'},
)
def invalid(survey: Survey) -> Iterator[Finding]:
    """The front matter is not valid YAML, TOML or JSON, is never closed, or sets a key twice.

    It is also refused over 256 KB, or over 10,000 nodes once its aliases are expanded.
    Front matter that holds a template expression, and that of Cursor's rules and of Claude Code's commands
    and subagents, is read leniently, as those tools read it.
    """
    return (finding for finding in survey.defects("front-matter") if not is_skill(finding.path))


@rule(
    "front-matter/schema",
    example={
        "sayso.toml": '[schemas]\n"blog/**" = "post.json"\n',
        "post.json": '{"required": ["date"]}\n',
        "blog/hello.md": "---\ntitle: Hello\n---\n",
    },
    repair={"blog/hello.md": "---\ntitle: Hello\ndate: 2026-01-31\n---\n"},
)
def schema(survey: Survey) -> Iterator[Finding]:
    """The front matter does not match the JSON Schema that `[schemas]` binds to this file.

    Dates are text, so check them with `"format": "date"`. A `$ref` may name another file of the repository.
    """
    project = survey.project
    for glob, file in project.config.schemas.items():
        from sayso.documents.checking.team_schema import TeamSchema

        bound, team_schema = Globs([glob]), TeamSchema(project, file)
        for path, page in project.pages.items():
            if bound.match(path) and not page.has("unreadable", "front-matter"):
                for where, line, message in team_schema.faults(page):
                    related = [Location(file, 1, "the schema")]
                    yield Finding(path, line, 1, message, f"Make it match `{file}`.", where, related=related)
