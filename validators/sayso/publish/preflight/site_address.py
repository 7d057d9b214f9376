"""Working out where a site is served from its own files, when nobody has said."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from sayso.publish.preflight.html import Page
from sayso.publish.preflight.urls import LONGEST_FILE_PATH, served_file, split_url

_OPTIONAL_ENDING = re.compile(r"/?index\.html?$|\.html?$")
_FROM_ROOT = re.compile("/[^/]")
_SLASH = re.compile("/")


def claimed_url(files: Collection[str], pages: Mapping[str, Page], sitemap_urls: Iterable[str]) -> str:
    """Return the site's URL as most canonical addresses give it, or else as the sitemap does, or else ""."""
    votes = _votes_of_canonicals(pages)
    if not votes:
        votes = _votes_of_sitemap(files, sitemap_urls)
    return max(votes, key=lambda url: votes[url], default="")


def likeliest_prefix(files: Collection[str], pages: Mapping[str, Page]) -> str:
    """Return the sub-path under which most of the links that start with `/` reach a file."""
    links: set[str] = set()
    for page in pages.values():
        links.update(link for link in (page.base, *page.links) if _FROM_ROOT.match(link))
    votes: Counter[str] = Counter()
    for link in sorted(links):
        prefix = _shortest_prefix(unquote(split_url(link).path), files, may_be_home_page=False)
        if prefix:
            votes[prefix] += 1
    return max(("/", *votes), key=lambda prefix: votes[prefix])


def _votes_of_canonicals(pages: Mapping[str, Page]) -> Counter[str]:
    votes: Counter[str] = Counter()
    # The first to be counted wins a tie, so pages near the top go first.
    for path in sorted(pages, key=lambda path: path.count("/")):
        canonicals = pages[path].canonicals
        if not canonicals:
            continue
        url = _site_url_implied_by(canonicals[0], path)
        if url:
            votes[url] += 1
    return votes


def _site_url_implied_by(canonical: str, page_path: str) -> str | None:
    """Return what remains of a page's canonical address without the page's own path."""
    parts = split_url(canonical)
    if not parts.netloc:
        return None
    page_url = f"{parts.scheme}://{parts.netloc}{unquote(parts.path).rstrip('/')}"
    for ending in (page_path, _OPTIONAL_ENDING.sub("", page_path)):
        if not ending or page_url.endswith(f"/{ending}"):
            return page_url.removesuffix(ending).rstrip("/") + "/"
    return None


def _votes_of_sitemap(files: Collection[str], urls: Iterable[str]) -> Counter[str]:
    votes: Counter[str] = Counter()
    for url in urls:
        parts = split_url(url)
        prefix = _shortest_prefix(unquote(parts.path), files, may_be_home_page=True)
        if parts.netloc and prefix:
            votes[f"{parts.scheme}://{parts.netloc}{prefix}"] += 1
    return votes


def _shortest_prefix(url_path: str, files: Collection[str], *, may_be_home_page: bool) -> str | None:
    """Return the shortest start of a path after which the rest reaches a file."""
    for slash in _SLASH.finditer(url_path, len(url_path) - LONGEST_FILE_PATH):
        rest = url_path[slash.end() :]
        if (rest or may_be_home_page) and served_file(rest, files):
            return url_path[: slash.end()]
    return None
