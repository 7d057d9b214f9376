"""Marking, in the reader's browser, the links that only the generator makes.

Those are the links in an included snippet. In an export they are also the search's hits and the links to the previous
and the next page, which Zensical names as `nav` does.
"""

import json
from collections.abc import Container, Mapping

from sayso.base.paths import child
from sayso.publish.site.layout import Layout
from sayso.publish.site.pages import SitePage
from sayso.publish.site.standing import standing_of
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, url_of

_LIST_OF_MARKS = child(GENERATED_FOLDER, "marked.js")
_SCRIPT = child(GENERATED_FOLDER, "marks.js")


def marks_file(layout: Layout) -> dict[str, str]:
    """Return the list of marks, by its place. It is a script, since a site opened from a folder can fetch no JSON."""
    return {_LIST_OF_MARKS: f"window.saysoMarks = new Map({json.dumps(_marks_by_address(layout))});\n"}


def with_late_marks(pages: Mapping[str, SitePage], layout: Layout, places: Container[str]) -> dict[str, SitePage]:
    """Return the pages, of which those at `places` load the scripts, unless the site has nothing to mark."""
    extended = dict(pages)
    if not _marks_by_address(layout):
        return extended
    for place, page in pages.items():
        if place in places:
            tags = [f'<script defer src="{layout.url(file, place)}"></script>' for file in (_LIST_OF_MARKS, _SCRIPT)]
            extended[place] = page._replace(blocks=[*page.blocks, *tags])
    return extended


def places_with_snippets(layout: Layout) -> set[str]:
    """Return the place of each page that includes another file."""
    return {layout.places[path] for path in layout.pages if layout.project.page(path).includes}


def _marks_by_address(layout: Layout) -> list[tuple[str, str]]:
    marks = {layout.places[path]: standing_of(layout.knowledge, path).mark for path in layout.pages}
    return [(url_of(place, directory_urls=True).strip("/"), mark) for place, mark in marks.items() if mark]
