"""Matching the paths in robots.txt against addresses, as sections 2.2.2 and 2.2.3 of RFC 9309 say."""

from string import punctuation
from urllib.parse import quote, unquote_to_bytes


class PathPattern:
    """The start of an address, in which `*` stands for anything and a final `$` for the end."""

    def __init__(self, written: str) -> None:
        self.written = written
        # In octets, and the same for each way of writing the pattern.
        self.length = len(quote(_octets(written), safe=punctuation))
        self._is_anchored = written.endswith("$")
        self._parts = []
        is_in_query = False
        for part in written.removesuffix("$").split("*"):
            self._parts.append(_encoded(part) if is_in_query else comparable(part))
            is_in_query = is_in_query or "?" in part

    def matches(self, address: str) -> bool:
        """Tell whether the pattern covers an address that was made `comparable`."""
        first, *after_wildcards = self._parts
        if not address.startswith(first):
            return False
        if not after_wildcards:
            return address == first or not self._is_anchored

        *middle, last = after_wildcards
        offset = len(first)
        for part in middle:
            start = address.find(part, offset)
            if start < 0:
                return False
            offset = start + len(part)
        if self._is_anchored:
            return address.endswith(last, offset)
        return last in address[offset:]


def comparable(address: str) -> str:
    """Return the one spelling of a path and query. Only the `/` and `?` that divide them differ from their escapes."""
    path, question_mark, query = address.partition("?")
    segments = [_encoded(segment) for segment in path.split("/")]
    return "/".join(segments) + question_mark + _encoded(query)


def _encoded(text: str) -> str:
    return quote(_octets(text), safe="")


def _octets(text: str) -> bytes:
    return unquote_to_bytes(text.encode(errors="surrogateescape"))
