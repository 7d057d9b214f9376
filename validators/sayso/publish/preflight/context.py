"""What the rules of `sayso preflight` are given to look at."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache

from sayso.base.findings import Finding
from sayso.base.globs import Globs
from sayso.publish.preflight.folder import OutgoingFolder
from sayso.publish.preflight.links import FollowedLink, Reach
from sayso.publish.preflight.positions import PositionFinder
from sayso.publish.preflight.sitemaps import SitemapEntry


class PreflightContext:
    """The folder that is being checked, and what several rules need to know about it."""

    def __init__(self, folder: OutgoingFolder) -> None:
        self.folder = folder
        self.intended_noindex = Globs(folder.settings.noindex)
        self.redact = cache(folder.scanner.redacted)
        self._positions_in = lru_cache(maxsize=2)(lambda path: PositionFinder(folder.read_text(path)))

    def finding(self, path: str, message: str, fix: str, subject: str = "", *, near: str = "") -> Finding:
        """Return a finding at the first match of the regular expression `near`, or else where the subject is."""
        positions = self._positions_in(path)
        offset = positions.offset_of_pattern(near) if near else positions.offset_of_value(subject)
        line, column = positions.line_and_column(offset)
        return Finding(path=path, line=line, column=column, message=message, fix=fix, subject=subject)

    def excerpt(self, text: str, length: int) -> str:
        """Return the start of a text. It is redacted before it is cut, since no pattern knows half a secret."""
        return self.redact(text)[:length]

    def links(self, *reaches: Reach) -> Iterator[FollowedLink]:
        """Yield the links that lead to these sorts of place. A link to a file counts only if it names an anchor."""
        return (link for link in self.folder.site.notable_links if link.target.reach in reaches)

    def follow_entries(self, entries: Iterable[SitemapEntry]) -> list[FollowedLink]:
        site = self.folder.site
        return [FollowedLink(source=file, address=url, target=site.follow(file, url)) for file, url in entries]

    @cached_property
    def sitemap_links(self) -> list[FollowedLink]:
        return self.follow_entries(self.folder.sitemaps.entries)

    @cached_property
    def files_in_sitemap(self) -> set[str]:
        return {link.target.path for link in self.sitemap_links}
