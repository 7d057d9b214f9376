"""Following the links of a built site to its files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple
from urllib.parse import SplitResult, quote, unquote

from sayso.publish.preflight.html import Page
from sayso.publish.preflight.site_address import claimed_url, likeliest_prefix
from sayso.publish.preflight.urls import LOCAL_HOST, host_of, join_url, served_file, split_url

_UNKNOWN_HOST = "site.invalid"
_INDEX_FILE_NAME = re.compile(r"(?:^|(?<=/))index\.html?$")
_IGNORED_BY_BROWSERS = re.compile(r"[\t\n\r]")


class Reach(StrEnum):
    """What sort of place an address leads to."""

    FILE = "file"
    MISSING = "missing"
    UNPREFIXED = "unprefixed"  # it would reach a file, if it began with the site's sub-path
    LOCAL = "local"  # on the author's machine
    EXTERNAL = "external"
    OUTSIDE = "outside-site"  # on the same host


class Target(NamedTuple):
    """Where an address leads. `path` is the file that it reaches, or was meant to."""

    reach: Reach
    path: str = ""
    fragment: str = ""


class FollowedLink(NamedTuple):
    """An address as it is written in the file `source`, and where it leads."""

    source: str
    address: str
    target: Target


class ServedSite:
    """A folder as a web server shows it at `url`. Without a `url`, the site's own files are asked for it."""

    def __init__(
        self, files: Collection[str], pages: Mapping[str, Page], url: str, sitemap_urls: Sequence[str]
    ) -> None:
        self._files = files
        self._pages = pages
        self.url = url or claimed_url(files, pages, sitemap_urls)  # empty if nothing says
        parts = split_url(self.url)
        self._scheme = parts.scheme or "https"
        self._host = host_of(parts) or _UNKNOWN_HOST
        if self.url:
            self.prefix = unquote(parts.path).rstrip("/") + "/"
        else:
            self.prefix = likeliest_prefix(files, pages)
        self._known_targets: dict[tuple[str, str], Target] = {}

    @property
    def has_known_host(self) -> bool:
        return "//" in self.url

    def is_insecure(self, url: str) -> bool:
        """Tell whether a URL uses HTTP although the site uses HTTPS."""
        return self.url.startswith("https:") and url.startswith("http:")

    def has_other_protocol(self, url: str) -> bool:
        return self.has_known_host and split_url(url).scheme != self._scheme

    def encoded_path_of(self, file: str) -> str:
        return quote(self.url_path_of(file), errors="surrogateescape")

    def url_path_of(self, file: str) -> str:
        """Return the path at which a file is served, such as `/docs/guide/` for `guide/index.html`."""
        return self.prefix + _INDEX_FILE_NAME.sub("", file)

    def follow(self, source: str, address: str) -> Target:
        """Return where an address leads that is written in the file `source`."""
        base = self._pages[source].base if source in self._pages else ""
        if address.startswith("#") and not base:
            return Target(Reach.FILE, path=source, fragment=address[1:])
        base_url = join_url(self._url_of(source), base)
        cleaned = _IGNORED_BY_BROWSERS.sub("", address.strip()).replace("\\", "/")
        url = split_url(join_url(base_url, cleaned))
        if self._is_on_authors_machine(url):
            return Target(Reach.LOCAL)
        if url.scheme not in ("http", "https") or host_of(url) != self._host:
            return Target(Reach.EXTERNAL)
        return self._target_on_host(url, address)

    def canonical_file(self, page: str) -> str:
        """Return the file that a page's canonical address reaches, or else the page itself."""
        canonicals = self._pages[page].canonicals
        if canonicals:
            target = self.follow(page, canonicals[0])
            if target.reach is Reach.FILE:
                return target.path
        return page

    @cached_property
    def notable_links(self) -> list[FollowedLink]:
        """The links of all pages, except those that simply reach a file and name no anchor."""
        links = []
        for path, page in self._pages.items():
            for address, target in self._follow_all(path, page):
                if target.reach is not Reach.FILE or target.fragment:
                    links.append(FollowedLink(source=path, address=address, target=target))
        return links

    def _follow_all(self, path: str, page: Page) -> Iterator[tuple[str, Target]]:
        """Yield each address on a page with its target.

        Most links are a menu's, and lead to the same file from each of many folders. So a target is remembered by
        the folder that the address climbs to, and by the rest of the address.
        """
        segments = (self.prefix + path).split("/")[:-1]
        folders_upwards = ["/".join(segments[:end]) for end in range(len(segments), 0, -1)]
        depth = len(folders_upwards) - 1
        for address in page.links:
            depends_on_page = page.base or address[0] in "#? \t\n"
            if depends_on_page:
                yield address, self.follow(path, address)
                continue

            rest = address
            climbed = 0
            while rest.startswith("../") and climbed < depth:
                rest = rest.removeprefix("../")
                climbed += 1
            if not climbed:
                rest = f"./{rest}"
            is_absolute = address[0] == "/" or "://" in address
            folder = "" if is_absolute else folders_upwards[climbed]

            key = (folder, rest)
            if key not in self._known_targets:
                self._known_targets[key] = self.follow(path, address)
            yield address, self._known_targets[key]

    def _is_on_authors_machine(self, url: SplitResult) -> bool:
        is_drive_letter = len(url.scheme) == 1
        if url.scheme == "file" or is_drive_letter:
            return True
        return bool(LOCAL_HOST.fullmatch(url.hostname or "")) and host_of(url) != self._host

    def _target_on_host(self, url: SplitResult, address: str) -> Target:
        url_path = unquote(url.path, errors="surrogateescape") or "/"
        if f"{url_path}/".startswith(self.prefix):
            site_path = url_path[len(self.prefix) :]
            file = served_file(site_path, self._files)
            if file:
                return Target(Reach.FILE, path=file, fragment=url.fragment)
            return Target(Reach.MISSING, path=site_path, fragment=url.fragment)

        # A link that names the host, or leads to its top, is taken to leave the site on purpose.
        if url_path != "/" and "//" not in address:
            file = served_file(url_path[1:], self._files)
            if file:
                return Target(Reach.UNPREFIXED, path=file)
        return Target(Reach.OUTSIDE)

    def _url_of(self, file: str) -> str:
        return f"{self._scheme}://{self._host}{quote(self.prefix + file, errors='surrogateescape')}"
