"""Seeded sites full of links, made without knowing which of the links are dead.

Each link has a line of its own and a label such as `L17` as its text, which finds it again in the built HTML.
Any such label in any file counts, so a test may write more links by hand, with `site.label()`.
"""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import NamedTuple

import yaml

from tests.renderers.differential.spellings import spell_address, spell_anchor

LABEL = re.compile(r"(?<![\w#/-])L\d+\b")

# No two of these share a route in any generator.
PAGES = (
    "index.md",
    "intro.md",
    "FAQ.md",
    "v1.2.md",
    "guide/index.md",
    "guide/setup.md",
    "guide/Getting Started.md",
    "guide/deep/setup.md",
    "guide/deep/max_size.md",
    "api/README.md",
    "api/client.config.md",
    "Release Notes/2024-01.md",
    "Release Notes/café.md",
)
ABSENT_PAGES = ("gone.md", "setup.md", "guide/intro.md", "guide/stup.md", "guide/deep/index.md", "nowhere/index.md")
HEADINGS = (
    "Install",
    "Getting started",
    "Read & write",
    "What's new?",
    "The `max_size` option",
    "`server.port`",
    "An *early* and **bold** look",
    "Some _stressed_ words",
    "Café crème",
    "Größe",
    "2 ways to start",
    "1.2. Numbered steps",
    "Version 3.0 (beta)",
    "Input/output: files, pipes",
    "Before - after",
    "C++ and C#",
    "snake_case and CamelCase",
)


@dataclass(kw_only=True)
class SeededPage:
    """One page. A test may change any part before the site's files are made."""

    path: str  # from the folder of the pages
    title: str = ""  # the main heading; none if empty
    headings: list[str] = field(default_factory=list)
    front_matter: dict[str, object] = field(default_factory=dict)
    blocks: list[str] = field(default_factory=list)  # what follows the title, the headings included

    def text(self) -> str:
        parts = []
        if self.front_matter:
            parts.append(f"---\n{yaml.safe_dump(self.front_matter, allow_unicode=True)}---")
        if self.title:
            parts.append(f"# {self.title}")
        return "\n\n".join([*parts, *self.blocks]) + "\n"


class Draw(NamedTuple):
    """What was drawn for one link. A form turns it into a line, and may spell the address in its own way."""

    label: str
    source: str  # the page that holds the link, from the folder of the pages
    target: str  # the page that is meant, which may be absent
    address: str  # one spelling of `target`, percent-encoded; empty for a link within the page
    fragment: str  # with its `#`, or empty
    random: Random


LinkForm = Callable[[Draw], str]


def markdown_link(draw: Draw) -> str:
    """The default form."""
    return f"[{draw.label}]({draw.address}{draw.fragment})"


def html_link(draw: Draw) -> str:
    """A link in raw HTML, which most generators leave as it is."""
    return f'See <a href="{draw.address}{draw.fragment}">{draw.label}</a>.'


class SeededLink(NamedTuple):
    """Where a label stands in the repository, and all of that line."""

    label: str
    file: str
    line: int
    text: str


class SeededSite:
    """The sources of a site. The same arguments give the same site.

    - `folder` holds the pages, as a path from the top of the repository.
    - `pages` and `absent` are the paths in it that links aim at. Only `pages` are written.
    - `forms` write the links. Name a form twice to draw it twice as often.
    - `spell` makes the address that a form gets. Wrap `spell_address` to add a base path, or to favour a style.

    Afterwards, change `site.pages[path]` to give a page front matter or more blocks,
    and put the configuration and all else into `site.other_files`.
    """

    def __init__(
        self,
        seed: int,
        *,
        folder: str,
        pages: Sequence[str] = PAGES,
        absent: Sequence[str] = ABSENT_PAGES,
        headings: Sequence[str] = HEADINGS,
        forms: Sequence[LinkForm] = (markdown_link,),
        spell: Callable[[Random, str, str], str] = spell_address,
        links_per_page: int = 48,
        other_files: Mapping[str, str] | None = None,
    ) -> None:
        self.random = Random(seed)
        self.folder = folder
        self.other_files = dict(other_files or {})  # by their paths from the top of the repository
        self._absent = absent
        self._headings = headings
        self._forms = forms
        self._spell = spell
        self._numbers = count(1)
        self.pages = {path: self._page_without_links(path, number) for number, path in enumerate(pages, 1)}
        for page in self.pages.values():
            page.blocks += self.link_lines(page.path, links_per_page)

    def label(self) -> str:
        """Return a label that no link has yet."""
        return f"L{next(self._numbers)}"

    def link_lines(self, source: str, number: int) -> list[str]:
        """Return more links, spelt as on the page `source`. Use them for a file that the page includes."""
        return [self.random.choice(self._forms)(self.draw(source)) for _ in range(number)]

    def draw(self, source: str) -> Draw:
        """Draw a link from the page `source`: to itself, to an absent page, or most often to any page."""
        chance = self.random.random()
        if chance < 0.15:
            target, address = source, ""
        else:
            target = self.random.choice(self._absent if chance < 0.25 else list(self.pages))
            address = self._spell(self.random, source, target)
        fragment = ""
        if not address or self.random.random() < 0.55:
            fragment = "#" + spell_anchor(self.random, self._heading_for(target))
        return Draw(
            label=self.label(), source=source, target=target, address=address, fragment=fragment, random=self.random
        )

    def files(self) -> dict[str, str]:
        """Return the text of each file, by its path from the top of the repository."""
        written = {posixpath.join(self.folder, path): page.text() for path, page in self.pages.items()}
        return written | self.other_files

    def links(self) -> list[SeededLink]:
        """Return each labelled link in the files as they are now."""
        links = []
        for file, text in self.files().items():
            for number, line in enumerate(text.split("\n"), 1):
                links += [SeededLink(label=label, file=file, line=number, text=line) for label in LABEL.findall(line)]
        return links

    def _page_without_links(self, path: str, number: int) -> SeededPage:
        headings = self.random.sample(self._headings, min(5, len(self._headings)))
        headings.append(self.random.choice(headings))
        blocks = [f"{self.random.choice(['##', '###'])} {heading}" for heading in headings[1:]]
        return SeededPage(path=path, title=f"Page {number}", headings=headings, blocks=[f"## {headings[0]}", *blocks])

    def _heading_for(self, target: str) -> str:
        """Return a heading of the target, its title, or now and then any heading."""
        if target not in self.pages or self.random.random() < 0.15:
            return self.random.choice(self._headings)
        page = self.pages[target]
        return self.random.choice([*page.headings, page.title])
