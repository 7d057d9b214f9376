"""Graphviz, which comes with the extra `site`. It has no wheel for some platforms, so Sayso also does without."""

from contextlib import redirect_stderr
from importlib.util import find_spec
from io import StringIO


def has_graphviz() -> bool:
    """Return whether Graphviz is installed."""
    return find_spec("pygraphviz") is not None


def run_dot(source: str, output_format: str) -> str:
    """Lay out a graph that is written in the DOT language, and return it in one of Graphviz's formats."""
    from pygraphviz import AGraph

    with redirect_stderr(StringIO()):  # it warns that a large graph takes time
        output: bytes = AGraph(string=source).draw(format=output_format, prog="dot")
    return output.decode()
