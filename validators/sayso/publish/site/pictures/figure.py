"""A picture as HTML: links in a CSS grid, over the lines that Graphviz has routed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sayso.publish.site.pictures.arrangement import Arrangement, Arrow, Spot, arrange

_SLACK = 2  # a line may end this many points inside the box that it touches


class _Frame(NamedTuple):
    """All of a picture except what its boxes hold."""

    opening: str
    box_openings: list[str]  # each with the labels that lead into the box


def figure(boxes: Sequence[str], arrows: Sequence[Arrow], wide_rows: Sequence[int] = ()) -> str:
    """Return a picture of these boxes of HTML, one below the other. Where there is room, they take `wide_rows`."""
    frame = _frame(len(boxes), tuple(arrows), tuple(wide_rows))
    filled = (f"{opening}{box}</div>" for opening, box in zip(frame.box_openings, boxes, strict=True))
    return f"{frame.opening}{''.join(filled)}</div>"


def text_equivalent(sentences: Sequence[str], *, is_alone: bool) -> str:
    """Return what a picture says, as a list in Markdown. Beside the picture it is folded away."""
    items = "\n".join(f"- {sentence}" for sentence in sentences)
    if is_alone:
        return items
    return f'<details class="sayso-as-text" markdown>\n<summary>As text</summary>\n\n{items}\n\n</details>'


@lru_cache(maxsize=1024)
def _frame(box_count: int, arrows: tuple[Arrow, ...], wide_rows: tuple[int, ...]) -> _Frame:
    column = tuple(range(box_count))
    grids = [_Grid(arrange(column, arrows), variant="narrow")]
    css_class = "sayso-figure"
    if len(set(wide_rows)) < len(wide_rows):
        grids.append(_Grid(arrange(wide_rows, arrows), variant="wide"))
        css_class += " sayso-widens"

    box_openings = []
    for box in column:
        opening = ""
        for number, label in enumerate(grids[0].labels):
            if label.target == box:
                style = "".join(grid.label_position(number) for grid in grids)
                opening += f'<div class="sayso-label" style="{style}">{label.text}</div>'
        style = "".join(grid.box_position(box) for grid in grids)
        box_openings.append(f'{opening}<div class="sayso-box" style="{style}">')

    widths = "".join(grid.width() for grid in grids)
    lines = "".join(slice_ for grid in grids for slice_ in grid.slices())
    return _Frame(opening=f'<div class="{css_class}" style="{widths}">{lines}', box_openings=box_openings)


class _Grid:
    """An arrangement cut into rows: one for each level of boxes or labels, and one for each gap between them."""

    def __init__(self, arrangement: Arrangement, variant: str) -> None:
        self._arrangement = arrangement
        self._variant = variant
        self.labels = list(arrangement.labels)
        spots = [*arrangement.boxes, *arrangement.labels.values()]
        self._cuts = sorted({edge for spot in spots for edge in (spot.top, spot.bottom)})

    def width(self) -> str:
        return f"--{self._variant}:{self._arrangement.width:.0f}px;"

    def box_position(self, box: int) -> str:
        return self._position(self._arrangement.boxes[box])

    def label_position(self, number: int) -> str:
        return self._position(self._arrangement.labels[self.labels[number]])

    def slices(self) -> Iterator[str]:
        """Yield an SVG for each row that a line passes through."""
        strokes = self._arrangement.strokes
        for row, (top, bottom) in enumerate(pairwise(self._cuts), start=1):
            passing = [stroke for stroke in strokes if stroke.top < bottom - _SLACK and stroke.bottom > top + _SLACK]
            if not passing:
                continue
            paths = "".join(f'<path class="{stroke.css_class}" d="{stroke.path_data}"/>' for stroke in passing)
            view = f"0 {top:g} {self._arrangement.width:g} {bottom - top:.1f}"
            yield (
                f'<svg class="sayso-{self._variant}" style="--row:{row}" viewBox="{view}" '
                f'preserveAspectRatio="none" aria-hidden="true">{paths}</svg>'
            )

    def _position(self, spot: Spot) -> str:
        row = self._cuts.index(spot.top) + 1
        left = spot.left / self._arrangement.width
        width = spot.width / self._arrangement.width
        return f"--{self._variant}-row:{row};--{self._variant}-left:{left:.1%};--{self._variant}-width:{width:.1%};"
