"""Writing the graph as Mermaid and as DOT."""

import re

from sayso.documents.knowledge.graph import Graph, Node

_FILLS = {"canonical": "#d8f3e3", "historical": "#e8e8e8", "draft": "#fdf0cd", "owner": "#dbe7fd"}
_MERMAID_BRACKETS = {
    "owner": ("([", "])"),
    "topic": ("{{", "}}"),
    "code": ("[/", "/]"),
    "skill": ("[[", "]]"),
    "document": ("[", "]"),
}
_UNSAFE_IN_MERMAID = re.compile(r"[^\w ./:,()'-]")
DOT_SHAPES = {"owner": "ellipse", "topic": "hexagon", "code": "folder", "skill": "component", "document": "box"}


def render_mermaid(graph: Graph) -> str:
    """Return the graph as a Mermaid flowchart."""
    names = {node.id: f"n{index}" for index, node in enumerate(graph.nodes)}
    lines = ["flowchart LR"]
    for node in graph.nodes:
        label = "<br>".join(map(_mermaid_escaped, _label_lines(node)))
        opening, closing = _MERMAID_BRACKETS[node.kind]
        line = f'    {names[node.id]}{opening}"{label}"{closing}'
        if _style(node) in _FILLS:
            line += f":::{_style(node)}"
        lines.append(line)
    for source, kind, target in graph.edges:
        arrow = "==>" if kind == "supersedes" else "-->"
        lines.append(f"    {names[source]} {arrow}|{kind}| {names[target]}")
    for style, fill in _FILLS.items():
        lines.append(f"    classDef {style} fill:{fill},color:#111")
    return "\n".join(lines)


def render_dot(graph: Graph) -> str:
    """Return the graph in Graphviz's DOT language."""
    lines = ["digraph knowledge {", "    rankdir=LR;", '    node [style=filled, fontname="sans-serif"];']
    for node in graph.nodes:
        label = dot_quoted("\n".join(_label_lines(node)))
        fill = fill_of(node)
        lines.append(f'    {dot_quoted(node.id)} [label={label}, shape={DOT_SHAPES[node.kind]}, fillcolor="{fill}"];')
    for source, kind, target in graph.edges:
        attributes = f'label="{kind}"'
        if kind == "supersedes":
            attributes += ", penwidth=2"
        lines.append(f"    {dot_quoted(source)} -> {dot_quoted(target)} [{attributes}];")
    lines.append("}")
    return "\n".join(lines)


def fill_of(node: Node) -> str:
    """Return the colour of a node's box."""
    return _FILLS.get(_style(node), "white")


def _label_lines(node: Node) -> list[str]:
    if node.role:  # a document, which shows its path too
        return [node.label, node.id]
    return [node.label]


def _style(node: Node) -> str:
    return node.role or node.kind


def _mermaid_escaped(text: str) -> str:
    return _UNSAFE_IN_MERMAID.sub(lambda match: f"#{ord(match[0])};", text)


def dot_quoted(text: str) -> str:
    """Return the text as a string of the DOT language."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
