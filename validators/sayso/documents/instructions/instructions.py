"""The files that agents load as instructions, and the paths that those name outside of links."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import basename, is_markdown, parent
from sayso.filetree import Kind, Tree
from sayso.project.project import Project

IMPORTING = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
MAX_HOPS = 4

_IMPORT = re.compile(r"(?<![^\s(])@((?:[\w./-]|\\ )*[\w/])(?![\w/-]*[*{<$@])")
# `@scope/package`, `@team` and `@app.route` are no imports.
_IMPORTABLE = re.compile(r"^\.\.?/|\.(?:md|mdx|mdc|txt|rst|json|ya?ml|toml)$", re.IGNORECASE)
_PATH = re.compile(r"(?:\./)?([\w.-]+)/(?:[\w.-]+/)*(?:[\w-][\w.-]*\.[A-Za-z]\w{0,5})?")
_EXAMPLE = re.compile(
    r"\b(?:foo|bar|baz|x{1,4}|n{3,4}|yyyy|name|(?:my|your|some|new|example)(?:[_-]\w+)?)\b|\.\.\.", re.I
)
_NOT_YET_THERE = re.compile(
    r"\b(?:(?:creat|generat|writ|sav|produc|remov|delet)(?:e|es|ed|ing|ten)|add(?:s|ed|ing)?|outputs?"
    r"|never|not|no|if|e\.g|examples?|such as|like)\b",
    re.IGNORECASE,
)


class Mention(NamedTuple):
    file: str
    line: int
    written: str
    target: str
    is_import: bool
    hops: int = 0  # how many imports lead here, this one included


def mentions(project: Project) -> Iterator[Mention]:
    """The imports and quoted paths in instructions and skills, and in what those import."""
    names = tuple(f"/{name}" for name in (*IMPORTING, "SKILL.md", "copilot-instructions.md"))
    files = [path for path in project.pages if f"/{path}".endswith(names) and project.pages.is_readable(path)]
    if not files:
        return
    from sayso.markdown.scan import prose_and_code_spans

    hops = dict.fromkeys(files, 0)
    for file in (pending := list(files)):  # the list grows as it is read, nearest imports first
        text = project.text_or_nothing(file)
        lines, body_line = text.split("\n"), project.page(file).body_line
        for is_code, content, line in prose_and_code_spans(text):
            if line < body_line:
                continue
            if is_code and (target := _quoted_path(project.tree, file, content, lines[line - 1])):
                yield Mention(file, line, content, target, is_import=False)
            elif not is_code and (hops[file] or basename(file) in IMPORTING):
                for written, target in _imports(project.tree, file, content):
                    yield Mention(file, line, written, target, is_import=True, hops=hops[file] + 1)
                    if is_markdown(target) and project.tree.is_file(target) and target not in hops:
                        hops[target] = hops[file] + 1
                        pending.append(target)


def _imports(tree: Tree, file: str, text: str) -> Iterator[tuple[str, str]]:
    for match in _IMPORT.finditer(text):
        path = match[1].replace("\\ ", " ")
        target = None if path.startswith("/") else tree.join(parent(file), path)
        in_a_real_folder = "." in basename(path) and "/" in path and tree.is_folder(parent(target or ""))
        if target and (_IMPORTABLE.search(path) or in_a_real_folder):
            yield match[1], target


def _quoted_path(tree: Tree, file: str, code: str, line: str) -> str | None:
    """The file that a code span names, if it plainly names one that should be in this repository."""
    found = _PATH.fullmatch(code)
    if not found or _EXAMPLE.search(code) or _NOT_YET_THERE.search(line.replace(code, "")):
        return None
    # A skill is used in other people's repositories: only its own folders can be judged.
    starts = [parent(file)] if basename(file) == "SKILL.md" else [parent(file), ""]
    targets = [
        path for start in starts if tree.is_folder(tree.join(start, found[1])) and (path := tree.join(start, code))
    ]
    return next((path for path in targets if tree.find(path).kind is not Kind.MISSING), next(iter(targets), None))
