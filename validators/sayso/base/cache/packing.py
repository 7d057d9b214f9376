"""Turning values into the keys and the bytes that the cache holds."""

import json
from hashlib import blake2b

_ENCODER = json.JSONEncoder(separators=(",", ":"), default=dict, check_circular=False)


def digest(text: str) -> str:
    """Return a short hash of the text, for use in a stamp or a key."""
    return blake2b(text.encode(errors="backslashreplace"), digest_size=12).hexdigest()


def pack(value: object) -> bytes:
    """Encode records and plain data as one line of JSON."""
    return f"{_ENCODER.encode(value)}\n".encode()
