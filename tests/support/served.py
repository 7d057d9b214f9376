"""A built site as a static file server and a browser see it. It shares no code with Sayso, which it judges."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

HOST = "site.invalid"
REFRESH_TARGET = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


class Fate(StrEnum):
    """What happens to a reader who follows a link."""

    LIVE = "live"
    NO_FILE = "dead: no such file"
    NO_ID = "dead: no such id"
    NO_LINK = "dead: shown as plain text"
    ELSEWHERE = "leaves the site"

    @property
    def dead(self) -> bool:
        return self not in (Fate.LIVE, Fate.ELSEWHERE)


class BuiltLink(NamedTuple):
    """A link or an image, whose text is its `alt`."""

    address: str
    text: str


class BuiltPage(HTMLParser):
    """The ids, links and visible text of one HTML file, and where it redirects to."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: list[BuiltLink] = []
        self.texts: list[str] = []
        self.redirect = ""
        self.base = ""
        self._open_link: int | None = None
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if "id" in values:
            self.ids.add(values["id"])
        if tag == "a" and "name" in values:
            self.ids.add(values["name"])
        if tag == "a" and "href" in values:
            self._open_link = len(self.links)
            self.links.append(BuiltLink(address=values["href"], text=""))
        if tag in ("img", "source", "video", "audio", "iframe") and "src" in values:
            self.links.append(BuiltLink(address=values["src"], text=values.get("alt", "")))
        if tag == "base":
            self.base = values.get("href", "")
        if tag == "meta" and values.get("http-equiv", "").lower() == "refresh":
            target = REFRESH_TARGET.search(values.get("content", ""))
            if target:
                self.redirect = target[1].strip()

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._open_link = None

    def handle_data(self, data: str) -> None:
        if self.cdata_elem in ("script", "style"):
            return
        self.texts.append(data)
        if self._open_link is not None:
            link = self.links[self._open_link]
            self.links[self._open_link] = link._replace(text=f"{link.text} {data}".strip())


@dataclass(frozen=True)
class ServedSite:
    """A built folder behind a file server, which serves `index.html` for a folder and minds letter case."""

    folder: Path
    # The path at which the folder is served, with a slash at each end.
    base: str = "/"
    # Whether `/b` is answered with `b.html`, as GitHub Pages and most hosts of static sites do.
    clean_urls: bool = False
    # Whether the host has nothing else, so that a link which leaves `base` is dead.
    owns_host: bool = False
    # The host's name in the generator's configuration. Redirects often spell it out.
    host: str = HOST

    @cached_property
    def files(self) -> set[str]:
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file()}

    @cached_property
    def pages(self) -> dict[str, BuiltPage]:
        """Each HTML file, by its path in the folder."""
        names = sorted(name for name in self.files if name.endswith((".html", ".htm")))
        return {name: BuiltPage((self.folder / name).read_text("utf-8", errors="replace")) for name in names}

    def follow(self, page: str, address: str) -> Fate:
        """Return what becomes of a link to `address` in the built file `page`."""
        url = self._resolve(page, address)
        fragment = urlsplit(url).fragment
        visited = set()
        while True:
            parts = urlsplit(url)
            if parts.netloc != self.host:
                return Fate.ELSEWHERE
            path = unquote(parts.path) or "/"
            if not f"{path}/".startswith(self.base):
                return Fate.NO_FILE if self.owns_host else Fate.ELSEWHERE
            file = self._file_at(path[len(self.base) :])
            if file is None or file in visited:
                return Fate.NO_FILE
            if file not in self.pages:
                return Fate.LIVE
            if not self.pages[file].redirect:
                return self._find(fragment, self.pages[file])
            visited.add(file)
            url = self._resolve(file, self.pages[file].redirect)
            # Most generators' redirect pages carry the fragment along by a script.
            fragment = urlsplit(url).fragment or fragment

    def _resolve(self, page: str, address: str) -> str:
        own_url = f"https://{self.host}{quote(self.base + page)}"
        return urljoin(urljoin(own_url, self.pages[page].base), address.strip())

    def _file_at(self, path: str) -> str | None:
        if path == "" or path.endswith("/"):
            candidates = [f"{path}index.html"]
        elif self.clean_urls:
            candidates = [path, f"{path}.html", f"{path}/index.html"]
        else:
            candidates = [path, f"{path}/index.html"]
        return next((name for name in candidates if name in self.files), None)

    def _find(self, fragment: str, page: BuiltPage) -> Fate:
        """Look for a fragment as the HTML standard says: as written, then decoded, then as the top of the page."""
        name, _, _ = fragment.partition(":~:")
        if name in page.ids or unquote(name) in page.ids or name.lower() in ("", "top"):
            return Fate.LIVE
        return Fate.NO_ID
