"""What a site tells crawlers: robots.txt, as RFC 9309 reads it, and sitemaps."""

import re
import zlib
from collections.abc import Callable, Collection
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

_SEARCH_ENGINES = ("*", "googlebot", "bingbot")
_USUAL_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz")
_LARGEST_SITEMAP = 52_428_800  # the protocol's own limit


class Directive(NamedTuple):
    line: int
    value: str
    allows: bool = False


class Robots:
    def __init__(self, text: str) -> None:
        self.sitemaps: list[Directive] = []
        self._groups: dict[str, list[Directive]] = {}
        agents, has_rules = list[str](), False
        for number, line in enumerate(text.splitlines(), 1):
            key, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            if key.lower() == "sitemap":
                self.sitemaps.append(Directive(number, value))
            elif key.lower() == "user-agent":
                agents, has_rules = [*([] if has_rules else agents), value.lower()], False
            elif key.lower() in ("allow", "disallow"):
                has_rules = True
                for agent in agents if value else ():
                    self._groups.setdefault(agent, []).append(Directive(number, value, key.lower() == "allow"))

    def barring(self, path: str) -> Directive | None:
        """The longest rule that matches decides, and `Allow` wins a tie."""
        for agent in _SEARCH_ENGINES:
            matching = (rule for rule in self._groups.get(agent, ()) if _matches(unquote(rule.value), path))
            if (
                rule := max(matching, key=lambda rule: (len(rule.value), rule.allows), default=None)
            ) and not rule.allows:
                return rule
        return None


def _matches(pattern: str, path: str) -> bool:
    *parts, last = pattern.removesuffix("$").split("*")
    if not parts:
        return path == last if pattern.endswith("$") else path.startswith(last)
    at = len(parts[0]) if path.startswith(parts[0]) else -1
    for part in parts[1:]:
        at = found + len(part) if at >= 0 and (found := path.find(part, at)) >= 0 else -1
    return at >= 0 and (path[at:].endswith(last) if pattern.endswith("$") else last in path[at:])


class Entry(NamedTuple):
    sitemap: str
    url: str


class Sitemaps:
    def __init__(self, files: Collection[str], content: Callable[[str], bytes], robots: Robots) -> None:
        self.entries: list[Entry] = []
        self.nested: list[Entry] = []  # sitemaps that an index names
        self.faults: dict[str, str] = {}
        named = [_file_of(directive.value, files) for directive in robots.sitemaps]
        self.files = list(dict.fromkeys(filter(None, named))) or [name for name in _USUAL_SITEMAPS if name in files][:1]
        for path in self.files:
            try:
                data = content(path)
                data = zlib.decompressobj(31).decompress(data, _LARGEST_SITEMAP) if path.endswith(".gz") else data
                root = ElementTree.fromstring(data)
            except (ElementTree.ParseError, zlib.error, ValueError, LookupError) as error:
                self.faults[path] = f"is not XML: {error}"
                continue
            found = [Entry(path, (node.text or "").strip()) for node in root.iterfind("*/{*}loc")]
            if root.tag.endswith("sitemapindex"):
                self.nested += found
                self.files += sorted({file for _, url in found if (file := _file_of(url, files))} - {*self.files})
            else:
                self.entries += found
            self.faults |= {} if found else {path: "lists no address"}


def _file_of(url: str, files: Collection[str]) -> str | None:
    """The site's own address may not be known yet, so the longest ending that is a file will do."""
    return next((file for mark in re.finditer("^|/", url) if (file := unquote(url[mark.end() :])) in files), None)
