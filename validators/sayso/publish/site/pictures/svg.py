"""Drawing the graph as one self-contained SVG picture.

A general layout turns two hundred documents into a tangle. Here each owner has a panel, each document a card
in it, and what a document replaced follows it in the same row. Topics and code are written on the cards.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from sayso.base.wording import counted
from sayso.documents.knowledge.graph import EdgeKind, Graph, Node
from sayso.publish.site.pictures.lineages import KNOWN_ROLES, GraphIndex, Lineage, OwnerGroup, group_by_owner

# Sizes, in pixels.
_CARD_WIDTH = 264
_CARD_HEIGHT = 64
_GAP_X = 34
_GAP_Y = 14
_COLUMN_WIDTH = _CARD_WIDTH + _GAP_X
_ROW_HEIGHT = _CARD_HEIGHT + _GAP_Y
_PADDING = 16  # around a panel, and again inside it
_PANEL_HEADER = 42
_PANEL_FOOTER = 2
_LEGEND_HEIGHT = 44
_LEGEND_ROLE_WIDTH = 86
_LEGEND_ARROW_WIDTH = 112
_ARROW_SHIFT = 12  # keeps the other arrows clear of those for `supersedes`

# How much text fits, in cells. A wide character, as in Chinese, takes two.
_TITLE_CELLS = 28
_DETAIL_CELLS = 39
_OWNER_CELLS = 50
_OWNER_DETAIL_CELLS = 60
_TOOLTIP_CELLS = 1000
_MAX_PATH_LENGTH = 38

_MIN_COLUMNS = 2
_FACT_PREFIXES: dict[EdgeKind, str] = {"source-of": "", "consumes": "consumes ", "governs": "governs "}
_FORBIDDEN_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ARROWHEAD = (
    '<marker id="sayso-arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">'
    '<path d="M0 0L8 4L0 8z" style="fill:var(--soft)"/></marker>'
)
_STYLE = """
.sayso-graph{--paper:#fff;--panel:#f4f5f7;--ink:#1b1f24;--soft:#555e69;--line:#c9ced6;--canonical:#17794a;
--draft:#9a6700;--historical:#6e7781;--reference:#3b6ecc;--unknown:#cf222e;font:13px system-ui,sans-serif}
.sayso-graph text{fill:var(--ink)}.sayso-graph .soft{fill:var(--soft);font-size:11.5px}
.sayso-graph .name{font-weight:600}.sayso-graph .owner{font-size:15px;font-weight:700}
.sayso-graph .paper{fill:var(--paper)}.sayso-graph .panel{fill:var(--panel)}
.sayso-graph .card{fill:var(--paper);stroke:var(--line)}.sayso-graph a:is(:hover,:focus) .card{stroke:var(--ink)}
.sayso-graph .historical .card{fill:var(--panel);stroke-dasharray:4 3}.sayso-graph .historical .name{fill:var(--soft)}
.sayso-graph .supersedes{fill:none;stroke:var(--soft);stroke-width:1.6}
.sayso-graph .amends{fill:none;stroke:var(--soft);stroke-width:1.2;stroke-dasharray:7 3}
.sayso-graph .consumes{fill:none;stroke:var(--reference);stroke-width:1.2;stroke-dasharray:3 3;opacity:.7}
"""
DARK_COLOURS = """--paper:#171a20;--panel:#23272f;--ink:#e8eaee;--soft:#a5adb9;--line:#464d59;--canonical:#4cc38a;
--draft:#e2b340;--historical:#8b949e;--reference:#7aa7f8;--unknown:#ff7b72"""

Href = Callable[[str], str | None]  # gives the address, if any, for a document's path


class _Point(NamedTuple):
    x: int
    y: int


def render_svg(graph: Graph, href: Href = lambda _: None, *, columns: int = 4, standalone: bool = True) -> str:
    """Return the graph as SVG, with up to `columns` cards in a row.

    A standalone picture follows the system's dark mode. One that is part of a page leaves that to the page's theme.
    """
    style = _STYLE
    if standalone:
        style += "@media(prefers-color-scheme:dark){.sayso-graph{" + DARK_COLOURS + "}}"
    return _Picture(GraphIndex(graph), href, columns).render(style.replace("\n", ""))


class _Picture:
    def __init__(self, index: GraphIndex, href: Href, max_columns: int) -> None:
        self._index = index
        self._href = href
        self._columns = max(_MIN_COLUMNS, min(max_columns, len(index.documents)))
        self._width = self._columns * _COLUMN_WIDTH - _GAP_X + 4 * _PADDING
        self._card_corners: dict[str, _Point] = {}  # the top left one, by document

    def render(self, style: str) -> str:
        panels = []
        height = _LEGEND_HEIGHT
        for group in group_by_owner(self._index):
            rows = self._place_cards(group.lineages, top=height + _PANEL_HEADER)
            panel_height = _PANEL_HEADER + rows * _ROW_HEIGHT + _PANEL_FOOTER
            panels.append(self._panel(group, top=height, height=panel_height))
            height += panel_height + _PADDING

        label = f"Ownership graph of {counted(len(self._index.documents), 'document')}"
        size = f'width="{self._width}" height="{height}"'
        elements = [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="sayso-graph" role="group" aria-label="{label}" '
            f'viewBox="0 0 {self._width} {height}" {size}>',
            f"<style>{style}</style>",
            _ARROWHEAD,
            f'<rect class="paper" {size}/>',
            *_legend(),
            *panels,
            *self._arrows(),
            *map(self._card, self._index.documents),
            "</svg>",
        ]
        return "\n".join(elements)

    def _place_cards(self, lineages: list[Lineage], top: int) -> int:
        """Fill rows with cards, keeping a lineage in one row where it fits. Return how many rows that took."""
        slot = 0
        for lineage in lineages:
            free_in_row = self._columns - slot % self._columns
            if free_in_row < len(lineage) and free_in_row < self._columns:
                slot += free_in_row
            for document in lineage:
                row, column = divmod(slot, self._columns)
                self._card_corners[document] = _Point(2 * _PADDING + column * _COLUMN_WIDTH, top + row * _ROW_HEIGHT)
                slot += 1
        return math.ceil(slot / self._columns)

    def _panel(self, group: OwnerGroup, top: int, height: int) -> str:
        name = "No owner"
        facts = [counted(sum(map(len, group.lineages)), "document")]
        if group.owner:
            name = group.owner.label
            for parent in self._index.sources(group.owner.id, "parent"):
                facts.append(f"part of {self._index.nodes[parent].label}")

        width = self._width - 2 * _PADDING
        box = f'<rect class="panel" x="{_PADDING}" y="{top}" width="{width}" height="{height}" rx="10"/>'
        header = (
            f'<text x="{2 * _PADDING}" y="{top + 27}">'
            f'<tspan class="owner">{_fitted(name, _OWNER_CELLS)}</tspan>'
            f'<tspan class="soft" dx="12">{_fitted(" · ".join(facts), _OWNER_DETAIL_CELLS)}</tspan>'
            "</text>"
        )
        return box + self._linked(group.owner, header)

    def _card(self, document: Node) -> str:
        x, y = self._card_corners[document.id]
        facts = self._card_facts(document)
        tooltip = _fitted(f"{document.label} · {document.id} · {facts}", _TOOLTIP_CELLS)
        role_colour = f"fill:var(--{document.role})"
        elements = [
            f'<g class="{document.role}">',
            f"<title>{tooltip}</title>",
            f'<rect class="card" x="{x}" y="{y}" width="{_CARD_WIDTH}" height="{_CARD_HEIGHT}" rx="6"/>',
            f'<rect x="{x + 6}" y="{y + 9}" width="4" height="{_CARD_HEIGHT - 18}" rx="2" style="{role_colour}"/>',
            _text(x + 18, y + 21, document.label, "name", _TITLE_CELLS),
            _text(x + 18, y + 38, facts, "soft"),
            _text(x + 18, y + 54, _end_of_path(document.id), "soft"),
            "</g>",
        ]
        return self._linked(document, "".join(elements))

    def _card_facts(self, document: Node) -> str:
        facts = [str(document.role)]
        for kind, prefix in _FACT_PREFIXES.items():
            labels = [self._index.nodes[target].label for target in self._index.targets(document.id, kind)]
            if labels:
                facts.append(prefix + ", ".join(labels))
        return " · ".join(facts)

    def _arrows(self) -> Iterator[str]:
        for document, corner in self._card_corners.items():
            for topic in self._index.targets(document, "consumes"):
                for source in self._index.sources(topic, "source-of"):
                    yield _arrow("consumes", _path_between(corner, self._card_corners[source], _ARROW_SHIFT))
            for replaced in self._index.targets(document, "supersedes"):
                yield _arrow("supersedes", _path_between(corner, self._card_corners[replaced]))
            for amended in self._index.targets(document, "amends"):
                yield _arrow("amends", _path_between(corner, self._card_corners[amended], -_ARROW_SHIFT))

    def _linked(self, node: Node | None, markup: str) -> str:
        if not node or not node.path:
            return markup
        address = self._href(node.path)
        if address is None:
            return markup
        return f'<a href="{escape(address)}">{markup}</a>'


def _legend() -> Iterator[str]:
    x = _PADDING
    for role in KNOWN_ROLES:
        dot = f'<circle cx="{x + 5}" cy="22" r="5" style="fill:var(--{role})"/>'
        yield dot + _text(x + 15, 26, role, "soft")
        x += _LEGEND_ROLE_WIDTH
    for kind in ("supersedes", "amends", "consumes"):
        yield _arrow(kind, f"M{x} 22h24")
        yield _text(x + 30, 26, kind, "soft")
        x += _LEGEND_ARROW_WIDTH


def _arrow(css_class: str, path_data: str) -> str:
    return f'<path class="{css_class}" d="{path_data}" marker-end="url(#sayso-arrow)"/>'


def _path_between(start: _Point, end: _Point, shift: int = 0) -> str:
    """Return the path from the right of one card to the left of another, through the gaps between cards."""
    to_middle = _CARD_HEIGHT // 2 + shift
    move_to_start = f"M{start.x + _CARD_WIDTH} {start.y + to_middle}"
    is_next_in_row = end == _Point(start.x + _COLUMN_WIDTH, start.y)
    if is_next_in_row:
        return f"{move_to_start}H{end.x}"
    step_out = 8 + shift // 3
    gap_above_end = end.y - _GAP_Y // 2 + shift // 6
    gap_before_end = end.x - 13
    return f"{move_to_start}h{step_out}V{gap_above_end}H{gap_before_end}V{end.y + to_middle}H{end.x}"


def _text(x: int, y: int, text: str, css_class: str, cells: int = _DETAIL_CELLS) -> str:
    return f'<text class="{css_class}" x="{x}" y="{y}">{_fitted(text, cells)}</text>'


def _end_of_path(path: str) -> str:
    if len(path) <= _MAX_PATH_LENGTH:
        return path
    kept = _MAX_PATH_LENGTH - len("…")
    return f"…{path[-kept:]}"


def _fitted(text: str, cells: int) -> str:
    """Return the text, cut to this many cells and escaped for XML."""
    used = 0
    for index, character in enumerate(text):
        is_wide = unicodedata.east_asian_width(character) in ("W", "F")
        used += 2 if is_wide else 1
        if used > cells:
            text = f"{text[: index - 1].rstrip()}…"
            break
    return escape(_FORBIDDEN_IN_XML.sub(" ", text))
