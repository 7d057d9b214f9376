"""Finding the skills of a project, and what the Agent Skills format allows in them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import SKILL_FILE, basename, is_skill, parent
from sayso.markdown.page import Page
from sayso.project.project import Project

STANDARD_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
MAX_LENGTHS = {"name": 64, "description": 1024, "compatibility": 500}
VALID_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")

# The keys that agents add to the format, by the folder that only they read.
AGENT_KEYS = {
    ".claude/": (
        "when_to_use",
        "argument-hint",
        "arguments",
        "disable-model-invocation",
        "user-invocable",
        "disallowed-tools",
        "model",
        "effort",
        "context",
        "agent",
        "background",
        "hooks",
        "paths",
        "shell",
    ),
    ".cursor/": ("paths", "globs", "disable-model-invocation", "icon", "color"),
    ".github/": ("argument-hint", "user-invocable", "disable-model-invocation", "context"),
}


class Skill(NamedTuple):
    """The SKILL.md of one skill."""

    path: str
    page: Page

    @property
    def folder_name(self) -> str:
        return basename(parent(self.path))

    def line_of(self, key: str) -> int:
        """Return the line of a key in the front matter, or the first line if there is no such key."""
        return self.page.meta_lines.get(key, 1)


def find_skills(project: Project) -> Iterator[Skill]:
    """Yield the project's skills that can be read as text."""
    for path in project.pages:
        # `endswith` is the cheap test, and nearly every page fails it.
        if path.endswith(SKILL_FILE) and is_skill(path) and project.pages.is_readable(path):
            yield Skill(path, project.pages[path])
