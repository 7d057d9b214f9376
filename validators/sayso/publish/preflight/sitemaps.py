"""Finding a site's sitemaps, and gathering what they list."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from sayso.publish.preflight.robots import Robots
from sayso.publish.preflight.sitemap_flaws import SitemapFlaw, flaws_of
from sayso.publish.preflight.sitemap_formats import SitemapFile, SitemapFormat, UnusableSitemap, read_sitemap
from sayso.publish.preflight.urls import LONGEST_FILE_PATH

MAX_ENTRIES = 50_000
_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz", "sitemap.txt")
_ENDING_START = re.compile("^|/")
_PATH_END = re.compile("[?#]")


class SitemapEntry(NamedTuple):
    sitemap: str  # the file that lists the URL
    url: str


class Sitemaps:
    """The sitemaps that robots.txt names, or else the one with a usual name, and all that those name in turn."""

    def __init__(self, site_files: Collection[str], read: Callable[[str], bytes], robots: Robots) -> None:
        self.entries: list[SitemapEntry] = []
        self.nested: list[SitemapEntry] = []  # the sitemaps that an index names
        self.faults: dict[str, str] = {}  # by file; each completes "The sitemap ..."
        self.flaws: dict[str, list[SitemapFlaw]] = {}  # by file
        self.lists_whole_site = False  # a feed has only the newest pages
        named_by_robots = _files_at((sitemap.url for sitemap in robots.sitemaps), site_files)
        self.are_named_by_robots = bool(named_by_robots)
        self.files = list(dict.fromkeys(named_by_robots)) or _usual_sitemap(site_files)
        self._site_files = site_files
        self._known_files = set(self.files)
        self._named_by_an_index: set[str] = set()
        for path in self.files:  # an index adds to this list
            try:
                self._add(path, read_sitemap(read(path)))
            except UnusableSitemap as fault:
                self.faults[path] = str(fault)

    def _add(self, path: str, sitemap: SitemapFile) -> None:
        self.flaws[path] = list(flaws_of(sitemap))
        entries = [SitemapEntry(sitemap=path, url=url) for url in sitemap.urls]
        if not entries:
            self.faults[path] = "lists no address"
            return
        if len(entries) > MAX_ENTRIES:
            self.faults[path] = f"lists {len(entries):,} addresses, which is over the limit of {MAX_ENTRIES:,}"
        if sitemap.format is SitemapFormat.INDEX:
            self._add_index(path, entries)
            return
        self.entries += entries
        if sitemap.format is not SitemapFormat.FEED:
            self.lists_whole_site = True

    def _add_index(self, path: str, entries: list[SitemapEntry]) -> None:
        if path in self._named_by_an_index:
            fix = "List its sitemaps in the outer index, or name it in robots.txt."
            self.flaws[path].append(SitemapFlaw(problem="is an index that another index lists", fix=fix))
        self.nested += entries
        new_files = set(_files_at((entry.url for entry in entries), self._site_files)) - self._known_files
        self.files += sorted(new_files)
        self._known_files |= new_files
        self._named_by_an_index |= new_files


def _usual_sitemap(site_files: Collection[str]) -> list[str]:
    for name in _USUAL_NAMES:
        if name in site_files:
            return [name]
    return []


def _files_at(urls: Iterable[str], site_files: Collection[str]) -> list[str]:
    """Return the file of each URL that has one.

    The site's own address may not be known yet, so the longest ending of a URL that is a file will do.
    """
    files = []
    for whole_url in urls:
        url, *_ = _PATH_END.split(whole_url, maxsplit=1)
        for boundary in _ENDING_START.finditer(url, len(url) - LONGEST_FILE_PATH):
            ending = unquote(url[boundary.end() :])
            if ending in site_files:
                files.append(ending)
                break
    return files
