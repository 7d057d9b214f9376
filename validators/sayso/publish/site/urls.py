"""Addresses between the places of a site, and from the site to its repository."""

import re
from functools import lru_cache
from urllib.parse import quote

from sayso.base.paths import child, is_within, parent, relative
from sayso.renderers.mkdocs.config import url_of

_SYNTAX_IN_A_LINK = re.compile(r"""[\s<>()|"'`%\\]""")
_CLONE_URL = re.compile(
    r"""
    (?: (?P<scheme>https?):// | ssh:// )?
    (?: [^@/]+@ )?                         # a user
    (?P<host> [\w.-]+\.\w+ )
    (?P<port> :\d+(?=/) )?
    [:/]
    (?P<path> .+? )
    (?:\.git)? /?
    """,
    re.VERBOSE,
)


def quote_path(path: str) -> str:
    """Return a path as a URL has it, even if the file's name is not valid UTF-8."""
    return quote(path, errors="surrogateescape")


def quote_fragment(anchor: str) -> str:
    """Return the fragment for an anchor. Only what would end a link is encoded, since MkDocs does not decode it."""
    return "#" + _SYNTAX_IN_A_LINK.sub(lambda match: quote(match[0]), anchor)


def link_between(start: str, place: str) -> str:
    """Return the target of a Markdown link from one place to another, such as `../guide.md`."""
    return _link_from_folder(parent(start), place)


@lru_cache(maxsize=4096)  # cards, pictures and overviews all link to the same places
def _link_from_folder(folder: str, place: str) -> str:
    if is_within(place, folder):
        return quote_path(place.removeprefix(child(folder, "")))
    return quote_path(relative(place, folder))


def url_between(start: str, place: str, *, directory_urls: bool = True) -> str:
    """Return the URL from one place to another in the built site, such as `../../guide/`."""
    url = url_of(place, directory_urls=directory_urls)
    folder = parent(url_of(start, directory_urls=directory_urls))
    relative_url = quote_path(relative(url.rstrip("/"), folder))
    if not url or url.endswith("/"):
        return f"{relative_url}/"
    return relative_url


def source_url(repository: str | None, branch: str = "HEAD") -> str | None:
    """Return the URL under which a hosted repository shows its files. `repository` may be a URL to clone from."""
    match = _CLONE_URL.fullmatch(repository or "")
    if not match:
        return None
    scheme = match["scheme"] or "https"
    origin = f"{scheme}://{match['host']}"
    if match["scheme"] and match["port"]:  # a port for SSH is not the web's
        origin += match["port"]
    return f"{origin}/{quote(match['path'], safe='/%')}/{_file_view(match['host'])}/{quote(branch)}/"


def _file_view(host: str) -> str:
    if "bitbucket" in host:
        return "src"
    if "gitlab" in host:
        return "-/blob"
    return "blob"
