"""Keeping the values of keys out of what is written down."""

from collections.abc import Iterator, Sequence

from sayso.agents.keys.key import Key

_SHORTEST_SECRET = 6  # a shorter text also occurs by chance
_SHORTEST_SECRET_LINE = 20  # the shorter lines of a key file are mostly its syntax


def redacted(text: str, keys: Sequence[Key]) -> str:
    """Return the text with the name of each key in place of its value."""
    for key in keys:
        for secret in _secrets_of(key):
            text = text.replace(secret, f"[key {key.name}]")
    return text


def without_values(content: bytes, keys: Sequence[Key]) -> bytes:
    """Do the same for a file. Only a whole value counts, since a line of a key file may well be harmless."""
    for key in keys:
        if len(key.value) >= _SHORTEST_SECRET:
            content = content.replace(key.value.strip().encode(), f"[key {key.name}]".encode())
    return content


def _secrets_of(key: Key) -> Iterator[str]:
    """Yield the value, and each long line of it, since output is redacted line by line."""
    if len(key.value) >= _SHORTEST_SECRET:
        yield key.value
    for line in key.value.splitlines():
        if len(line.strip()) >= _SHORTEST_SECRET_LINE:
            yield line.strip()
