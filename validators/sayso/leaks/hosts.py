"""Internal host names, and private addresses."""

import re
from bisect import bisect
from collections.abc import Iterator

from sayso.leaks.hits import ESCAPE, HOST, Hit

_ZONES = r"\.(?:internal|intranet|corp|lan|local|localdomain|home\.arpa)"
_ZONES += r"(?:(?:\.[a-z\d-]{1,63}){1,8}\.(?:com|net|org|io|dev|cloud)|(?![\w-]|\.\w))"
_EVERYONES = ("host.docker.internal", "metadata.google.internal", "kubernetes.default.svc.cluster.local")
_BEFORE_HOST = re.compile(r"""(?:(?:host|hostname|server)["']?\s*(?::\s*["']?|=\s*["']|=)|\b(?:ssh|ping|curl) )$""")
_ADDRESSES = (r"10\.\d{1,3}", r"192\.168", r"172\.(?:1[6-9]|2\d|3[01])")
_ADDRESS_6 = re.compile(
    r"fd(?<![\w:]fd)[\da-f]{2}(?::[\da-f]{1,4}){2}(?:(?::[\da-f]{1,4}){5}|[\da-f:]{0,20}::[\da-f]+)"
)


def hosts(text: str, path: str) -> Iterator[Hit]:
    for found in re.finditer(_ZONES, text):
        before = text[max(0, found.start() - 200) : found.start()]
        labels = before[len(before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789.-")) :]
        start, after = found.start() - len(labels), text[found.end() : found.end() + 3]
        is_address = text.endswith(("//", "@"), 0, start) or re.match(r":\d\d", after)
        # In code, `settings.local` and `org.acme.internal` are no hosts.
        is_hostlike = (
            re.search(r"[\d-]|\.corp|\.intranet", labels + found[0]) or labels.count(".") + found[0].count(".") > 1
        )
        is_code = path.endswith((".js", ".mjs", ".css", ".map")) or re.match(
            r"(?:com|org|io|net|this|self|java|jdk)\.", labels
        )
        is_bare = is_hostlike and not is_code and found[0] != ".local" and not after.startswith(("(", "="))
        is_named = _BEFORE_HOST.search(text[max(0, start - 20) : start]) and not after.startswith("(")
        is_service = found[0] == ".local" and labels.endswith(".svc.cluster")
        if (
            labels[:1].isalnum()
            and (is_address or is_bare or is_named or is_service)
            and labels + found[0] not in _EVERYONES
        ):
            yield Hit(HOST, "an internal host name", start, found.end())
    yield from _addresses(text)


def _addresses(text: str) -> Iterator[Hit]:
    yield from (Hit(HOST, "a private address", *found.span()) for found in _ADDRESS_6.finditer(text))
    rest = r"\.\d{1,3}\.\d{1,3}(?!\w|-(?!\d+\.\d+\.)|\.\d)"
    candidates = [found for start in _ADDRESSES for found in re.finditer(start + rest, text)]
    drawings = [at for found in re.finditer(r"""\sd=["'][^"']*""", text) for at in found.span()] if candidates else []
    for found in candidates:
        before = text[max(0, found.start() - 20) : found.start()]
        is_number = re.search(r"(?:[\w.-]|(?:version|build|release|==)\W{0,4})$", before) and not ESCAPE.search(before)
        is_valid = max(map(int, found[0].split("."))) < 256 and not found[0].endswith(".0")
        if is_valid and not is_number and bisect(drawings, found.start()) % 2 == 0:
            yield Hit(HOST, "a private address", *found.span())
