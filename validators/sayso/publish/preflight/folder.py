"""Reading a folder that is about to be published, once and on every core."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from sayso.base.config import PreflightSettings
from sayso.base.globs import Globs
from sayso.base.processes import map_in_parallel
from sayso.leaks.scanner import Leak, LeakScanner
from sayso.publish.preflight import html
from sayso.publish.preflight.html import Page
from sayso.publish.preflight.links import ServedSite
from sayso.publish.preflight.robots import ROBOTS_FILE, PathRule, Robots
from sayso.publish.preflight.sitemaps import Sitemaps
from sayso.publish.preflight.urls import INDEX_FILES

_MAX_FILE_BYTES = 200_000_000
_MAX_FOLDER_DEPTH = 100
_MAX_PATHS_TO_A_FOLDER = 1000  # symlinks to folders with symlinks multiply them
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_ARCHIVES = (".zip", ".whl", ".jar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".pdf", ".docx", ".xlsx", ".pptx")
# A file is binary if its opening has more NUL characters than a stray one or two.
_OPENING_LENGTH = 1000
_MAX_STRAY_NULS = 2


class ExaminedFile(NamedTuple):
    """What a worker process learns about one file."""

    leaks: list[Leak]
    page: Page | None = None
    problem: str = ""  # completes "The file ..."
    is_template: bool = False


class OutgoingFolder:
    """A folder that is about to be published. Paths start at the folder, and files that git ignores count too."""

    def __init__(self, root: Path, settings: PreflightSettings) -> None:
        self.root = root
        self.settings = settings
        self.unreadable: dict[str, str] = {}  # the reason, by path
        self.escaping_symlinks: list[str] = []
        self.git_folders: list[str] = []
        self._paths_to: Counter[str] = Counter()  # by real folder
        self.files = set(self._walk("", frozenset()))

        excluded = Globs(settings.exclude)
        self.checked_files = sorted(path for path in self.files if not excluded.match(path))
        self.scanner = LeakScanner(settings.terms, settings.allow, self.files)
        self.leaks: dict[str, list[Leak]] = {}
        self.pages: dict[str, Page] = {}
        self.template_count = 0
        self._examine_files()

    @property
    def is_empty(self) -> bool:
        return not (self.checked_files or self.unreadable or self.escaping_symlinks)

    @property
    def archives(self) -> list[str]:
        """The files that are not opened, except compressed copies such as `app.js.gz` beside `app.js`."""
        return [
            path
            for path in self.checked_files
            if path.lower().endswith(_ARCHIVES) and path[: -len(".gz")] not in self.files
        ]

    @cached_property
    def robots(self) -> Robots:
        return Robots(self.read_bytes(ROBOTS_FILE))

    @property
    def is_top_of_host(self) -> bool:
        """Whether the folder is served at `/`, the only place where crawlers look for robots.txt."""
        return self.site.prefix == "/"

    @cached_property
    def sitemaps(self) -> Sitemaps:
        return Sitemaps(self.files, self.read_bytes, self.robots)

    @cached_property
    def site(self) -> ServedSite:
        sitemap_urls = [entry.url for entry in self.sitemaps.entries]
        return ServedSite(self.files, self.pages, self.settings.url, sitemap_urls)

    @cached_property
    def content_pages(self) -> dict[str, Page]:
        """The pages, without fragments, redirects, and the pages for errors and for search results."""
        return {path: page for path, page in self.pages.items() if _is_content_page(path, page)}

    @cached_property
    def indexable_pages(self) -> dict[str, Page]:
        """The content pages that a search engine lists under their own address."""
        return {
            path: page
            for path, page in self.content_pages.items()
            if not page.noindex and self.site.canonical_file(path) == path
        }

    def rule_against(self, address: str) -> PathRule | None:
        """Return the rule of robots.txt that keeps search engines from a URL's path and query, if there is one."""
        if not self.is_top_of_host:
            return None
        return self.robots.rule_against(address)

    def read_bytes(self, path: str) -> bytes:
        """Return a file's content. A missing or unreadable file has none."""
        if path not in self.files or path in self.unreadable:
            return b""
        return (self.root / path).read_bytes()

    def read_text(self, path: str) -> str:
        return html.decoded(self.read_bytes(path))

    def _walk(self, folder: str, real_ancestors: frozenset[str]) -> Iterator[str]:
        """Yield the regular files below a folder, and note whatever else is there."""
        real_folder = os.path.realpath(self.root / folder)
        if real_folder in real_ancestors:  # a loop of symlinks
            return
        if len(real_ancestors) > _MAX_FOLDER_DEPTH:
            self.unreadable[folder] = f"is over the limit of {_MAX_FOLDER_DEPTH} nested folders"
            return
        self._paths_to[real_folder] += 1
        if self._paths_to[real_folder] > _MAX_PATHS_TO_A_FOLDER:
            self.unreadable[folder] = f"is over the limit of {_MAX_PATHS_TO_A_FOLDER:,} paths to one folder"
            return
        try:
            entries = sorted(os.scandir(real_folder), key=lambda entry: entry.name)
        except OSError as error:
            self.unreadable[folder or "."] = f"cannot be listed: {error.strerror}"
            return
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(self.root):
                self.escaping_symlinks.append(path)
            elif entry.name == ".git":
                self.git_folders.append(path)
            elif os.path.isdir(entry):
                yield from self._walk(path, real_ancestors | {real_folder})
            elif os.path.isfile(entry):
                yield path
            else:
                self.unreadable[path] = "is no regular file, or a symlink to nothing"

    def _examine_files(self) -> None:
        html.load_parser()
        # A folder with a home page is a built site, in which a placeholder that is left over is a fault.
        may_have_templates = self.files.isdisjoint(INDEX_FILES)
        examine = partial(_examine, self.root, self.scanner, may_have_templates)
        results = map_in_parallel(examine, self.checked_files)
        for path, examined in zip(self.checked_files, results, strict=True):
            self.leaks[path] = examined.leaks
            if examined.page:
                self.pages[path] = examined.page
            if examined.problem:
                self.unreadable[path] = examined.problem
            if examined.is_template:
                self.template_count += 1


def _is_content_page(path: str, page: Page) -> bool:
    if not page.is_whole_document or page.redirect:
        return False
    return not html.is_error_page(path) and not html.is_search_page(path, page)


def _examine(root: Path, scanner: LeakScanner, may_have_templates: bool, path: str) -> ExaminedFile:
    file = root / path
    try:
        if file.stat().st_size > _MAX_FILE_BYTES:
            return ExaminedFile(leaks=[], problem="is over the limit of 200 MB")
        content = file.read_bytes()
    except OSError as error:
        return ExaminedFile(leaks=[], problem=f"cannot be read: {error.strerror}")

    text = html.decoded(content)
    if not path.lower().endswith(_HTML_SUFFIXES):
        return ExaminedFile(leaks=scanner.find_leaks(text, path))
    if text.count("\0", 0, _OPENING_LENGTH) > _MAX_STRAY_NULS:
        return ExaminedFile(leaks=scanner.find_leaks(text, path), problem="holds binary data")
    if html.is_too_deep(text):
        problem = f"leaves {html.MAX_OPEN_ELEMENTS:,} elements or more open"
        return ExaminedFile(leaks=scanner.find_leaks(text, path), problem=problem)

    page, visible_text = html.read_page(text, with_all_text=scanner.has_terms)
    leaks = scanner.find_leaks(text, path, visible_text)
    if may_have_templates and html.is_template(text, page):
        return ExaminedFile(leaks=leaks, is_template=True)
    return ExaminedFile(leaks=leaks, page=page)
