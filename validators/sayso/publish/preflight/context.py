"""What the rules of `sayso preflight` look at."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from sayso.base.findings import Finding
from sayso.base.globs import Globs
from sayso.publish.preflight.addresses import Reach, Target
from sayso.publish.preflight.folder import Outgoing

_FEW = 50
_VALUES = (r'="([^"<>]*)"', r"='([^'<>]*)'", r"""=([^\s"'<>]+)""", r">([^<>]*)<")


class Inspection:
    def __init__(self, outgoing: Outgoing) -> None:
        self.outgoing = outgoing
        self.meant_to_hide = Globs(outgoing.settings.noindex)
        self.hide = cache(outgoing.scanner.redacted)
        self._source = lru_cache(maxsize=2)(lambda path: _Source(outgoing.text(path)))

    def finding(self, path: str, message: str, fix: str, subject: str = "", *, near: str = "") -> Finding:
        """The parser keeps no positions, so the place is where `near`, or else the subject, is written."""
        source = self._source(path)
        at = source.first(near) if near else source.place_of(subject)
        return Finding(path, *source.position(at), message, fix, subject)

    def shortened(self, text: str, length: int) -> str:
        """Redacted first, since no pattern knows half a secret."""
        return self.hide(text)[:length]

    def links(self, *reaches: Reach) -> Iterator[tuple[str, str, Target]]:
        return (link for link in self.outgoing.site.links if link[2].reach in reaches)

    @cached_property
    def listed(self) -> list[tuple[str, str, Target]]:
        """The sitemaps' entries."""
        return [(file, url, self.outgoing.site.follow(file, url)) for file, url in self.outgoing.sitemaps.entries]

    @cached_property
    def in_sitemap(self) -> set[str]:
        return {target.path for _, _, target in self.listed}


class _Source:
    """A few findings are searched for. A page may have thousands, and is then indexed."""

    def __init__(self, text: str) -> None:
        self._text, self._asked = text, 0
        self.first = cache(lambda pattern: found.start() if (found := re.search(pattern, text, re.IGNORECASE)) else 0)

    def position(self, at: int) -> tuple[int, int]:
        self._asked += 1
        if self._asked < _FEW:
            return self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
        line = bisect_left(self._breaks, at)
        return line, at - self._breaks[line - 1]

    def place_of(self, subject: str) -> int:
        """As the value of an attribute, or else of an element, or else anywhere."""
        if not subject:
            return 0
        if self._asked < _FEW and (at := self._text.find(f'="{subject}"')) >= 0:
            return at + 2
        return self._values.get(subject) or max(0, self._text.find(subject))

    @cached_property
    def _breaks(self) -> list[int]:
        return [-1, *(found.start() for found in re.finditer("\n", self._text))]

    @cached_property
    def _values(self) -> dict[str, int]:
        every = [found for pattern in _VALUES for found in re.finditer(pattern, self._text)]
        return {html.unescape(found[1]): found.start(1) for found in reversed(every)}
