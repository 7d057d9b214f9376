"""Where a sitemap that can be read departs from the protocol."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from xml.etree.ElementTree import Element

from sayso.publish.preflight.sitemap_formats import SitemapFile, SitemapFormat, namespace_of, text_of

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_URL_LENGTH_LIMIT = 2048
_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")
_FIELDS = {"url": ("loc", "lastmod", "changefreq", "priority"), "sitemap": ("loc", "lastmod")}
# Letters beyond ASCII are allowed, as RFC 3987 allows them.
_NEEDS_ESCAPE = re.compile(r"""[\x00-\x20\x7f"<>\\^`{|}]|%(?![0-9A-Fa-f]{2})""")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)")
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_W3C_DATETIME = re.compile(
    rf"""
    (?P<year>\d{{4}}) (?: -(?P<month>\d\d) (?: -(?P<day>\d\d)
        (?: T{_CLOCK} (?: :[0-5]\d (?:\.\d+)? )? (?: Z | [+-]{_CLOCK} ) )?
    )? )?
    """,
    re.VERBOSE | re.ASCII,
)


class SitemapFlaw(NamedTuple):
    """`problem` completes a sentence that starts with the `value`, or with "The sitemap" if there is no value."""

    problem: str
    fix: str
    value: str = ""


def flaws_of(sitemap: SitemapFile) -> Iterator[SitemapFlaw]:
    if not sitemap.is_utf8:
        yield SitemapFlaw(problem="is not UTF-8", fix="Write it as UTF-8.")
    if sitemap.has_late_declaration:
        fix = "Let the file start with `<?xml`. Strict parsers reject it otherwise."
        yield SitemapFlaw(problem="has white space before its XML declaration", fix=fix)
    for url in sitemap.urls:
        if len(url) >= _URL_LENGTH_LIMIT:
            yield SitemapFlaw(problem="has 2,048 characters or more", fix="Give the page a shorter address.", value=url)
        if _NEEDS_ESCAPE.search(url):
            fix = "Percent-encode it, such as a space as `%20`."
            yield SitemapFlaw(problem="has a character that no URL may have", fix=fix, value=url)
    if sitemap.root is not None:
        yield from _flaws_of_xml(sitemap.root, "sitemap" if sitemap.format is SitemapFormat.INDEX else "url")


def _flaws_of_xml(root: Element, entry_name: str) -> Iterator[SitemapFlaw]:
    if namespace_of(root) != f"{{{NAMESPACE}}}":
        yield SitemapFlaw(problem="lacks the protocol's namespace", fix=f'Give its root `xmlns="{NAMESPACE}"`.')
    for name, entry in _own_children(root):
        if name != entry_name:
            yield _unknown_element(name)
            continue
        fields = list(_own_children(entry))
        names = [field_name for field_name, _ in fields]
        if "loc" not in names:
            yield SitemapFlaw(problem="has an entry without `<loc>`", fix="Give each entry an address.")
        if len(set(names)) < len(names):
            yield SitemapFlaw(problem="has an entry that repeats an element", fix="Give each address its own entry.")
        for field_name, field in fields:
            if field_name in _FIELDS[entry_name]:
                yield from _flaws_of_value(field_name, text_of(field))
            else:
                yield _unknown_element(field_name)


def _own_children(parent: Element) -> Iterator[tuple[str, Element]]:
    """Yield the children with their names, except those of extensions, which have another namespace."""
    own = namespace_of(parent)
    for child in parent:
        if namespace_of(child) == own:
            yield child.tag.removeprefix(own), child


def _unknown_element(name: str) -> SitemapFlaw:
    fix = "Correct its name or its place. An extension needs a namespace of its own."
    return SitemapFlaw(problem="is no element that the protocol allows there", fix=fix, value=name)


def _flaws_of_value(name: str, value: str) -> Iterator[SitemapFlaw]:
    if name != "loc" and not value:
        yield SitemapFlaw(problem=f"has an empty `<{name}>`", fix="Give it a value, or leave it out.")
    elif name == "lastmod" and not _is_w3c_datetime(value):
        fix = "Write it as 2025-01-31, or with a time and its zone, as 2025-01-31T09:30:00Z."
        yield SitemapFlaw(problem="is no date for `<lastmod>`", fix=fix, value=value)
    elif name == "changefreq" and value not in _FREQUENCIES:
        fix = f"Use one of: {', '.join(_FREQUENCIES)}."
        yield SitemapFlaw(problem="is no value for `<changefreq>`", fix=fix, value=value)
    elif name == "priority" and not (_DECIMAL.fullmatch(value) and 0 <= float(value) <= 1):
        yield SitemapFlaw(problem="is no value for `<priority>`", fix="Use a number from 0.0 to 1.0.", value=value)


def _is_w3c_datetime(value: str) -> bool:
    match = _W3C_DATETIME.fullmatch(value)
    if not match:
        return False
    try:
        date(int(match["year"]), int(match["month"] or 1), int(match["day"] or 1))
    except ValueError:
        return False
    return True
