"""CODEOWNERS, as GitHub and GitLab read it."""

import re

from sayso.base.globs import gitignore
from sayso.filetree import Tree
from sayso.project.project import Project

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_SECTION = re.compile(r"\^?\[[^\]]+\](?:\[\d+\])?(\s.*|)")


def find_codeowners(tree: Tree) -> str | None:
    return next(filter(tree.is_file, map(tree.from_top, _PLACES)), None)


class CodeOwners:
    def __init__(self, project: Project) -> None:
        self._tree, self.file = project.tree, find_codeowners(project.tree)
        self._rules = OwnerRules(project.text_or_nothing(self.file) if self.file else "")

    def of(self, path: str) -> list[str]:
        return self._rules.of(self._tree.to_top(path))


class OwnerRules:
    def __init__(self, text: str) -> None:
        self._rules = []
        defaults: list[str] = []
        for line in text.split("\n"):
            line = re.sub(r"(?:^|\s)#.*", "", line).strip()
            if section := _SECTION.fullmatch(line):
                defaults = section[1].split()
            elif line:
                pattern, *owners = _WORD.findall(line) or [""]
                # Unlike in .gitignore, `docs/*` stops at the folder's own files.
                lines = [pattern, f"!{pattern}/**"] if pattern.endswith("/*") else [pattern]
                self._rules.append((gitignore(lines), owners or defaults))

    def of(self, from_top: str) -> list[str]:
        """The last line that matches decides, even if it names nobody."""
        return next((owners for spec, owners in reversed(self._rules) if spec.match_file(from_top)), [])
