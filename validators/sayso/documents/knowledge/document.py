"""What one document says of itself, before it is set beside the others."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sayso.base.paths import basename, parent, stem
from sayso.documents.knowledge import conventions
from sayso.documents.knowledge.conventions import Claim, Stage, Statement, Status
from sayso.documents.knowledge.vocabulary import DECLARABLE, Role, fold, items_of, normal_key, text_of
from sayso.markdown.page import Page

# The path scopes of agents' rule files: Claude Code's, Cursor's and Copilot's.
_SCOPES = {".claude/rules/": "paths", ".cursor/rules/": "globs", ".github/instructions/": "applyto"}


class Document(NamedTuple):
    path: str
    title: str
    declared: Role | None
    status: Status | None
    claims: list[Claim]
    values: dict[str, Any]  # the front matter by normal key; for a skill, its `metadata`
    lines: dict[str, int]

    @classmethod
    def of(cls, path: str, page: Page) -> "Document":
        title = page.title or stem(path)
        if page.has("unreadable", "front-matter"):
            return cls(path, title, Role.UNKNOWN, None, [], {}, {})
        prefix, meta = own_keys(path, page)
        values = {normal_key(key): value for key, value in meta.items()}
        lines = {normal_key(key): page.meta_lines.get(prefix + key, 1) for key in meta}
        statements = [*_statements(values, lines), *((normal_key(key), text, line) for key, text, line in page.fields)]
        status = conventions.status(statements) or _flagged(values, lines)
        claims = [*_own_claims(values, lines), *conventions.claims(statements, status.stage if status else None)]
        return cls(path, title, DECLARABLE.get(text_of(values.get("role")).lower()), status, claims, values, lines)

    @property
    def is_skill(self) -> bool:
        return basename(self.path) == "SKILL.md"

    @property
    def stage(self) -> Stage | None:
        return self.status.stage if self.status else None

    @property
    def own_role(self) -> Role:
        """By its own word alone."""
        return self.declared or (self.stage.role if self.stage else Role.REFERENCE)

    @property
    def names_a_successor(self) -> bool:
        """In so many words. What prose seems to name counts only once it is found."""
        return any(claim.is_successor and claim.strict for claim in self.claims)

    @property
    def id(self) -> str:
        return self.text("id") or stem(self.path)

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(map(fold, self.items("topics"))))

    @property
    def consumes(self) -> list[str]:
        return list(dict.fromkeys(map(fold, self.items("consumes"))))

    @property
    def scope(self) -> list[str]:
        """The globs of the code that it governs, from the root."""
        for folder, key in _SCOPES.items():
            base, found, _ = f"/{self.path}".partition(f"/{folder}")
            if found and (globs := [glob.strip("[]\"' ") for glob in self.items(key)]):
                return [f"{base}/{glob if '/' in glob else f'**/{glob}'}" for glob in globs] if base else globs
        is_nested = basename(self.path) in ("AGENTS.md", "CLAUDE.md") and parent(self.path)[:1] not in ("", ".")
        return self.items("applies_to") or [f"/{parent(self.path)}/**"] * is_nested

    def text(self, key: str) -> str:
        return text_of(self.values[key]) if key in self.values else ""

    def items(self, key: str) -> list[str]:
        return items_of(self.values[key]) if key in self.values else []

    def line(self, key: str) -> int:
        return self.lines.get(key) or self.lines.get("role", 1)


def own_keys(path: str, page: Page) -> tuple[str, Mapping[str, Any]]:
    """The part of the front matter that may hold Sayso's keys, and the path to it."""
    if basename(path) != "SKILL.md":
        return "", page.meta
    metadata = page.meta.get("metadata")
    return "metadata/", metadata if isinstance(metadata, dict) else {}


def _own_claims(values: dict[str, Any], lines: dict[str, int]) -> Iterator[Claim]:
    for key in ("supersedes", "superseded_by"):
        for item in items_of(values[key]) if key in values else ():
            worded = " " in item and not item.lower().endswith((".md", ".mdx"))
            if worded or item.startswith(("[", "http")):
                claims = list(conventions.claims([(key, item, lines[key])], None))
                if claims or conventions.names_anything(item):
                    yield from (claim._replace(strict=not claim.reference.startswith("http")) for claim in claims)
                    continue
            yield Claim(key == "superseded_by", item, lines[key], strict=True)


def _statements(values: dict[str, Any], lines: dict[str, int]) -> Iterator[Statement]:
    for key, value in values.items():
        if key not in ("supersedes", "superseded_by") and conventions.is_statement(key):
            texts = value if isinstance(value, list) else [value]
            yield from ((key, text_of(text), lines[key]) for text in texts)


def _flagged(values: dict[str, Any], lines: dict[str, int]) -> Status | None:
    """`draft: true` and `deprecated: true`, as site generators have them."""
    key = next((key for key in ("deprecated", "draft") if values.get(key) is True), None)
    return Status(conventions.stage_of(key), key, lines[key]) if key else None
