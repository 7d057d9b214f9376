"""A key, and what its name, its value and its URL may be. No error repeats what was typed: it may be the value."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, decode

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|[0-9a-f:]+", re.ASCII)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LARGEST_VALUE = 64 * 1024  # bytes


@dataclass(frozen=True)
class Key:
    """A secret with a name. One that has a `url` is bound: it goes to that server, and never into a sandbox."""

    name: str
    value: str = field(repr=False)
    url: str | None = None  # the scheme, the host and the port


def checked_name(name: str) -> str:
    """Return the name of a key, which must be fit for a variable."""
    if not _NAME.fullmatch(name):
        message = "The name of a key consists of at most 64 letters, digits and `_`, and starts with no digit."
        raise UsageError("usage", message, "Give a name such as DEPLOY_TOKEN. The value goes to standard input.")
    return name


def origin_of(url: str) -> str:
    """Return the scheme, the host and the port of a URL. A bare host stands for https."""
    written = url.strip()
    if "://" not in written:
        written = f"https://{written}"
    wrong = UsageError("usage", "--for needs the URL of one server.", "Write it as in https://api.example.com.")
    try:
        parts = urlsplit(written)
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        raise wrong from None
    host = parts.hostname or ""
    if parts.scheme not in _DEFAULT_PORTS or parts.username or not _HOST.fullmatch(host):
        raise wrong
    if ":" in host:
        host = f"[{host}]"
    return f"{parts.scheme}://{host}:{port}"


def is_whole(pasted: bytes) -> bool:
    """Return whether the lines that have been pasted can be a whole value, and not the start of a key file."""
    return pasted.count(b"-----BEGIN") == pasted.count(b"-----END")


def value_of(typed: bytes, *, is_bound: bool) -> str:
    """Return the value in what was pasted or piped. Several lines keep their last line end, which SSH requires."""
    fix = "Paste it at the prompt, or pipe it to standard input. Encode a binary key with base64 first."
    if len(typed) > _LARGEST_VALUE:
        raise UsageError("bad-key", f"The value is over the limit of {_LARGEST_VALUE // 1024} KB.", fix)
    try:
        text = decode(typed).text
    except Unreadable:
        raise UsageError("bad-key", "The value is no text.", fix) from None
    value = text.strip()
    if not value or "\0" in value:
        raise UsageError("bad-key", "The value is empty, or no text.", fix)
    if is_bound and not (value.isascii() and value.isprintable()):
        message = "A key for a URL is sent in a header, so it must be one line of ASCII."
        raise UsageError("bad-key", message, "Check what was pasted, or leave out --for.")
    if "\n" in value:
        return text
    return value
