"""What one document says about itself, before it is compared with the others."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sayso.base.config import DecisionSettings
from sayso.base.paths import SKILL_FILE, basename, is_skill, parent, stem
from sayso.documents.knowledge.statements import Change, Claim, Stage, Status
from sayso.documents.knowledge.vocabulary import DECLARABLE_ROLES, Role, fold, items_of, normal_key, text_of
from sayso.markdown.page import Page

# The key that holds the globs of an agent's rule file, by its folder: Claude Code's, Cursor's and Copilot's.
_SCOPE_KEYS_BY_FOLDER = {".claude/rules/": "paths", ".cursor/rules/": "globs", ".github/instructions/": "applyto"}
_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md")
_NO_SETTINGS = DecisionSettings()


class Document(NamedTuple):
    """The role, status, supersessions and other keys that a Markdown file states."""

    path: str
    title: str
    declared_role: Role | None  # under the key `role`
    status: Status | None
    claims: list[Claim]
    values: dict[str, Any]  # the front matter by normal key; for a skill, its `metadata`
    lines: dict[str, int]  # the line of each of those keys

    @classmethod
    def of(cls, path: str, page: Page, settings: DecisionSettings = _NO_SETTINGS) -> "Document":
        """Read a document from the facts of its page."""
        # Compiling its patterns takes time, and a check of an ungoverned project never gets here.
        from sayso.documents.knowledge.standing import read_standing

        document = cls.as_declared(path, page)
        if document.declared_role is Role.UNKNOWN:
            settings = settings._replace(accepted_when_merged=())
        status, claims = read_standing(path, page, document.values, document.lines, settings)
        has_unreadable_role = any(field.key.lower() == "role" for field in page.fields)
        if has_unreadable_role and status and status.stage in (Stage.NOT_YET, Stage.CURRENT):
            status = None  # the role would overrule it, and cannot be trusted either
        return document._replace(status=status, claims=claims)

    @classmethod
    def as_declared(cls, path: str, page: Page) -> "Document":
        """Return a document with the keys of its front matter, and as yet without its status and its claims."""
        title = page.title or stem(path)
        if page.has_defect("unreadable", "front-matter"):
            return cls(path=path, title=title, declared_role=Role.UNKNOWN, status=None, claims=[], values={}, lines={})

        prefix, meta = sayso_front_matter(path, page)
        values = {normal_key(key): value for key, value in meta.items()}
        lines = {normal_key(key): page.meta_lines.get(prefix + key, 1) for key in meta}
        declared = DECLARABLE_ROLES.get(text_of(values.get("role")).lower())
        return cls(path=path, title=title, declared_role=declared, status=None, claims=[], values=values, lines=lines)

    @property
    def is_skill(self) -> bool:
        return is_skill(self.path)

    @property
    def stage(self) -> Stage | None:
        return self.status.stage if self.status else None

    @property
    def own_role(self) -> Role:
        """The role that the document declares or that its status implies, whatever other documents say."""
        if self.declared_role and self.declared_role is not Role.UNKNOWN:
            return self.declared_role
        stage = self.stage
        if stage:
            return stage.role
        return self.declared_role or Role.REFERENCE

    @property
    def names_a_successor(self) -> bool:
        """Whether `superseded_by` names a successor. What prose seems to name counts only once it is found."""
        return any(claim.is_successor and claim.strict and claim.change is Change.REPLACES for claim in self.claims)

    @property
    def id(self) -> str:
        """The name by which documents refer to this one as their owner."""
        return self.text("id") or stem(self.path)

    @property
    def topics(self) -> list[str]:
        """The topics that the document lists, folded and without repeats."""
        return self._folded_items("topics")

    @property
    def consumes(self) -> list[str]:
        """The topics that the document consumes, folded and without repeats."""
        return self._folded_items("consumes")

    @property
    def scope(self) -> list[str]:
        """The globs of the code that the document governs, from the root."""
        globs = self._agent_rule_globs() or self.items("applies_to")
        if globs:
            return globs
        if _is_nested_instruction_file(self.path):
            return [f"/{parent(self.path)}/**"]
        return []

    def text(self, key: str) -> str:
        """Return the value of a normal key as text, which is empty if the key is missing."""
        if key not in self.values:
            return ""
        return text_of(self.values[key])

    def items(self, key: str) -> list[str]:
        """Return the value of a normal key as a list, which is empty if the key is missing."""
        if key not in self.values:
            return []
        return items_of(self.values[key])

    def line(self, key: str) -> int:
        """Return the line of a normal key, or else that of `role`, or else the first."""
        return self.lines.get(key) or self.lines.get("role", 1)

    def _folded_items(self, key: str) -> list[str]:
        return list(dict.fromkeys(map(fold, self.items(key))))

    def _agent_rule_globs(self) -> list[str]:
        """Return the globs of an agent's rule file, from the root. Other documents have none."""
        for folder, key in _SCOPE_KEYS_BY_FOLDER.items():
            base, separator, _ = f"/{self.path}".partition(f"/{folder}")
            if not separator:
                continue
            globs = [_glob_under(base, glob.strip("[]\"' ")) for glob in self.items(key)]
            if globs:
                return globs
        return []


def has_role_key(page: Page) -> bool:
    """Return whether the front matter has the key `role`, even where that gives the document no role."""
    return "role" in map(normal_key, page.meta)


def sayso_front_matter(path: str, page: Page) -> tuple[str, Mapping[str, Any]]:
    """Return the part of the front matter that may hold Sayso's keys, after its prefix in `page.meta_lines`."""
    if basename(path) != SKILL_FILE:
        return "", page.meta
    metadata = page.meta.get("metadata")
    if not isinstance(metadata, dict):
        metadata = {}
    return "metadata/", metadata


def _glob_under(base: str, glob: str) -> str:
    """Make a glob that starts at the folder `base` start at the root."""
    if not base:
        return glob
    if "/" in glob:
        return f"{base}/{glob}"
    return f"{base}/**/{glob}"


def _is_nested_instruction_file(path: str) -> bool:
    """Return whether a file instructs agents about the folder that it is in, and not about the whole project."""
    if basename(path) not in _INSTRUCTION_FILES:
        return False
    folder = parent(path)
    return folder != "" and not folder.startswith(".")
