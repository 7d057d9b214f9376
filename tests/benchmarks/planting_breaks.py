"""Chooses links, misspells them, and tells from a tool's reports whether it noticed."""

import posixpath
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import unquote

from tests.benchmarks.planting_prose import ProseLink, internal_links

KINDS = ("page", "anchor", "file")
PAGE_ENDINGS = ("", ".md", ".mdx", ".markdown", ".html", ".rst")


class Break(NamedTuple):
    """A link that gets the letters `typo` at `offset` of its address. No other break has the same letters."""

    kind: str
    file: str
    link: ProseLink
    offset: int
    is_alone: bool  # on its line
    typo: str = ""

    @property
    def address(self) -> str:
        return self.link.address[: self.offset] + self.typo + self.link.address[self.offset :]


class Report(NamedTuple):
    """A tool's complaint about a link."""

    file: str
    line: int
    target: str  # in the tool's own spelling


class Outcome(StrEnum):
    FOUND = "found"
    FLAGGED_BEFORE = "flagged before"  # the tool complains about this link, broken or not
    MISSED = "missed"


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def choose_breaks(root: Path, files: list[str], *, per_kind: int, seed: int) -> list[Break]:
    """Draw up to `per_kind` breaks of each kind, and no two on one line."""
    candidates = [candidate for file in files for candidate in _candidates(root, file)]
    Random(seed).shuffle(candidates)
    typos = (f"q{''.join(letters)}z" for letters in product(ascii_lowercase, repeat=3))
    room = dict.fromkeys(KINDS, per_kind)
    chosen = {}
    for candidate in candidates:
        place = (candidate.file, candidate.link.line)
        if room[candidate.kind] and place not in chosen:
            room[candidate.kind] -= 1
            chosen[place] = candidate._replace(typo=next(typos))
    return [chosen[place] for place in sorted(chosen)]


def plant(root: Path, breaks: list[Break]) -> None:
    for planted in breaks:
        lines = read(root / planted.file).split("\n")
        line = lines[planted.link.line - 1]
        column = planted.link.column + planted.offset
        lines[planted.link.line - 1] = line[:column] + planted.typo + line[column:]
        (root / planted.file).write_bytes("\n".join(lines).encode(errors="surrogateescape"))


def outcome(planted: Break, before: set[Report], after: set[Report]) -> Outcome:
    """Compare a tool's reports on the site as it was with those on the planted site."""
    line = planted.link.line
    earlier = {report for report in before if report.file == planted.file}
    if any(report.line == line and _is_about(report, planted) for report in earlier):
        return Outcome.FLAGGED_BEFORE
    for report in sorted(report for report in after - before if report.file == planted.file):
        # Some tools report a definition where it is used, and then only the typo tells which link is meant.
        if report._replace(target=report.target.replace(planted.typo, "")) in earlier:
            if planted.typo in report.target:
                return Outcome.FLAGGED_BEFORE
        elif report.line == line or planted.typo in report.target:
            return Outcome.FOUND
    return Outcome.MISSED


def _is_about(report: Report, planted: Break) -> bool:
    """Tell whether a report on the break's line is about its link, and not about a neighbour."""
    if planted.is_alone:
        return True
    path, _, fragment = unquote(planted.link.address).partition("#")
    reported_path, _, reported_fragment = unquote(report.target).partition("#")
    if reported_fragment and reported_fragment != fragment:
        return False
    if not path or not reported_path:
        return bool(reported_fragment)
    return posixpath.basename(reported_path.rstrip("/")) == posixpath.basename(path.rstrip("/"))


def _candidates(root: Path, file: str) -> Iterator[Break]:
    links = list(internal_links(read(root / file), is_mdx=file.endswith(".mdx")))
    lines = [link.line for link in links]
    for link in links:
        for kind, offset in _places_for_a_typo(link):
            yield Break(kind=kind, file=file, link=link, offset=offset, is_alone=lines.count(link.line) == 1)


def _places_for_a_typo(link: ProseLink) -> Iterator[tuple[str, int]]:
    """Yield the end of the last name in the path, and the end of the anchor."""
    if link.form == "myst label":
        yield "anchor", len(link.address)
        return
    rest, _, fragment = link.address.partition("#")
    path = rest.partition("?")[0].rstrip("/")
    name, ending = posixpath.splitext(path)
    if not re.fullmatch(r"\.[A-Za-z]\w{0,7}", ending) or rest.endswith("/"):
        name, ending = path, ""
    is_page = ending.lower() in PAGE_ENDINGS
    if re.search(r"\w$", name):
        yield "page" if is_page else "file", len(name)
    if is_page and re.fullmatch(r"[\w%][\w%.:-]*", fragment):
        yield "anchor", len(link.address)
