"""Which pictures a site has, and on which pages."""

from sayso.base.paths import child
from sayso.documents.knowledge.graph import Graph, build_graph
from sayso.publish.site.layout import Layout
from sayso.publish.site.pages import Addition, Block, SitePage, overview_page
from sayso.publish.site.pictures.svg import render_svg
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

GRAPH_PAGE = child(GENERATED_FOLDER, "graph.md")

_COLUMNS = 3


def picture_pages(layout: Layout) -> dict[str, SitePage]:
    """Return the pages that draw the knowledge base, by place."""
    whole = build_graph(layout.knowledge)
    unpublished = {node.id for node in whole.nodes if node.role and node.id not in layout.places}
    nodes = [node for node in whole.nodes if node.id not in unpublished]
    edges = [edge for edge in whole.edges if edge.source not in unpublished and edge.target not in unpublished]

    def href(path: str) -> str | None:
        if path not in layout.places:
            return None
        return layout.url(layout.places[path], seen_from=GRAPH_PAGE)

    picture = render_svg(Graph(nodes, edges), href, columns=_COLUMNS, standalone=False)
    blocks: list[Block] = [
        "# Graph",
        "Each owner's documents, followed by what they replaced. Select a card to open its page.",
        Addition("sayso-picture", f"<div>{picture}</div>"),
    ]
    return {GRAPH_PAGE: overview_page(blocks)}
