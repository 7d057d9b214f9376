"""Reading CODEOWNERS as GitHub does, or as GitLab does. The two agree on little more than the simplest lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from sayso.base.globs import gitignore
from sayso.filetree import FileTree
from sayso.project.project import Project

# GitHub looks in the first three, and GitLab in the last three, each in this order.
_LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_WORD_WITH_ESCAPES = re.compile(r"(?:\\.|[^\s\\])+")
_GITHUB_OWNER = re.compile(r"@[\w.-]+(?:/[\w.-]+)?|[^@\s]+@[^@\s]+")
_GITHUB_UNSUPPORTED = re.compile(r"^!|^\\#|(?<!\\)\[")  # a negation, an escaped comment sign or a range
_GITLAB_OWNER = re.compile(r"(?<![\w.+@-])(?:[\w.+-]++@|@@?)[\w./-]*\w")
_GITLAB_SECTION = re.compile(
    r"""
    \^?                         # marks an optional section
    \[(?P<name>[^\]]+)\]
    (?:\[[^\]]*\])?             # the number of approvals that it needs
    (?P<rest>.*)
    """,
    re.VERBOSE,
)
# No file has this name. Put after both a pattern and a path, it keeps the pattern from matching a folder on the way.
_END_OF_PATH = "/\0"

_Matcher = Callable[[str], bool]


class Host(StrEnum):
    """The service whose rules a CODEOWNERS file follows."""

    GITHUB = "github"
    GITLAB = "gitlab"


class _Rule(NamedTuple):
    line: int
    matches: _Matcher
    owners: list[str]
    section: str = ""
    is_exclusion: bool = False


def find_codeowners(tree: FileTree) -> str | None:
    """Return the path of the repository's CODEOWNERS file, if it has one."""
    for location in _LOCATIONS:
        path = tree.from_top(location)
        if tree.is_file(path):
            return path
    return None


def host_of(location: str, text: str) -> Host:
    """Return the host that a file is written for: by its path from the top, or else by syntax that only GitLab has."""
    if location.startswith(".github/"):
        return Host.GITHUB
    if location.startswith(".gitlab/") or any(_needs_gitlab(line) for _, line in _lines(text)):
        return Host.GITLAB
    return Host.GITHUB


class CodeOwners:
    """The CODEOWNERS file of a project's repository. A missing file names nobody."""

    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self.file = find_codeowners(project.tree)
        self.location = ""  # from the top of the repository
        text = ""
        if self.file:
            self.location = project.tree.to_top(self.file)
            text = project.text_or_nothing(self.file)
        self._rules = OwnerRules(text, self.location)
        self.handles = self._rules.handles

    def of(self, path: str) -> list[str]:
        """Return the handles that own a path, which starts at the project's root."""
        return self._rules.of(self._tree.to_top(path))


class OwnerRules:
    """The rules in the text of a CODEOWNERS file, which lies at `location` from the top of its repository."""

    def __init__(self, text: str, location: str) -> None:
        read_rules = _gitlab_rules if host_of(location, text) is Host.GITLAB else _github_rules
        self._sections: dict[str, list[_Rule]] = defaultdict(list)
        self.handles: set[str] = set()  # all that any rule names
        for rule in read_rules(text):
            self.handles.update(rule.owners)
            self._sections[rule.section].append(rule)

    def of(self, from_top: str) -> list[str]:
        """Return the handles that own a path in any section. Those of later lines come first."""
        deciding = [_deciding_rule(rules, from_top) for rules in self._sections.values()]
        owners = []
        for rule in sorted(filter(None, deciding), key=lambda rule: rule.line, reverse=True):
            owners += rule.owners
        return list(dict.fromkeys(owners))


def _deciding_rule(section: list[_Rule], path: str) -> _Rule | None:
    """Return a section's last rule for a path, even if it names nobody. No rule takes an exclusion back."""
    if any(rule.is_exclusion and rule.matches(path) for rule in section):
        return None
    return next((rule for rule in reversed(section) if rule.matches(path)), None)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is neither blank nor a comment."""
    for number, line in enumerate(text.split("\n"), start=1):
        content = line.strip()
        if content and not content.startswith("#"):
            yield number, content


def _words(line: str) -> list[str]:
    return _WORD_WITH_ESCAPES.findall(line) or [""]


def _needs_gitlab(line: str) -> bool:
    """Return whether a line opens a section, is an exclusion, or names a role."""
    section = _GITLAB_SECTION.fullmatch(line)
    if section:
        return not section["rest"][:1].strip()  # `[Dd]ocs/` is meant as a range
    return line.startswith("!") or any(word.startswith("@@") for word in _words(line)[1:])


def _github_rules(text: str) -> Iterator[_Rule]:
    """Yield the rules that GitHub reads. It skips a line with invalid syntax."""
    for number, line in _lines(text):
        pattern, *owners = _words(re.sub(r"\s#.*", "", line))
        if _GITHUB_UNSUPPORTED.search(pattern) or not all(map(_GITHUB_OWNER.fullmatch, owners)):
            continue
        # Unlike in .gitignore, `docs/*` stops at the folder's own files.
        matches = _file_matcher(pattern) if pattern.endswith("/*") else gitignore([pattern]).match_file
        yield _Rule(line=number, matches=matches, owners=owners)


def _gitlab_rules(text: str) -> Iterator[_Rule]:
    """Yield the rules that GitLab reads. It passes over words that are no owners, and has no comments after a rule."""
    section = ""
    default_owners: list[str] = []
    for number, line in _lines(text):
        heading = _GITLAB_SECTION.fullmatch(line)
        if heading:
            section = heading["name"].strip().casefold()
            default_owners = _GITLAB_OWNER.findall(heading["rest"])
        elif not line.startswith(("[", "^[")):  # a heading that does not parse is ignored
            pattern, *words = _words(line)
            yield _Rule(
                line=number,
                matches=_file_matcher(_gitlab_glob(pattern.removeprefix("!"))),
                owners=_GITLAB_OWNER.findall(" ".join(words)) or default_owners,
                section=section,
                is_exclusion=pattern.startswith("!"),
            )


def _gitlab_glob(pattern: str) -> str:
    """Return the glob, from the top, for the files that a pattern means to GitLab, which uses Ruby's `fnmatch`."""
    if not pattern.startswith("/"):
        pattern = f"/**/{pattern}"
    if pattern.endswith("/"):
        return f"{pattern}**/*"
    if pattern.endswith("/**"):
        return pattern.removesuffix("*")  # only `**/` crosses folders
    return pattern


def _file_matcher(glob: str) -> _Matcher:
    """Return a test of whether a glob matches a file itself, and not merely a folder that the file is in."""
    spec = gitignore([glob + _END_OF_PATH])
    return lambda path: spec.match_file(path + _END_OF_PATH)
