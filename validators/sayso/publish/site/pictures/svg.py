"""Drawing the graph as one self-contained SVG picture, in which each document is a link."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from sayso.base.wording import shortened
from sayso.documents.knowledge.graph import Graph, Node
from sayso.publish.site.pictures.diagrams import DOT_SHAPES, dot_quoted, fill_of
from sayso.publish.site.pictures.graphviz import has_graphviz, run_dot
from sayso.publish.site.urls import quote_path

_FORBIDDEN_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_LENGTH = 32
_LABEL_LENGTH = 200
_LARGE_GRAPH = 300  # edges
# Graphviz would take minutes to untangle a large graph, and to bend each line around the boxes.
_HASTY_SETTINGS = "splines=line nslimit=1 nslimit1=1 mclimit=0.05"
_LINE_STYLES = {"supersedes": "bold", "amends": "dashed", "consumes": "dotted"}
_LIST_LINE_HEIGHT = 22
_LIST_CHARACTER_WIDTH = 14  # enough for the widest


def render_svg(graph: Graph) -> str:
    """Return the graph as Graphviz draws it. Without Graphviz, return a list of its nodes and their relations."""
    if not has_graphviz():
        return _listed(graph)
    statements = "\n".join(_statements(graph))
    picture = run_dot(f"digraph knowledge {{ {statements} }}", "svg")
    return picture.strip()


def _statements(graph: Graph) -> Iterator[str]:
    yield 'rankdir=LR node [style=filled fontname="sans-serif" fontsize=12] edge [fontname="sans-serif" fontsize=11]'
    is_large = len(graph.edges) > _LARGE_GRAPH
    owners = {}
    if is_large:
        yield _HASTY_SETTINGS
        # An owner's lines would cross the whole picture, so each box names its owner instead.
        owners = {target: source for source, kind, target in graph.edges if kind == "owns"}
    names = {node.id: f"n{index}" for index, node in enumerate(graph.nodes)}
    for node in graph.nodes:
        lines = textwrap.wrap(shortened(_legible(node.label), _LABEL_LENGTH), _LINE_LENGTH, break_long_words=False)
        if node.role:
            lines.append(f"({node.role})")
        if node.id in owners:
            lines.append(_legible(owners[node.id]))
        # Graphviz reads character references in a label.
        label = dot_quoted("\n".join(lines).replace("&", "&amp;"))
        attributes = f'label={label} shape={DOT_SHAPES[node.kind]} fillcolor="{fill_of(node)}"'
        if node.path:
            address = quote_path(node.path)
            attributes += f' href="{address}" tooltip="{address}"'
        yield f"{names[node.id]} [{attributes}]"
    label_key = "xlabel" if is_large else "label"  # the former is placed after the layout
    for source, kind, target in graph.edges:
        if is_large and kind == "owns":
            continue
        style = _LINE_STYLES.get(kind, "solid")
        yield f'{names[source]} -> {names[target]} [{label_key}="{kind}" style={style}]'


def _listed(graph: Graph) -> str:
    labels = {node.id: _legible(node.label) for node in graph.nodes}
    relations = defaultdict(list)
    for source, kind, target in graph.edges:
        relations[source].append(f"→ {kind} {labels[target]}")

    lines: list[tuple[str, Node | None]] = []
    for node in graph.nodes:
        if node.path or relations[node.id]:
            lines.append((f"{labels[node.id]} ({node.role or node.kind})", node))
            lines += [(relation, None) for relation in relations[node.id]]

    width = (max((len(text) for text, _ in lines), default=0) + 2) * _LIST_CHARACTER_WIDTH
    height = (len(lines) + 1) * _LIST_LINE_HEIGHT
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        *(_list_line(text, node, number) for number, (text, node) in enumerate(lines, start=1)),
        "</svg>",
    ]
    return "\n".join(elements)


def _list_line(text: str, node: Node | None, number: int) -> str:
    """Return the line that names a node, or without a node one of its relations."""
    weight = "bold" if node else "normal"
    line = f'<text x="12" y="{number * _LIST_LINE_HEIGHT}" font-size="13" font-weight="{weight}">{escape(text)}</text>'
    if node and node.path:
        return f'<a href="{quote_path(node.path)}">{line}</a>'
    return line


def _legible(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub(" ", text)
