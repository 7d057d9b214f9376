"""What the rules for plans, reports and specs share."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sayso.base.files import bundled
from sayso.base.findings import Finding
from sayso.documents.knowledge.document import Document
from sayso.markdown.outline import Row, Section


class Outlined(NamedTuple):
    document: Document
    sections: dict[str, Section]

    def section(self, name: str) -> Section:
        return self.sections.get(name) or Section(self.document.line("kind"))

    def finding(self, line: int, message: str, fix: str, subject: str = "") -> Finding:
        return Finding(self.document.path, line, 1, message, fix, subject)

    def texts(self, *names: str) -> dict[str, Any]:
        return {name: [passage.text for passage in self.section(name).statements] for name in names}

    def against_schema(self, kind: str, content: Mapping[str, Any]) -> Iterator[Finding]:
        """`content` has a key for each section. The schema's descriptions say what is wanted."""
        from jsonschema import Draft202012Validator

        schema = json.loads((bundled("schemas") / f"{kind}.schema.json").read_bytes())
        for error in Draft202012Validator(schema).iter_errors(content):
            name, *within = error.absolute_path
            section, wanted = self.section(str(name)), schema["properties"][name]
            if not within:
                lacks = "nothing under" if name in self.sections else "no section"
                message = f"The {kind} has {lacks} `## {str(name).capitalize().replace(' api', ' API')}`."
                yield self.finding(section.line, message, wanted["description"], str(name))
                continue
            row, column = section.rows[int(within[0])], str(within[1])
            message = f"`{column.capitalize()}` " + (
                f"cannot be `{error.instance}`." if error.instance else "is empty."
            )
            yield self.finding(row.line, message, wanted["items"]["properties"][column]["description"], column)


def cells(row: Row, *columns: str) -> dict[str, str]:
    return {column: row.text(column) for column in columns}
