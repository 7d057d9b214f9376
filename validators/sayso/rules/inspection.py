"""What the rules of `sayso preflight` look at."""

import html
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from sayso.findings import Finding
from sayso.globs import Globs
from sayso.outgoing import Outgoing
from sayso.outgoing.addresses import Reach, Target


class Inspection:
    def __init__(self, outgoing: Outgoing) -> None:
        self.outgoing = outgoing
        self.meant_to_hide = Globs(outgoing.settings.noindex)
        self._text = lru_cache(maxsize=2)(outgoing.text)

    def finding(self, path: str, message: str, fix: str, subject: str = "", *, near: str = "") -> Finding:
        """The parser keeps no positions, so the place is where `near`, or else the subject, is written."""
        text = self._text(path)
        if near:
            at = found.start() if (found := re.search(near, text, re.IGNORECASE)) else 0
        else:
            at = _place_of(subject, text)
        return Finding(path, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at), message, fix, subject)

    def links(self, *reaches: Reach) -> Iterator[tuple[str, str, Target]]:
        return (link for link in self.outgoing.site.links if link[2].reach in reaches)

    @cached_property
    def listed(self) -> list[tuple[str, str, Target]]:
        """The sitemaps' entries."""
        return [(file, url, self.outgoing.site.follow(file, url)) for file, url in self.outgoing.sitemaps.entries]

    @cached_property
    def in_sitemap(self) -> set[str]:
        return {target.path for _, _, target in self.listed}


def _place_of(subject: str, text: str) -> int:
    """As the value of an attribute, or else of an element, or else anywhere."""
    for opening, closing in (('"', '"'), ("'", "'"), ("=", ""), (">", "<"), ("", "")) if subject else ():
        for written in (subject, html.escape(subject)):
            if (at := text.find(opening + written + closing)) >= 0:
                return at + len(opening)
    return 0
