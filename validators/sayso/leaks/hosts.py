"""Finding internal host names and private IP addresses."""

import re
from bisect import bisect
from collections.abc import Iterator

from sayso.leaks.hits import INTERNAL_HOST, TRAILING_ESCAPE, Hit, text_before

_INTERNAL_ZONE = re.compile(
    r"""
    \.(?:internal|intranet|corp|lan|local|localdomain|home\.arpa)
    (?:
        (?:\.[a-z\d-]{1,63}){1,8}\.(?:com|net|org|io|dev|cloud)  # under a public domain: .corp.example.com
      | (?![\w-]|\.\w)                                           # or at the end of the name
    )
    """,
    re.VERBOSE,
)
_HOST_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789.-"
_LONGEST_HOST = 200
# These are the same on everyone's machine, so they give nothing away.
_WELL_KNOWN_HOSTS = ("host.docker.internal", "metadata.google.internal", "kubernetes.default.svc.cluster.local")
_HOST_INTRODUCTION = re.compile(
    r"""
    (?:
        (?:host|hostname|server)["']?\s*(?::\s*["']?|=\s*["']|=)  # a setting
      | \b(?:ssh|ping|curl)[ ]                                    # a command
    )$
    """,
    re.VERBOSE,
)
_PORT = re.compile(r":\d\d")
_SIGN_OF_A_HOST = re.compile(r"[\d-]|\.corp|\.intranet")
_CODE_SUFFIXES = (".js", ".mjs", ".css", ".map")
_CODE_QUALIFIER = re.compile(r"(?:com|org|io|net|this|self|java|jdk)\.")

_LAST_TWO_OCTETS = r"\.\d{1,3}\.\d{1,3}(?!\w|-(?!\d+\.\d+\.)|\.\d)"
_PRIVATE_IPV4_RANGES = [
    re.compile(network + _LAST_TWO_OCTETS) for network in (r"10\.\d{1,3}", r"192\.168", r"172\.(?:1[6-9]|2\d|3[01])")
]
_PRIVATE_IPV6 = re.compile(
    r"""
    fd(?<![\w:]fd)[\da-f]{2}(?::[\da-f]{1,4}){2}        # the first three groups, in fd00::/8
    (?:(?::[\da-f]{1,4}){5}|[\da-f:]{0,20}::[\da-f]+)   # the rest, in full or shortened
    """,
    re.VERBOSE,
)
_VERSION_INTRODUCTION = re.compile(r"(?:[\w.-]|(?:version|build|release|==)\W{0,4})$")
_SVG_PATH_DATA = re.compile(r"""\sd=["'][^"']*""")
_INTRODUCTION_LENGTH = 20


def find_hosts(lowered: str, path: str) -> Iterator[Hit]:
    """Yield the internal host names and the private addresses in a file's text, which must be in lower case."""
    for zone in _INTERNAL_ZONE.finditer(lowered):
        before = text_before(lowered, zone.start(), _LONGEST_HOST)
        labels = before[len(before.rstrip(_HOST_CHARACTERS)) :]
        if _is_internal_host(lowered, path, labels, zone):
            start = zone.start() - len(labels)
            yield Hit(kind=INTERNAL_HOST, description="an internal host name", start=start, end=zone.end())
    for address in (*_PRIVATE_IPV6.finditer(lowered), *_private_ipv4_addresses(lowered)):
        yield Hit(kind=INTERNAL_HOST, description="a private address", start=address.start(), end=address.end())


def _is_internal_host(text: str, path: str, labels: str, zone: re.Match[str]) -> bool:
    """Tell whether a name is used as a host's. In `wiki.shop.internal`, the labels are `wiki.shop`."""
    name = labels + zone[0]
    if not labels[:1].isalnum() or name in _WELL_KNOWN_HOSTS:
        return False

    start = zone.start() - len(labels)
    is_in_url = text.endswith(("//", "@"), 0, start)
    if is_in_url or _PORT.match(text, zone.end()):
        return True

    is_called = text.startswith("(", zone.end())
    if not is_called and _HOST_INTRODUCTION.search(text_before(text, start, _INTRODUCTION_LENGTH)):
        return True
    if zone[0] == ".local":
        return labels.endswith(".svc.cluster")  # a Kubernetes service

    # In code, `settings.local` and `org.acme.internal` are no hosts.
    is_assigned = text.startswith("=", zone.end())
    if is_called or is_assigned or path.endswith(_CODE_SUFFIXES) or _CODE_QUALIFIER.match(labels):
        return False
    return name.count(".") > 1 or bool(_SIGN_OF_A_HOST.search(name))


def _private_ipv4_addresses(text: str) -> Iterator[re.Match[str]]:
    candidates = [match for pattern in _PRIVATE_IPV4_RANGES for match in pattern.finditer(text)]
    if not candidates:
        return
    # The numbers of an SVG path can look like an address. Starts and ends alternate in this list.
    drawing_edges = [edge for drawing in _SVG_PATH_DATA.finditer(text) for edge in drawing.span()]
    for candidate in candidates:
        before = text_before(text, candidate.start(), _INTRODUCTION_LENGTH)
        is_version = _VERSION_INTRODUCTION.search(before) and not TRAILING_ESCAPE.search(before)
        is_in_drawing = bisect(drawing_edges, candidate.start()) % 2 == 1
        if _is_address_of_a_machine(candidate[0]) and not is_version and not is_in_drawing:
            yield candidate


def _is_address_of_a_machine(address: str) -> bool:
    is_network = address.endswith(".0")
    return not is_network and all(int(octet) <= 255 for octet in address.split("."))
