"""How large the cache may grow. A limit of nothing switches it off."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.base.errors import UsageError

VARIABLE = "SAYSO_CACHE_LIMIT"
DEFAULT_LIMIT = 10**9

_SIZE = r"(?ai)(?P<number>\d{1,15}(?:\.\d{1,15})?) ?(?P<prefix>[kmgt])(?P<binary>i?)b?"
_POWERS = {"k": 1, "m": 2, "g": 3, "t": 4}


def stated_limit() -> int:
    """Return the limit in bytes. Raise `UsageError` if the user's is no size."""
    text = os.environ.get(VARIABLE, "").strip()
    if not text:
        return DEFAULT_LIMIT
    if text == "0":
        return 0
    size = re.fullmatch(_SIZE, text)
    if not size:
        fix = "Write a size such as 500MB or 2GB, or 0 for no cache. Until then, other commands use the default."
        raise UsageError("bad-environment", f"{VARIABLE} is {text!r}, which is no size.", fix)
    step = 1024 if size["binary"] else 1000
    return int(float(size["number"]) * step ** _POWERS[size["prefix"].lower()])


def limit() -> int:
    """Return the limit in bytes. A misspelt one counts as the default, since the cache must not stop a command."""
    try:
        return stated_limit()
    except UsageError:
        return DEFAULT_LIMIT


@contextmanager
def switched_off() -> Iterator[None]:
    """Let nothing read or write the cache: no thread, no worker, and no Sayso that this process starts."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = "0"
    try:
        yield
    finally:
        if before is None:
            del os.environ[VARIABLE]
        else:
            os.environ[VARIABLE] = before
