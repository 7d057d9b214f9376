"""The nodes of the pictures: a card for each document, which is a link with its title and its mark."""

import re
from collections.abc import Sequence
from html import escape

from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import dot_separated, escaped, mark_badge
from sayso.publish.site.standing import standing_of
from sayso.publish.site.titles import title_on_site

_BEFORE_BLOCK_TAG = re.compile(r"(?=<(?:div|details|summary|ul|li|p)\b)")


class CardWriter:
    """Writes cards as they must read at one place of the site."""

    def __init__(self, layout: Layout, place: str) -> None:
        self._layout = layout
        self._place = place

    def card(self, path: str, note: str = "", *, anchor: str = "") -> str:
        """Return a document's card. The note is plain text."""
        layout = self._layout
        standing = standing_of(layout.knowledge, path)
        if path not in layout.places:
            note = dot_separated(note, "not on this site")
        remarks = []
        if standing.mark:
            remarks.append(mark_badge(standing.mark))
        if note:
            remarks.append(escaped(note))

        inside = f'<span class="sayso-title" dir="auto">{escaped(title_on_site(layout, path))}</span>'
        if remarks:
            inside += f' <span class="sayso-remarks">{" ".join(remarks)}</span>'
        attributes = f'class="sayso-node sayso-{standing.role}"'
        if anchor:
            attributes += f' id="{anchor}"'
        if layout.places.get(path) == self._place:
            attributes += ' aria-current="page"'
        # The plugin and Zensical both turn the name of a Markdown file into its URL. Zensical would spoil a URL.
        return f'<a href="{escape(layout.address(path, self._place))}" {attributes}>{inside}</a>'


def first_few(items: Sequence[str], most: int, css_class: str) -> str:
    """Return a list of the first items, and the rest behind "and N more", which opens in place."""
    if len(items) <= most + 1:  # one more item takes hardly more room than saying so
        return listed(items, css_class)
    rest = items[most:]
    return listed(items[:most], css_class) + folded(f"and {len(rest):,} more", listed(rest, css_class), "sayso-more")


def folded(summary: str, inside: str, css_class: str, *, is_open: bool = False) -> str:
    """Return HTML that opens when its summary is chosen."""
    state = " open" if is_open else ""
    return f'<details class="{css_class}"{state}><summary>{summary}</summary>{inside}</details>'


def raw_block(html: str) -> str:
    """Return HTML as a block of Markdown. Python-Markdown takes a tag for a block's only at the start of a line."""
    lines = _BEFORE_BLOCK_TAG.sub("\n", html)
    return f"<div>{lines}</div>"


def listed(items: Sequence[str], css_class: str) -> str:
    """Return a list of these pieces of HTML."""
    return f'<ul class="{css_class}"><li>{"</li><li>".join(items)}</li></ul>'
