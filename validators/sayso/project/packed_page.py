"""A page as it is stored: a summary of what every run asks of every page, and then the page as JSON."""

from sayso.base import cache
from sayso.markdown.page import Page

# The first byte is the page's state:
ORDINARY = b"."
REMARKABLE = b"!"
UNREADABLE = b"?"
# Then follow:
HAS_LINKS = slice(1, 2)  # "1" or "0"
MAY_CITE_CODE = slice(2, 3)  # likewise
EXTERNAL_COUNT = slice(3, 11)
SUMMARY = slice(0, 11)  # all of those
_PAGE_JSON = slice(11, None)

_REMARKABLE_KEYS = frozenset({"kind", "pins"})


def pack(page: Page) -> bytes:
    """Return the bytes that hold a page."""
    if page.defects:
        state = UNREADABLE if page.has_defect("unreadable") else REMARKABLE
    elif page.suppressions or not _REMARKABLE_KEYS.isdisjoint(map(str.lower, page.meta)):
        state = REMARKABLE
    else:
        state = ORDINARY
    has_links = b"1" if page.links or page.includes else b"0"
    return b"%b%b%d%8d%b" % (state, has_links, page.may_cite_code, page.external, cache.pack(page))


def unpack(packed: bytes) -> Page:
    """Return the page that `pack` turned into these bytes."""
    return Page.unpack(packed[_PAGE_JSON])
