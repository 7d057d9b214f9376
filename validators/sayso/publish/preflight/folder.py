"""A folder that is about to be published, read once and on every core."""

import os
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from sayso.base.config import Preflight
from sayso.base.globs import Globs
from sayso.base.processes import map_in_parallel
from sayso.leaks.scanner import Leak, Scanner
from sayso.publish.preflight import html
from sayso.publish.preflight.addresses import Site
from sayso.publish.preflight.crawling import Robots, Sitemaps
from sayso.publish.preflight.html import Page

_LARGEST = 200_000_000
_ARCHIVES = (".zip", ".whl", ".jar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".pdf", ".docx", ".xlsx", ".pptx")


class Examined(NamedTuple):
    leaks: list[Leak]
    page: Page | None = None
    problem: str = ""  # completes "The file ..."
    is_template: bool = False


class Outgoing:
    """Paths are from the folder. Every file counts, whatever git ignores."""

    def __init__(self, folder: Path, settings: Preflight) -> None:
        self.folder, self.settings = folder, settings
        self.unreadable: dict[str, str] = {}
        self.escaping: list[str] = []  # symlinks that lead out
        self.repositories: list[str] = []
        self.files = {*self._walk("", frozenset())}
        excluded = Globs(settings.exclude)
        self.checked = sorted(path for path in self.files if not excluded.match(path))
        self.scanner = Scanner(settings.terms, settings.allow, self.files)
        html.prepare()
        # In a built site, a placeholder that is left over is a fault.
        is_source = self.files.isdisjoint(("index.html", "index.htm"))
        examined = map_in_parallel(partial(_examine, folder, self.scanner, is_source), self.checked)
        self.templates = 0
        self.leaks: dict[str, list[Leak]] = {}
        self.pages: dict[str, Page] = {}
        for path, (leaks, page, problem, is_template) in zip(self.checked, examined, strict=True):
            self.leaks[path] = leaks
            self.templates += is_template
            self.pages |= {path: page} if page else {}
            self.unreadable |= {path: problem} if problem else {}

    @property
    def archives(self) -> list[str]:
        return [path for path in self.checked if path.lower().endswith(_ARCHIVES) and path[:-3] not in self.files]

    @cached_property
    def robots(self) -> Robots:
        return Robots(self.text("robots.txt"))

    @cached_property
    def sitemaps(self) -> Sitemaps:
        return Sitemaps(self.files, self.content, self.robots)

    @cached_property
    def site(self) -> Site:
        return Site(self.files, self.pages, self.settings.url, [entry.url for entry in self.sitemaps.entries])

    @cached_property
    def searchable(self) -> dict[str, Page]:
        """The pages that stand for themselves in a search engine."""
        pages = ((path, page) for path, page in self.proper.items() if not page.noindex)
        return {path: page for path, page in pages if self.site.canonical_file(path) in (path, None)}

    @cached_property
    def proper(self) -> dict[str, Page]:
        """Without fragments, redirects and the pages for errors and for search results."""
        pages = ((path, page) for path, page in self.pages.items() if page.is_whole and not page.redirect)
        return {path: page for path, page in pages if not (html.is_error_page(path) or html.is_search_page(path, page))}

    def content(self, path: str) -> bytes:
        return (self.folder / path).read_bytes() if path in self.files and path not in self.unreadable else b""

    def text(self, path: str) -> str:
        return html.decoded(self.content(path))

    def _walk(self, folder: str, above: frozenset[str]) -> Iterator[str]:
        real = os.path.realpath(self.folder / folder)
        try:
            entries = [] if real in above else sorted(os.scandir(real), key=lambda entry: entry.name)
        except OSError as error:
            self.unreadable[folder or "."] = f"cannot be listed: {error.strerror}"
            return
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(self.folder):
                self.escaping.append(path)
            elif entry.name == ".git":
                self.repositories.append(path)
            elif os.path.isdir(entry):
                yield from self._walk(path, above | {real})
            elif os.path.isfile(entry):
                yield path
            else:
                self.unreadable[path] = "is no regular file, or a symlink to nothing"


def _examine(folder: Path, scanner: Scanner, is_source: bool, path: str) -> Examined:
    try:
        if (folder / path).stat().st_size > _LARGEST:
            return Examined([], problem="is over the limit of 200 MB")
        content = (folder / path).read_bytes()
    except OSError as error:
        return Examined([], problem=f"cannot be read: {error.strerror}")
    text = html.decoded(content)
    if not path.lower().endswith((".html", ".htm", ".xhtml")):
        return Examined(scanner.leaks(text, path))
    if text.count("\0", 0, 1000) > 2:
        return Examined(scanner.leaks(text, path), problem="holds binary data")
    if html.is_too_deep(text):
        return Examined(scanner.leaks(text, path), problem="leaves 10,000 elements or more open")
    page, visible = html.read(text, with_text=scanner.has_terms)
    if is_source and html.is_template(text, page):
        return Examined(scanner.leaks(text, path, visible), is_template=True)
    return Examined(scanner.leaks(text, path, visible), page)
