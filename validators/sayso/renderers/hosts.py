"""The redirects that Netlify, Cloudflare or Vercel adds to a built site. A damaged file has none."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from sayso.base.files import Unreadable
from sayso.renderers.reading import parse_toml

_NOT_FOUND = ("404", "410")


class HostRule(NamedTuple):
    """A route, which may have wildcards, and where the host sends it."""

    source: str
    destination: str


def rules_in_redirects_file(text: str) -> Iterator[HostRule]:
    """Yield the rules of a `_redirects`."""
    for line in text.split("\n"):
        source, destination, status, *_ = [*line.split(), "", "", ""]
        yield from _rule(source, destination, status)


def rules_in_netlify_toml(text: str) -> Iterator[HostRule]:
    if "redirects" not in text:
        return
    try:
        settings = parse_toml(text)
    except Unreadable:
        return
    for entry in _tables(settings, "redirects"):
        yield from _rule(entry.get("from"), entry.get("to"), entry.get("status"))


def rules_in_vercel_json(text: str) -> Iterator[HostRule]:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError):
        return
    for entry in (*_tables(settings, "redirects"), *_tables(settings, "rewrites")):
        yield from _rule(entry.get("source"), entry.get("destination"), entry.get("statusCode"))


def _rule(source: object, destination: object, status: object) -> Iterator[HostRule]:
    """Yield the rule, unless it is incomplete or only picks the page that says "not found"."""
    if not isinstance(source, str) or not isinstance(destination, str):
        return
    if source.startswith("/") and destination and not str(status).startswith(_NOT_FOUND):
        yield HostRule(source=source, destination=destination)


def _tables(settings: object, key: str) -> list[dict[str, Any]]:
    entries = settings.get(key) if isinstance(settings, dict) else None
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if isinstance(entry, dict)]
