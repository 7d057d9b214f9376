"""The graph as one self-contained picture.

A general layout turns two hundred documents into a tangle. Here each owner has a panel, each document a card
in it, and what a document replaced follows it in the same row. Topics and code are written on the cards.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from html import escape

from sayso.base.wording import counted
from sayso.documents.knowledge.graph import Graph, Node
from sayso.documents.knowledge.vocabulary import Role

_WIDTH, _HEIGHT, _GAP_X, _GAP_Y, _PADDING, _HEADER = 264, 64, 34, 14, 16, 42
_ORDER = (Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL, Role.UNKNOWN)
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = """
.sayso-graph{--paper:#fff;--panel:#f4f5f7;--ink:#1b1f24;--soft:#555e69;--line:#c9ced6;--canonical:#17794a;
--draft:#9a6700;--historical:#6e7781;--reference:#3b6ecc;--unknown:#cf222e;font:13px system-ui,sans-serif}
.sayso-graph text{fill:var(--ink)}.sayso-graph .soft{fill:var(--soft);font-size:11.5px}
.sayso-graph .name{font-weight:600}.sayso-graph .owner{font-size:15px;font-weight:700}
.sayso-graph .paper{fill:var(--paper)}.sayso-graph .panel{fill:var(--panel)}
.sayso-graph .card{fill:var(--paper);stroke:var(--line)}.sayso-graph a:is(:hover,:focus) .card{stroke:var(--ink)}
.sayso-graph .historical .card{fill:var(--panel);stroke-dasharray:4 3}.sayso-graph .historical .name{fill:var(--soft)}
.sayso-graph .supersedes{fill:none;stroke:var(--soft);stroke-width:1.6}
.sayso-graph .consumes{fill:none;stroke:var(--reference);stroke-width:1.2;stroke-dasharray:3 3;opacity:.7}
"""
DARK = """--paper:#171a20;--panel:#23272f;--ink:#e8eaee;--soft:#a5adb9;--line:#464d59;--canonical:#4cc38a;
--draft:#e2b340;--historical:#8b949e;--reference:#7aa7f8;--unknown:#ff7b72"""

Point = tuple[int, int]
Href = Callable[[str], str | None]  # from a document's path


def svg(graph: Graph, href: Href = lambda _: None, *, columns: int = 4, standalone: bool = True) -> str:
    return _Picture(graph, href, columns).render(
        f"@media(prefers-color-scheme:dark){{.sayso-graph{{{DARK}}}}}" * standalone
    )


class _Picture:
    def __init__(self, graph: Graph, href: Href, columns: int) -> None:
        self.href, self.nodes = href, {node.id: node for node in graph.nodes}
        self.outgoing: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.incoming: dict[tuple[str, str], list[str]] = defaultdict(list)
        for source, kind, target in graph.edges:
            self.outgoing[source, kind].append(target)
            self.incoming[target, kind].append(source)
        self.documents = [node for node in graph.nodes if node.role]
        self.columns = max(2, min(columns, len(self.documents)))
        self.width = self.columns * (_WIDTH + _GAP_X) - _GAP_X + 4 * _PADDING
        self.places: dict[str, Point] = {}

    def render(self, extra_style: str) -> str:
        panels, top = [], 44
        for owner, lineages in self.by_owner():
            height = self.place(lineages, top + _HEADER) * (_HEIGHT + _GAP_Y) + _HEADER + 2
            panels.append(self.panel(owner, sum(map(len, lineages)), top, height))
            top += height + _PADDING
        label = f"Ownership graph of {counted(len(self.documents), 'document')}"
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" class="sayso-graph" role="group" aria-label="{label}" '
                f'viewBox="0 0 {self.width} {top}" width="{self.width}" height="{top}">',
                f"<style>{(_STYLE + extra_style).replace(chr(10), '')}</style>",
                '<marker id="sayso-arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" '
                'orient="auto"><path d="M0 0L8 4L0 8z" style="fill:var(--soft)"/></marker>',
                f'<rect class="paper" width="{self.width}" height="{top}"/>',
                *self.legend(),
                *panels,
                *self.arrows(),
                *map(self.card, self.documents),
                "</svg>",
            ]
        )

    def by_owner(self) -> list[tuple[Node | None, list[list[str]]]]:
        """Each document that nothing replaced, followed by all that it replaced, under its owner."""
        groups: dict[str, list[list[str]]] = {node.id: [] for node in self.nodes.values() if node.kind == "owner"}
        seen: set[str] = set()
        heads = sorted(
            self.documents,
            key=lambda n: (bool(self.incoming[n.id, "supersedes"]), _ORDER.index(n.role or Role.UNKNOWN)),
        )
        for head in heads:
            lineage, pending = [], [head.id]
            while pending:
                if (current := pending.pop()) not in seen:
                    seen.add(current)
                    lineage.append(current)
                    # A second successor of the same document stays close by.
                    heirs = [
                        name
                        for name in self.incoming[current, "supersedes"]
                        if self.owner_of(name) == self.owner_of(head.id)
                    ]
                    pending += [*heirs, *reversed(self.outgoing[current, "supersedes"])]
            if lineage:
                groups.setdefault(self.owner_of(head.id), []).append(lineage)
        return [
            (self.nodes.get(owner), sorted(lineages, key=lambda found: len(found) == 1))
            for owner, lineages in groups.items()
        ]

    def owner_of(self, document: str) -> str:
        return next(iter(self.incoming[document, "owns"]), "")

    def place(self, lineages: list[list[str]], top: int) -> int:
        """Fill rows, keeping a lineage in one where it fits. Returns how many rows that took."""
        cell = 0
        for lineage in lineages:
            if cell % self.columns + len(lineage) > self.columns:
                cell += -cell % self.columns
            for name in lineage:
                row, column = divmod(cell, self.columns)
                self.places[name] = 2 * _PADDING + column * (_WIDTH + _GAP_X), top + row * (_HEIGHT + _GAP_Y)
                cell += 1
        return -(-cell // self.columns)

    def legend(self) -> Iterator[str]:
        x = _PADDING
        for role in _ORDER[:4]:
            yield f'<circle cx="{x + 5}" cy="22" r="5" style="fill:var(--{role})"/>{_text(x + 15, 26, role, "soft")}'
            x += 86
        for kind in ("supersedes", "consumes"):
            yield f'<path class="{kind}" d="M{x} 22h24" marker-end="url(#sayso-arrow)"/>'
            yield _text(x + 30, 26, kind, "soft")
            x += 112

    def panel(self, owner: Node | None, count: int, top: int, height: int) -> str:
        above = [self.nodes[name].label for name in self.incoming[owner.id, "parent"]] if owner else []
        facts = " · ".join([counted(count, "document"), *(f"part of {name}" for name in above)])
        name = f'<tspan class="owner">{_safe(owner.label if owner else "No owner", 50)}</tspan>'
        more = f'<tspan class="soft" dx="12">{_safe(facts, 60)}</tspan>'
        width = self.width - 2 * _PADDING
        box = f'<rect class="panel" x="{_PADDING}" y="{top}" width="{width}" height="{height}" rx="10"/>'
        return box + self.linked(owner, f'<text x="{2 * _PADDING}" y="{top + 27}">{name}{more}</text>')

    def card(self, node: Node) -> str:
        x, y = self.places[node.id]
        verbs = (("source-of", ""), ("consumes", "consumes "), ("governs", "governs "))
        related = ((lead, [self.nodes[name].label for name in self.outgoing[node.id, kind]]) for kind, lead in verbs)
        facts = " · ".join([str(node.role), *(lead + ", ".join(labels) for lead, labels in related if labels)])
        path = node.id if len(node.id) <= 38 else f"…{node.id[-37:]}"
        return self.linked(
            node,
            f'<g class="{node.role}"><title>{_safe(f"{node.label} · {node.id} · {facts}")}</title>'
            f'<rect class="card" x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="6"/>'
            f'<rect x="{x + 6}" y="{y + 9}" width="4" height="{_HEIGHT - 18}" rx="2" style="fill:var(--{node.role})"/>'
            f"{_text(x + 18, y + 21, node.label, 'name', 28)}{_text(x + 18, y + 38, facts, 'soft', 39)}"
            f"{_text(x + 18, y + 54, path, 'soft', 39)}</g>",
        )

    def arrows(self) -> Iterator[str]:
        for name in self.places:
            sources = [
                source for topic in self.outgoing[name, "consumes"] for source in self.incoming[topic, "source-of"]
            ]
            for kind, targets in (("consumes", sources), ("supersedes", self.outgoing[name, "supersedes"])):
                for target in targets:
                    route = _route(self.places[name], self.places[target], 12 * (kind == "consumes"))
                    yield f'<path class="{kind}" d="{route}" marker-end="url(#sayso-arrow)"/>'

    def linked(self, node: Node | None, markup: str) -> str:
        address = self.href(node.path) if node and node.path else None
        return markup if address is None else f'<a href="{escape(address)}">{markup}</a>'


def _route(start: Point, end: Point, offset: int) -> str:
    """From the right of one card to the left of another, through the gaps between cards."""
    (x, y), (end_x, end_y) = start, end
    opening = f"M{x + _WIDTH} {y + _HEIGHT // 2 + offset}"
    if (end_x, end_y) == (x + _WIDTH + _GAP_X, y):
        return f"{opening}H{end_x}"
    gutter = end_y - _GAP_Y // 2 + offset // 6
    return f"{opening}h{8 + offset // 3}V{gutter}H{end_x - 13}V{end_y + _HEIGHT // 2 + offset}H{end_x}"


def _text(x: int, y: int, text: str, style: str, cells: int = 200) -> str:
    return f'<text class="{style}" x="{x}" y="{y}">{_safe(text, cells)}</text>'


def _safe(text: str, cells: int = 1000) -> str:
    used = 0
    for index, letter in enumerate(text):
        used += 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        if used > cells:
            text = f"{text[: index - 1].rstrip()}…"
            break
    return escape(_NOT_IN_XML.sub(" ", text))
