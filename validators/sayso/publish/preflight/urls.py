"""Taking URLs apart and mapping them to files, as a browser and a static web server do."""

import re
from collections.abc import Collection
from urllib.parse import SplitResult, urljoin, urlsplit

from sayso.base.paths import child

INDEX_FILES = ("index.html", "index.htm")
LOCAL_HOST = re.compile(r"localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1")

LONGEST_FILE_PATH = 4096  # so a longer ending of a URL names no file
_INVALID_URL = "invalid:"
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def split_url(url: str) -> SplitResult:
    """Return the parts of a URL. A malformed one has the scheme `invalid`."""
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit(_INVALID_URL)


def join_url(base: str, address: str) -> str:
    """Return an address as it reads from `base`. A malformed one has the scheme `invalid`."""
    try:
        return urljoin(base, address)
    except ValueError:
        return _INVALID_URL


def is_whole_url(url: str) -> bool:
    """Tell whether an address names its protocol and its host."""
    parts = split_url(url)
    return parts.scheme in _DEFAULT_PORTS and bool(parts.netloc)


def host_of(url: SplitResult) -> str:
    """Return a URL's host in lower case, with its port unless that is the usual one."""
    return url.netloc.lower().removesuffix(_DEFAULT_PORTS.get(url.scheme, ""))


def path_and_query(url: str) -> str:
    """Return the part of a URL that a crawler asks the host for."""
    parts = split_url(url)
    path = parts.path or "/"
    return f"{path}?{parts.query}" if parts.query else path


def is_local(url: str) -> bool:
    """Tell whether a URL names the reader's own machine."""
    return bool(LOCAL_HOST.fullmatch(split_url(url).hostname or ""))


def served_file(path: str, files: Collection[str]) -> str | None:
    """Return the file that a server gives for a path: itself, its folder's index, or itself with `.html`."""
    indexes = [child(path.rstrip("/"), name) for name in INDEX_FILES]
    for candidate in (path, *indexes, f"{path}.html"):
        if candidate in files:
            return candidate
    return None
