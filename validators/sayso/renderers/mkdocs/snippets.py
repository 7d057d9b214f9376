"""What `--8<--` lines bring into a MkDocs page."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.files import Unreadable
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.renderers.contract import ProjectView
from sayso.renderers.mkdocs.config import MkDocsSite
from sayso.renderers.verdicts import Problem, Unchecked, Verdict

MAX_DEPTH = 16

_MAX_PARTS = 2000
_SELECTION = re.compile(r"(.*?)(?::([-\d:,]*)|:([a-z][\w-]*))?", re.IGNORECASE)
_MARKER = re.compile(r"8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([\w-]+)[ \t]*\]")


class Composition(NamedTuple):
    parts: list[tuple[str, Page]]  # the page itself first, then each file that it includes
    headings: list[Heading]
    includes: list[tuple[str, Link, Verdict]]


class Snippets:
    def __init__(self, project: ProjectView, site: MkDocsSite) -> None:
        self._project, self._site = project, site
        self._parsed: dict[tuple[str, str], Page | None] = {}

    def compose(self, path: str, page: Page) -> Composition:
        whole = Composition([], [], [])
        self._add(whole, path, page, ())
        for name in self._site.appended:
            if (file := self._find(name).target) and (part := self._part(file, name)):
                self._add(whole, file, part, (name,))
        return whole

    def _add(self, whole: Composition, file: str, page: Page, chain: tuple[str, ...]) -> None:
        whole.parts.append((file, page))
        items: list[Heading | Include] = [*page.headings, *page.includes]
        for item in sorted(items, key=lambda item: item.line):
            if isinstance(item, Heading):
                whole.headings.append(item)
            elif item.target not in chain:  # the extension skips a snippet that includes itself
                link = Link("include", item.target, item.line, 1, item.line, 1, item.target)
                whole.includes.append((file, link, self._include(whole, item, chain)))

    def _include(self, whole: Composition, include: Include, chain: tuple[str, ...]) -> Verdict:
        verdict = self._find(include.target)
        if not verdict.sound or verdict.target is None:
            return verdict
        if len(chain) >= MAX_DEPTH or len(whole.parts) > _MAX_PARTS:
            limit = f"nested over {MAX_DEPTH} deep" if len(chain) >= MAX_DEPTH else f"one of over {_MAX_PARTS:,}"
            return verdict._replace(problem=Problem.BAD_INCLUDE, detail=f"is {limit}, which is the limit")
        if include.in_code and ":" not in include.target:
            return verdict
        if (part := self._part(verdict.target, include.target)) is None:
            return verdict._replace(problem=Problem.BAD_INCLUDE, detail="has no such section, or cannot be read")
        if not include.in_code:
            self._add(whole, verdict.target, part, (*chain, include.target))
        return verdict

    def _find(self, name: str) -> Verdict:
        if re.match(r"https?://", name):
            return Verdict(unchecked=Unchecked.EXTERNAL)
        tree, path = self._project.tree, _split(name)[0]
        # MkDocs is often run from the project's root, with `-f`.
        starts = [f"{home or '.'}/{base}" for home in (self._site.home, "") for base in self._site.snippet_folders]
        candidates = [tree.join("", f"{start}/{path}") for start in starts]
        if found := next(filter(tree.is_file, candidates), None):
            return Verdict(found)
        return Verdict(next(iter(candidates), None), Problem.BAD_INCLUDE, detail="does not exist")

    def _part(self, file: str, name: str) -> Page | None:
        from sayso.markdown.parse import parse_text

        if (file, name) not in self._parsed:
            try:
                text = _selected(self._project.read(file).text, *_split(name)[1:])
            except Unreadable:
                text = None
            self._parsed[file, name] = None if text is None else parse_text(text, file, self._site.dialect)
        return self._parsed[file, name]


def _split(name: str) -> tuple[str, str, str]:
    """The path, the line ranges and the section."""
    found = _SELECTION.fullmatch(name)
    return (found[1], found[2] or "", found[3] or "") if found else (name, "", "")


def _selected(text: str, ranges: str, section: str) -> str | None:
    """The text with every other line emptied, so that line numbers stay those of the file."""
    lines = text.split("\n")
    if section:
        marks = {mark[1]: n for n, line in enumerate(lines) if (mark := _MARKER.search(line)) and mark[2] == section}
        if "start" not in marks:
            return None
        kept = set(range(marks["start"] + 1, marks.get("end", len(lines))))
    elif ranges:
        kept = set(_numbers(ranges, len(lines)))
    else:
        return text
    return textwrap.dedent("\n".join(line if n in kept else "" for n, line in enumerate(lines)))


def _numbers(ranges: str, count: int) -> Iterator[int]:
    for span in ranges.split(","):
        first, last, *_ = [int(n) if re.fullmatch(r"-?\d{1,9}", n) else None for n in f"{span}:".split(":")]
        yield from range(count)[first - 1 if first and first > 0 else first : last]
