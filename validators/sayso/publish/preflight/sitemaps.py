"""Finding and reading a site's sitemaps."""

import re
import zlib
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from sayso.publish.preflight.robots import Robots
from sayso.publish.preflight.urls import LONGEST_FILE_PATH

_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz")
_MAX_BYTES = 52_428_800  # the protocol's own limit
_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_ENDING_START = re.compile("^|/")


class SitemapEntry(NamedTuple):
    sitemap: str  # the file that lists the URL
    url: str


class Sitemaps:
    """The sitemaps that robots.txt names, or else the one with a usual name, and all that those name in turn."""

    def __init__(self, site_files: Collection[str], read: Callable[[str], bytes], robots: Robots) -> None:
        self.entries: list[SitemapEntry] = []
        self.nested: list[SitemapEntry] = []  # the sitemaps that an index names
        self.faults: dict[str, str] = {}  # by file; each completes "The sitemap ..."
        self.files = _top_sitemaps(site_files, robots)
        listed = set(self.files)
        for path in self.files:  # an index adds to this list
            try:
                root = _parse(path, read(path))
            except (ElementTree.ParseError, zlib.error, ValueError, LookupError) as error:
                self.faults[path] = f"is not XML: {error}"
                continue
            entries = [SitemapEntry(path, (node.text or "").strip()) for node in root.iterfind("*/{*}loc")]
            if not entries:
                self.faults[path] = "lists no address"
            elif root.tag.endswith("sitemapindex"):
                self.nested += entries
                named = _files_at((entry.url for entry in entries), site_files)
                self.files += sorted(set(named) - listed)
                listed.update(named)
            else:
                self.entries += entries


def _top_sitemaps(site_files: Collection[str], robots: Robots) -> list[str]:
    named = _files_at((sitemap.url for sitemap in robots.sitemaps), site_files)
    if named:
        return list(dict.fromkeys(named))
    for name in _USUAL_NAMES:
        if name in site_files:
            return [name]
    return []


def _parse(path: str, content: bytes) -> ElementTree.Element:
    if path.endswith(".gz"):
        content = zlib.decompressobj(_GZIP_FORMAT).decompress(content, _MAX_BYTES)
    return ElementTree.fromstring(content)


def _files_at(urls: Iterable[str], site_files: Collection[str]) -> list[str]:
    """Return the file of each URL that has one.

    The site's own address may not be known yet, so the longest ending of a URL that is a file will do.
    """
    files = []
    for url in urls:
        for boundary in _ENDING_START.finditer(url, len(url) - LONGEST_FILE_PATH):
            ending = unquote(url[boundary.end() :])
            if ending in site_files:
                files.append(ending)
                break
    return files
