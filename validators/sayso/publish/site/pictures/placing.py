"""The page that draws the knowledge base as a whole."""

from sayso.base.paths import child
from sayso.publish.site.layout import Layout
from sayso.publish.site.pages import SitePage, overview_page
from sayso.publish.site.pictures.tiles import tile_blocks
from sayso.publish.site.pictures.timelines import timeline_blocks
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

GRAPH_PAGE = child(GENERATED_FOLDER, "graph.md")


def picture_pages(layout: Layout) -> dict[str, SitePage]:
    """Return the pages that draw the knowledge base, by place."""
    sections = [*tile_blocks(layout, GRAPH_PAGE), *timeline_blocks(layout, GRAPH_PAGE)]
    if not sections:
        sections = ["There is nothing to draw yet: no document has an owner, a topic or a successor."]
    return {GRAPH_PAGE: overview_page(["# Graph", *sections])}
