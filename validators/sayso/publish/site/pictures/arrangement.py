"""Asking Graphviz where the boxes and arrows of a picture go.

Graphviz sees no text, only a shape. The browser later makes each row as tall as its text needs, and the lines
stretch with the rows. So one arrangement serves every picture of the same shape, at any width and font size.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from sayso.publish.site.pictures.graphviz import run_dot

# Graphviz takes sizes in inches, and answers in points: 72 to the inch.
_DEFAULTS = """
    nodesep=0.14 ranksep=0.32
    node [shape=box label="" fixedsize=true width=3.3 height=0.7]
    edge [arrowsize=1]
"""
_LABEL_SIZE = "width=1.5 height=0.3"
_STRAIGHT = "weight=100"


class Arrow(NamedTuple):
    """A relation between two boxes, by their positions. It reads as a sentence: source, label, target."""

    source: int
    label: str
    target: int
    kind: str  # chooses the style of its line


class Label(NamedTuple):
    """The words that lead into a box. All arrows that say the same of that box meet there."""

    text: str
    target: int
    level: int


class Spot(NamedTuple):
    """Where a box or a label is."""

    left: float
    width: float
    top: float
    bottom: float


class Stroke(NamedTuple):
    """A line or an arrowhead."""

    css_class: str
    path_data: str
    top: float
    bottom: float


class Arrangement(NamedTuple):
    """A picture's geometry, in points from its top left corner."""

    width: float
    boxes: list[Spot]
    labels: dict[Label, Spot]
    strokes: list[Stroke]


@lru_cache(maxsize=1024)
def arrange(rows: tuple[int, ...], arrows: tuple[Arrow, ...]) -> Arrangement:
    """Return the geometry of boxes that lie in these rows, and of the arrows between them."""
    labels = list(dict.fromkeys(_label_of(arrow, rows) for arrow in arrows))
    statements = "\n".join(_statements(rows, arrows, labels))
    graph = json.loads(run_dot(f"digraph {{ {_DEFAULTS} {statements} }}", "json"))

    _, _, width, height = map(float, graph["bb"].split(","))
    spots = {node["name"]: _spot(node, height) for node in graph["objects"]}
    return Arrangement(
        width=width,
        boxes=[spots[f"box{box}"] for box in range(len(rows))],
        labels={label: spots[f"label{number}"] for number, label in enumerate(labels)},
        strokes=[stroke for edge in graph["edges"] for stroke in _strokes(edge, height)],
    )


def _label_of(arrow: Arrow, rows: tuple[int, ...]) -> Label:
    """Return an arrow's label. Boxes have the even levels, and a label lies beside its target, towards the source."""
    step = 1 if rows[arrow.source] > rows[arrow.target] else -1
    return Label(text=arrow.label, target=arrow.target, level=2 * rows[arrow.target] + step)


def _statements(rows: tuple[int, ...], arrows: tuple[Arrow, ...], labels: list[Label]) -> Iterator[str]:
    """Yield the nodes and edges in the DOT language."""
    names = {label: f"label{number}" for number, label in enumerate(labels)}
    levels = {f"box{box}": 2 * row for box, row in enumerate(rows)}
    yield from levels
    for label, name in names.items():
        levels[name] = label.level
        yield f"{name} [{_LABEL_SIZE}]"

    edges: dict[tuple[str, str], str] = {}
    for arrow in arrows:
        label_name = names[_label_of(arrow, rows)]
        edges[f"box{arrow.source}", label_name] = f"class={arrow.kind} arrowhead=none arrowtail=none"
        edges[label_name, f"box{arrow.target}"] = f"class={arrow.kind}"

    is_column = len(set(rows)) == len(rows)
    if is_column:
        for upper, lower in _spine(len(rows), arrows, names):
            # A second edge between the same two nodes would bend the first.
            ends = (lower, upper) if (lower, upper) in edges else (upper, lower)
            edges[ends] = f"{edges.get(ends, 'style=invis')} {_STRAIGHT}"

    for (start, end), attributes in edges.items():
        distance = levels[end] - levels[start]
        if distance > 0:
            yield f"{start} -> {end} [minlen={distance} {attributes}]"
        else:  # Graphviz puts the start of an edge above its end
            yield f"{end} -> {start} [minlen={-distance} dir=back {attributes}]"


def _spine(box_count: int, arrows: tuple[Arrow, ...], names: dict[Label, str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs of nodes that must be in line for a column to be straight.

    A label is in line only if it joins the boxes above and below it. Any other would seem to do so, and steps aside.
    """
    rows = tuple(range(box_count))
    joining = {(min(arrow.source, arrow.target), max(arrow.source, arrow.target)): arrow for arrow in arrows}
    for upper, lower in pairwise(rows):
        arrow = joining.get((upper, lower))
        if arrow:
            yield from pairwise([f"box{upper}", names[_label_of(arrow, rows)], f"box{lower}"])
        else:
            yield f"box{upper}", f"box{lower}"


def _spot(node: dict[str, Any], height: float) -> Spot:
    corners = _points(node["_draw_"], height)
    left, top = min(corners)
    right, bottom = max(corners)
    return Spot(left=left, width=right - left, top=top, bottom=bottom)


def _strokes(edge: dict[str, Any], height: float) -> Iterator[Stroke]:
    """Yield an edge's line and its arrowhead. An invisible edge has neither."""
    if "_draw_" in edge:
        yield _stroke(f"sayso-line-{edge['class']}", "C", _points(edge["_draw_"], height))
    for end in ("_hdraw_", "_tdraw_"):
        if end in edge:
            yield _stroke("sayso-arrowhead", "L", _points(edge[end], height))


def _stroke(css_class: str, command: str, points: list[tuple[float, float]]) -> Stroke:
    first, *others = (f"{x:.0f} {y:.0f}" for x, y in points)
    heights = [y for _, y in points]
    path_data = f"M{first}{command}{' '.join(others)}"
    return Stroke(css_class=css_class, path_data=path_data, top=min(heights), bottom=max(heights))


def _points(operations: list[dict[str, Any]], height: float) -> list[tuple[float, float]]:
    """Return the points that Graphviz draws. It counts upwards, and a page counts downwards."""
    return [(x, round(height - y, 1)) for operation in operations for x, y in operation.get("points", ())]
