"""The Markdown in a Jupyter notebook."""

import json

from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Link, Page
from sayso.markdown.parse import parse_text
from sayso.renderers.verdicts import LinkAddress


def parse(text: str, path: str, dialect: Dialect) -> Page:
    """Return a notebook's headings and labels, and its links to Markdown files."""
    try:
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
        markdown = "\n\n".join("".join(cell["source"]) for cell in cells)
    except (ValueError, LookupError, TypeError, RecursionError):
        return Page(dynamic=True)
    page = parse_text(markdown, path, dialect)
    links = [link for link in page.links if link.kind == "link" and LinkAddress.of(link.target).path.endswith(".md")]
    return page._replace(links=_placed(links, text), includes=())


def _placed(links: list[Link], text: str) -> list[Link]:
    """Give each link its line in the JSON. It gets no written target, since no edit is safe there."""
    placed = []
    line = 1
    position = 0
    for link in links:
        found = max(text.find(link.written, position + 1), position)
        line += text.count("\n", position, found)
        position = found
        placed.append(Link.on_line(link.kind, link.target, line)._replace(written=""))
    return placed
