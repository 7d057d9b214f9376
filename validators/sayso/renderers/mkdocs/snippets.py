"""What `--8<--` lines bring into a MkDocs page."""

import re
import textwrap
from typing import NamedTuple

from sayso.base.files import Unreadable
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.renderers.contract import ProjectView
from sayso.renderers.mkdocs.config import MkDocsConfig
from sayso.renderers.verdicts import LinkProblem, LinkVerdict, Reference, UncheckedReason

_MAX_DEPTH = 16
_MAX_PARTS = 2000
# `file.md`, `file.md:3:9,12:` or `file.md:section`
_SNIPPET_NAME = re.compile(r"(?P<path>.*?)(?::(?P<ranges>[-\d:,]{0,200})|:(?P<section>[a-z][\w-]*))?", re.IGNORECASE)
# `--8<-- [start:section]`
_SECTION_MARKER = re.compile(r"8<-+[ \t]+\[[ \t]*(?P<edge>start|end)[ \t]*:[ \t]*(?P<section>[\w-]+)[ \t]*\]")
_LINE_NUMBER = re.compile(r"-?\d{1,9}")


class Composition(NamedTuple):
    """A page together with all that it includes."""

    path: str
    parts: list[tuple[str, Page]]  # the page itself first, then each file that it includes
    headings: list[Heading]
    includes: list[Reference]


class _Selection(NamedTuple):
    """What the name of a snippet asks for: a file, and perhaps some lines or one section of it."""

    path: str
    ranges: str = ""
    section: str = ""


class Snippets:
    """Finds, reads and assembles the snippets of one site."""

    def __init__(self, project: ProjectView, config: MkDocsConfig) -> None:
        self._project = project
        self._config = config
        self._parsed: dict[tuple[str, str], Page | None] = {}

    def compose(self, path: str, page: Page) -> Composition:
        """Return the page with its snippets, and with those that the site appends to every page."""
        composition = Composition(path=path, parts=[], headings=[], includes=[])
        self._add_part(composition, path, page, chain=())
        for name in self._config.appended_snippets:
            file = self._locate(name).target
            if not file:
                continue
            part = self._parse(file, name)
            if part:
                self._add_part(composition, file, part, chain=(name,))
        return composition

    def _add_part(self, composition: Composition, file: str, part: Page, chain: tuple[str, ...]) -> None:
        """Add a file and what it includes. The `chain` holds the names of the snippets that led to it."""
        composition.parts.append((file, part))
        items: list[Heading | Include] = [*part.headings, *part.includes]
        for item in sorted(items, key=lambda item: item.line):
            if isinstance(item, Heading):
                composition.headings.append(item)
            elif item.target not in chain:  # the extension skips a snippet that includes itself
                link = Link.on_line("include", item.target, item.line)
                verdict = self._include(composition, item, chain)
                composition.includes.append(Reference(page=composition.path, file=file, link=link, verdict=verdict))

    def _include(self, composition: Composition, include: Include, chain: tuple[str, ...]) -> LinkVerdict:
        """Add one snippet if that is possible, and return the verdict on the line that asks for it."""
        verdict = self._locate(include.target)
        if not verdict.sound or verdict.target is None:
            return verdict
        if len(chain) >= _MAX_DEPTH:
            return _refused(verdict, f"is nested over {_MAX_DEPTH} deep, which is the limit")
        if len(composition.parts) > _MAX_PARTS:
            return _refused(verdict, f"is one of over {_MAX_PARTS:,}, which is the limit")
        if include.in_code and ":" not in include.target:
            return verdict
        part = self._parse(verdict.target, include.target)
        if part is None:
            return _refused(verdict, "has no such section, or cannot be read")
        if not include.in_code:
            self._add_part(composition, verdict.target, part, chain=(*chain, include.target))
        return verdict

    def _locate(self, name: str) -> LinkVerdict:
        if name.startswith(("http://", "https://")):
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        tree = self._project.tree
        path = _selection(name).path
        candidates = []
        # MkDocs is often run from the project's root, with `-f`.
        for working_folder in (self._config.home or ".", "."):
            for base in self._config.snippet_folders:
                candidates.append(tree.join("", f"{working_folder}/{base}/{path}"))
        for file in candidates:
            if tree.is_file(file):
                return LinkVerdict(file)
        sought = candidates[0] if candidates else None
        return _refused(LinkVerdict(sought), "does not exist")

    def _parse(self, file: str, name: str) -> Page | None:
        """Return the part of a file that a snippet's name selects, or None if it cannot be had."""
        from sayso.markdown.parse import parse_text

        if (file, name) not in self._parsed:
            try:
                text = _selected_text(self._project.read(file).text, _selection(name))
            except Unreadable:
                text = None
            self._parsed[file, name] = None if text is None else parse_text(text, file, self._config.dialect)
        return self._parsed[file, name]


def path_in_snippet_name(name: str) -> str:
    """Return a snippet's name without its selection of lines or of a section."""
    return _selection(name).path


def _refused(verdict: LinkVerdict, reason: str) -> LinkVerdict:
    return verdict._replace(problem=LinkProblem.BAD_INCLUDE, detail=reason)


def _selection(name: str) -> _Selection:
    match = _SNIPPET_NAME.fullmatch(name)
    if not match:
        return _Selection(name)
    return _Selection(path=match["path"], ranges=match["ranges"] or "", section=match["section"] or "")


def _selected_text(text: str, selection: _Selection) -> str | None:
    """Return the text with all but the selected lines emptied, so that line numbers stay those of the file."""
    lines = text.split("\n")
    if selection.section:
        kept = _indexes_in_section(lines, selection.section)
    elif selection.ranges:
        kept = _indexes_in_ranges(lines, selection.ranges)
    else:
        return text
    if kept is None:
        return None
    selected = [line if index in kept else "" for index, line in enumerate(lines)]
    return textwrap.dedent("\n".join(selected))


def _indexes_in_section(lines: list[str], section: str) -> set[int] | None:
    edges = {}
    for index, line in enumerate(lines):
        marker = _SECTION_MARKER.search(line)
        if marker and marker["section"] == section:
            edges[marker["edge"]] = index
    if "start" not in edges:
        return None
    return set(range(edges["start"] + 1, edges.get("end", len(lines))))


def _indexes_in_ranges(lines: list[str], ranges: str) -> set[int]:
    """Lines count from 1, a negative number counts from the end, and either end may be left out."""
    indexes: set[int] = set()
    for line_range in ranges.split(","):
        first, last, *_ = f"{line_range}:".split(":")
        start = _line_number(first)
        if start is not None and start > 0:
            start -= 1
        indexes.update(range(len(lines))[start : _line_number(last)])
    return indexes


def _line_number(text: str) -> int | None:
    return int(text) if _LINE_NUMBER.fullmatch(text) else None
