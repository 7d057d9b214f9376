"""The graph as Mermaid and as DOT."""

import re

from sayso.documents.knowledge.graph import Graph, Node

_FILLS = {"canonical": "#d8f3e3", "historical": "#e8e8e8", "draft": "#fdf0cd", "owner": "#dbe7fd"}
_MERMAID_SHAPES = {"owner": "([{}])", "topic": "{{{{{}}}}}", "code": "[/{}/]", "skill": "[[{}]]", "document": "[{}]"}
_DOT_SHAPES = {"owner": "ellipse", "topic": "hexagon", "code": "folder", "skill": "component", "document": "box"}


def mermaid(graph: Graph) -> str:
    names = {node.id: f"n{index}" for index, node in enumerate(graph.nodes)}
    lines = ["flowchart LR"]
    for node in graph.nodes:
        label = "<br>".join(
            re.sub(r"[^\w ./:,()'-]", lambda found: f"#{ord(found[0])};", line) for line in _label(node)
        )
        shape = _MERMAID_SHAPES[node.kind].format(f'"{label}"')
        lines.append(f"    {names[node.id]}{shape}" + (f":::{_style(node)}" if _style(node) in _FILLS else ""))
    for source, kind, target in graph.edges:
        lines.append(f"    {names[source]} {'==>' if kind == 'supersedes' else '-->'}|{kind}| {names[target]}")
    return "\n".join([*lines, *(f"    classDef {style} fill:{fill},color:#111" for style, fill in _FILLS.items())])


def dot(graph: Graph) -> str:
    lines = ["digraph knowledge {", "    rankdir=LR;", '    node [style=filled, fontname="sans-serif"];']
    for node in graph.nodes:
        label, fill = _quoted("\n".join(_label(node))), _FILLS.get(_style(node), "white")
        lines.append(f'    {_quoted(node.id)} [label={label}, shape={_DOT_SHAPES[node.kind]}, fillcolor="{fill}"];')
    for source, kind, target in graph.edges:
        lines.append(
            f'    {_quoted(source)} -> {_quoted(target)} [label="{kind}"{", penwidth=2" * (kind == "supersedes")}];'
        )
    return "\n".join([*lines, "}"])


def _label(node: Node) -> list[str]:
    return [node.label, node.id] if node.role else [node.label]


def _style(node: Node) -> str:
    return node.role or node.kind


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
