"""Reading the sections of plans, reports and specs, and validating them against their schemas."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sayso.base.files import bundled_folder
from sayso.base.findings import Finding, Location
from sayso.documents.knowledge.document import Document
from sayso.markdown.outline import Section


class SectionedDocument(NamedTuple):
    """A plan, a report or a spec, with its sections by their headings in lower case."""

    document: Document
    sections: dict[str, Section]

    def section(self, name: str) -> Section:
        """Return the section with this name. A missing one is empty, and stands at the line of `kind`."""
        if name in self.sections:
            return self.sections[name]
        return Section(self.document.line("kind"))

    def statements_by_section(self, *names: str) -> dict[str, Any]:
        """Return the texts of the paragraphs, list items and table rows in each of these sections."""
        texts = {}
        for name in names:
            texts[name] = [passage.text for passage in self.section(name).statements]
        return texts

    def finding(
        self, *, line: int, message: str, fix: str, subject: str = "", related: Sequence[Location] = ()
    ) -> Finding:
        """Return a finding at a line of this document."""
        return Finding(
            path=self.document.path,
            line=line,
            column=1,
            message=message,
            fix=fix,
            subject=subject,
            related=related,
        )

    def schema_findings(self, kind: str, content: Mapping[str, Any]) -> Iterator[Finding]:
        """Validate `content`, which has a key for each section, against the schema for this kind of document.

        The schema's descriptions say what is wanted, so they serve as the findings' fixes.
        """
        from jsonschema import Draft202012Validator

        schema = load_bundled_schema(kind)
        for error in Draft202012Validator(schema).iter_errors(content):
            name, *path_in_section = error.absolute_path
            section_schema = schema["properties"][name]
            if not path_in_section:
                yield self._empty_section(kind, str(name), fix=section_schema["description"])
                continue
            row_index, column = path_in_section
            row = self.section(str(name)).rows[int(row_index)]
            problem = f"cannot be `{error.instance}`" if error.instance else "is empty"
            yield self.finding(
                line=row.line,
                message=f"`{str(column).capitalize()}` {problem}.",
                fix=section_schema["items"]["properties"][column]["description"],
                subject=str(column),
            )

    def _empty_section(self, kind: str, name: str, fix: str) -> Finding:
        heading = name.capitalize().replace(" api", " API")
        if name in self.sections:
            message = f"The {kind} has nothing under `## {heading}`."
        else:
            message = f"The {kind} has no section `## {heading}`."
        return self.finding(line=self.section(name).line, message=message, fix=fix, subject=name)


def load_bundled_schema(name: str) -> Any:
    """Return the JSON Schema that Sayso ships as `schemas/NAME.schema.json`."""
    file = bundled_folder("schemas") / f"{name}.schema.json"
    return json.loads(file.read_bytes())
