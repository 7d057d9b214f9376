"""Where a site is served, and which of its files an address leads to."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from sayso.base.paths import child
from sayso.publish.preflight.html import Page

_NO_HOST = "site.invalid"
_INDEXES = ("index.html", "index.htm")
_LOCAL = re.compile(r"localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1")


class Reach(StrEnum):
    FILE = "file"
    MISSING = "missing"
    UNPREFIXED = "unprefixed"  # it would reach a file, if it began with the site's sub-path
    LOCAL = "local"
    EXTERNAL = "external"
    OUTSIDE = "outside-site"  # on the same host


class Target(NamedTuple):
    reach: Reach
    path: str = ""
    fragment: str = ""


class Site:
    def __init__(self, files: Collection[str], pages: Mapping[str, Page], url: str, listed: Sequence[str]) -> None:
        self._files, self._pages = files, pages
        self.url = url or self._claimed(listed)  # or nothing, if nothing says
        parts = _split(self.url)
        self._scheme, self._host = parts.scheme or "https", parts.netloc.lower() or _NO_HOST
        self.prefix = f"{unquote(parts.path).rstrip('/')}/" if self.url else self._assumed_prefix()
        self._known: dict[tuple[str, str], Target] = {}

    def path_of(self, file: str) -> str:
        """The path of its address."""
        return self.prefix + re.sub(r"(?:^|(?<=/))index\.html?$", "", file)

    def follow(self, page: str, address: str) -> Target:
        if address.startswith("#") and not self._base(page):
            return Target(Reach.FILE, page, address[1:])
        return self._follow(self._joined(self._address(page), self._base(page)), address)

    def canonical_file(self, page: str) -> str | None:
        targets = [self.follow(page, address) for address in self._pages[page].canonicals[:1]]
        return targets[0].path if targets and targets[0].reach is Reach.FILE else None

    @cached_property
    def links(self) -> list[tuple[str, str, Target]]:
        """Each page's links, less those that plainly reach a whole file."""
        return [
            (path, address, target)
            for path, page in self._pages.items()
            for address, target in self._targets(path, page)
            if target.reach is not Reach.FILE or target.fragment
        ]

    def _targets(self, path: str, page: Page) -> Iterator[tuple[str, Target]]:
        """Most links are a menu's, and lead to the same file from each of many folders."""
        parts = (self.prefix + path).split("/")[:-1]
        folders = ["/".join(parts[:end]) for end in range(len(parts), 0, -1)]
        for address in page.links:
            if page.base or address[0] in "#? \t\n":
                yield address, self.follow(path, address)
                continue
            rest, climbed = address, 0
            while rest.startswith("../") and climbed < len(folders) - 1:
                rest, climbed = rest[3:], climbed + 1
            key = ("" if address[0] == "/" or "://" in address else folders[climbed], rest if climbed else f"./{rest}")
            if key not in self._known:
                self._known[key] = self.follow(path, address)
            yield address, self._known[key]

    def _follow(self, start: str, address: str) -> Target:
        parts = _split(self._joined(start, re.sub(r"[\t\n\r]", "", address.strip()).replace("\\", "/")))
        is_on_disk = parts.scheme == "file" or len(parts.scheme) == 1  # a drive letter
        if is_on_disk or (_LOCAL.fullmatch(parts.hostname or "") and parts.netloc != self._host):
            return Target(Reach.LOCAL)
        if parts.scheme not in ("http", "https") or parts.netloc.lower() != self._host:
            return Target(Reach.EXTERNAL)
        path = unquote(parts.path, errors="surrogateescape") or "/"
        if f"{path}/".startswith(self.prefix):
            inner = path[len(self.prefix) :]
            file = self._file_at(inner)
            return Target(Reach.FILE if file else Reach.MISSING, file or inner, parts.fragment)
        file = self._file_at(path[1:]) if path != "/" and "//" not in address else None
        return Target(Reach.UNPREFIXED, file) if file else Target(Reach.OUTSIDE)

    def _file_at(self, path: str) -> str | None:
        candidates = (path, *(child(path.rstrip("/"), name) for name in _INDEXES), f"{path}.html")
        return next((file for file in candidates if file in self._files), None)

    def _address(self, page: str) -> str:
        return f"{self._scheme}://{self._host}{quote(self.prefix + page, errors='surrogateescape')}"

    def _base(self, page: str) -> str:
        return self._pages[page].base if page in self._pages else ""

    @staticmethod
    def _joined(start: str, address: str) -> str:
        try:
            return urljoin(start, address)
        except ValueError:
            return "invalid:"

    def _claimed(self, listed: Sequence[str]) -> str:
        """What most canonical addresses say, or else the sitemap's."""
        votes: Counter[str] = Counter()
        for path, page in sorted(self._pages.items(), key=lambda item: item[0].count("/")):
            endings = (path, re.sub(r"/?index\.html?$|\.html?$", "", path))
            for parts in (_split(url) for url in page.canonicals[:1] if _split(url).netloc):
                whole = f"{parts.scheme}://{parts.netloc}{unquote(parts.path).rstrip('/')}"
                votes.update(
                    [
                        f"{whole.removesuffix(end).rstrip('/')}/"
                        for end in endings
                        if whole.endswith(f"/{end}" * bool(end))
                    ][:1]
                )
        for parts in map(_split, () if votes else listed):
            votes.update(
                f"{parts.scheme}://{parts.netloc}{prefix}"
                for prefix in self._prefixes(unquote(parts.path))
                if parts.netloc
            )
        return votes.most_common(1)[0][0] if votes else ""

    def _assumed_prefix(self) -> str:
        """The one under which most links from the root reach a file."""
        absolute = {
            link for page in self._pages.values() for link in (page.base, *page.links) if re.match("/[^/]", link)
        }
        votes = Counter(
            prefix for link in sorted(absolute) for prefix in self._prefixes(unquote(_split(link).path), bare=False)
        )
        return max(("/", *votes), key=lambda prefix: votes[prefix])

    def _prefixes(self, path: str, *, bare: bool = True) -> list[str]:
        """The shortest start of a path that leaves a file. With `bare`, that may be the home page."""
        ends = (mark.end() for mark in re.finditer("/", path))
        return [path[:end] for end in ends if (bare or path[end:]) and self._file_at(path[end:])][:1]


def is_local(url: str) -> bool:
    return bool(_LOCAL.fullmatch(_split(url).hostname or ""))


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("invalid:")
