"""The files that agents load as instructions, and the paths that those name outside of links."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sayso.base.paths import SKILL_FILE, basename, is_markdown, is_skill, parent
from sayso.filetree import EntryKind, FileTree
from sayso.project.project import Project

MAX_IMPORT_HOPS = 4  # how long a chain of imports an agent follows

_LONG_LINE = 2000  # characters

_FILES_WITH_IMPORTS = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_INSTRUCTION_FILES = (*_FILES_WITH_IMPORTS, SKILL_FILE, "copilot-instructions.md")

# Many projects have no instructions, so these patterns are compiled on first use.
# `@scope/package`, `@team` and `@app.route` are no imports.
_PLAINLY_A_FILE = r"(?i)^\.\.?/|\.(?:md|mdx|mdc|txt|rst|json|ya?ml|toml)$"
_RELATIVE_PATH = r"""(?x)
    (?:\./)?
    (?P<first_folder>(?:\.\./)*[\w.-]+)/    # with `..` alone, any sibling checkout would start in a real folder
    (?:[\w.-]+/)*
    (?:[\w-][\w.-]*\.[A-Za-z]\w{0,5})?   # a file with a suffix, unless the path names a folder
"""
_PLACEHOLDER = r"""(?ix)
      \b (?: foo | bar | baz | x{1,4} | n{3,4} | yyyy | name ) \b
    | \b (?:my|your|some|new|example) (?:[_-]\w+)? \b
    | \.\.\.
"""
_HINT_THAT_PATH_MAY_BE_ABSENT = r"""(?ix)
    \b(?:
        (?:creat|generat|writ|sav|produc|remov|delet)(?:e|es|ed|ing|ten) | add(?:s|ed|ing)? | outputs?
      | never | not | no | if
      | e\.g | examples? | such[ ]as | like
    )\b
"""


class PathMention(NamedTuple):
    """An import, or a path in a code span, in an agent's instructions."""

    file: str
    line: int
    written: str
    target: str  # the path from the project's root
    is_import: bool
    hops: int = 0  # how many imports lead here, this one included


def find_mentions(project: Project) -> Iterator[PathMention]:
    """Yield the imports and quoted paths in instructions and skills, and in what those import, nearest first."""
    pages = project.pages
    # `endswith` is the cheap test, and nearly every page fails it.
    candidates = [path for path in pages if path.endswith(_INSTRUCTION_FILES)]
    files = [path for path in candidates if basename(path) in _INSTRUCTION_FILES and pages.is_readable(path)]
    pages.fetch(files)
    hops = dict.fromkeys(files, 0)
    pending = deque(files)
    while pending:
        file = pending.popleft()
        for mention in _mentions_in(project, file, hops[file]):
            yield mention
            target = mention.target
            if mention.is_import and is_markdown(target) and project.tree.is_file(target) and target not in hops:
                hops[target] = mention.hops
                pending.append(target)


def is_dead_path(tree: FileTree, mention: PathMention) -> bool:
    """Return whether a mention quotes a path that does not exist, and is not meant to be absent."""
    if mention.is_import:
        return False
    return tree.find(mention.target).kind is EntryKind.MISSING and not tree.is_meant_to_be_absent(mention.target)


def _mentions_in(project: Project, file: str, hops: int) -> Iterator[PathMention]:
    """Yield the mentions in one file, to which this many imports lead."""
    from sayso.documents.instructions.imports import imports_in_prose
    from sayso.markdown.scan import prose_and_code_spans

    text = project.text_or_nothing(file)
    lines = text.split("\n")
    body_line = project.page(file).body_line
    may_import = hops > 0 or basename(file) in _FILES_WITH_IMPORTS
    for is_code, content, line in prose_and_code_spans(text):
        if line < body_line:
            continue
        if is_code:
            target = _quoted_target(project.tree, file, content, lines[line - 1])
            if target:
                yield PathMention(file=file, line=line, written=content, target=target, is_import=False)
        elif may_import:
            for written, path in imports_in_prose(content):
                target = _import_target(project.tree, file, path)
                if target:
                    yield PathMention(
                        file=file, line=line, written=written, target=target, is_import=True, hops=hops + 1
                    )


def _import_target(tree: FileTree, file: str, path: str) -> str | None:
    """Return the file that `@path` names, if it plainly names one in this repository."""
    if path.startswith("/"):
        return None
    target = tree.join(parent(file), path)
    if not target:
        return None
    is_in_real_folder = "." in basename(path) and "/" in path and tree.is_folder(parent(target))
    if is_in_real_folder or re.search(_PLAINLY_A_FILE, path):
        return target
    return None


def _quoted_target(tree: FileTree, file: str, code: str, line: str) -> str | None:
    """Return the file that a code span names, if it plainly names one that should be in this repository."""
    path = re.fullmatch(_RELATIVE_PATH, code)
    if not path or re.search(_PLACEHOLDER, code) or _may_be_absent(code, line):
        return None
    starts = [parent(file)]
    # A skill is used in other people's repositories: only its own folders can be judged.
    if not is_skill(file):
        starts.append("")
    first_missing = None
    for start in starts:
        if not tree.is_folder(tree.join(start, path["first_folder"])):
            continue
        target = tree.join(start, code)
        if not target:
            continue
        if tree.find(target).kind is not EntryKind.MISSING:
            return target
        if first_missing is None:
            first_missing = target
    return first_missing


def _may_be_absent(code: str, line: str) -> bool:
    """Return whether the words around a path hint that it need not exist."""
    if len(line) > _LONG_LINE:
        return _has_hint(line)  # once, for all the paths on it
    return _has_hint(line.replace(code, ""))


@lru_cache(maxsize=1)
def _has_hint(text: str) -> bool:
    return re.search(_HINT_THAT_PATH_MAY_BE_ABSENT, text) is not None
