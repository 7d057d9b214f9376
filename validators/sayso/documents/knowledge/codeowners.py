"""Reading CODEOWNERS as GitHub and GitLab do."""

import re
from typing import TYPE_CHECKING

from sayso.base.globs import gitignore
from sayso.filetree import FileTree
from sayso.project.project import Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_WORD_WITH_ESCAPES = re.compile(r"(?:\\.|[^\s\\])+")
_GITLAB_SECTION = re.compile(
    r"""
    \^?                         # marks an optional section
    \[[^\]]+\]                  # its name
    (?:\[\d+\])?                # the number of approvals that it needs
    (?P<default_owners>\s.*|)
    """,
    re.VERBOSE,
)


def find_codeowners(tree: FileTree) -> str | None:
    """Return the path of the repository's CODEOWNERS file, if it has one."""
    for location in _LOCATIONS:
        path = tree.from_top(location)
        if tree.is_file(path):
            return path
    return None


class CodeOwners:
    """The CODEOWNERS file of a project's repository. A missing file names nobody."""

    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self.file = find_codeowners(project.tree)
        text = project.text_or_nothing(self.file) if self.file else ""
        self._rules = OwnerRules(text)

    def of(self, path: str) -> list[str]:
        """Return the handles that own a path, which starts at the project's root."""
        return self._rules.of(self._tree.to_top(path))


class OwnerRules:
    """The rules in the text of a CODEOWNERS file."""

    def __init__(self, text: str) -> None:
        self._rules: list[tuple[GitIgnoreSpec, list[str]]] = []
        default_owners: list[str] = []
        for line in text.split("\n"):
            content = _without_comment(line)
            section = _GITLAB_SECTION.fullmatch(content)
            if section:
                default_owners = section["default_owners"].split()
            elif content:
                pattern, *owners = _WORD_WITH_ESCAPES.findall(content) or [""]
                self._rules.append((gitignore(_as_gitignore_lines(pattern)), owners or default_owners))

    def of(self, from_top: str) -> list[str]:
        """Return the handles that own a path. The last line that matches decides, even if it names nobody."""
        for patterns, owners in reversed(self._rules):
            if patterns.match_file(from_top):
                return owners
        return []


def _without_comment(line: str) -> str:
    return re.sub(r"(?:^|\s)#.*", "", line).strip()


def _as_gitignore_lines(pattern: str) -> list[str]:
    # Unlike in .gitignore, `docs/*` stops at the folder's own files.
    if pattern.endswith("/*"):
        return [pattern, f"!{pattern}/**"]
    return [pattern]
