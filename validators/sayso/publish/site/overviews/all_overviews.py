"""All overviews of a site, and the home page of a site that has none."""

from collections.abc import Iterator

from sayso.base.findings import Report
from sayso.publish.site.layout import UNPUBLISHED_PAGE, Layout
from sayso.publish.site.markup import OWNERS_PAGE, TOPICS_PAGE, bullet_list, inline_code
from sayso.publish.site.overviews.health import HEALTH_PAGE, health_blocks
from sayso.publish.site.overviews.history import HISTORY_PAGE, history_blocks
from sayso.publish.site.overviews.home import HOME_PAGE, home_blocks
from sayso.publish.site.overviews.owners import owners_blocks
from sayso.publish.site.overviews.topics import topics_blocks
from sayso.publish.site.pages import SitePage, overview_page
from sayso.publish.site.pictures.placing import GRAPH_PAGE, picture_pages

OVERVIEW_TITLES = {
    TOPICS_PAGE: "Topics",
    OWNERS_PAGE: "Owners",
    HISTORY_PAGE: "History",
    HEALTH_PAGE: "Health",
    GRAPH_PAGE: "Graph",
}
_UNPUBLISHED_TITLE = "Files in the repository"


def overview_pages(layout: Layout, report: Report) -> dict[str, SitePage]:
    """Return each overview, by place. None takes the place of a document.

    Call this after the documents are decorated, since one overview lists the unpublished files that they link to.
    """
    pages = {
        TOPICS_PAGE: overview_page(topics_blocks(layout)),
        OWNERS_PAGE: overview_page(owners_blocks(layout)),
        HISTORY_PAGE: overview_page(history_blocks(layout)),
        HEALTH_PAGE: overview_page(health_blocks(layout, report)),
    }
    pages.update(picture_pages(layout))
    if _lacks_home_page(layout):
        pages[HOME_PAGE] = overview_page(home_blocks(layout))
    if layout.unpublished:
        pages[UNPUBLISHED_PAGE] = overview_page(_unpublished_files(layout))
    return _at_free_places(pages, layout)


def overview_stand_ins(layout: Layout) -> dict[str, SitePage]:
    """Return a page with only a title for each place that `overview_pages` may come to fill."""
    titles = dict(OVERVIEW_TITLES)
    if _lacks_home_page(layout):
        titles[HOME_PAGE] = "Home"
    if not layout.source_url:
        titles[UNPUBLISHED_PAGE] = _UNPUBLISHED_TITLE
    return _at_free_places({place: overview_page([f"# {title}"]) for place, title in titles.items()}, layout)


def _lacks_home_page(layout: Layout) -> bool:
    return {HOME_PAGE, "README.md"}.isdisjoint(layout.places.values())


def _at_free_places(pages: dict[str, SitePage], layout: Layout) -> dict[str, SitePage]:
    taken = set(layout.places.values())
    return {place: page for place, page in pages.items() if place not in taken}


def _unpublished_files(layout: Layout) -> Iterator[str]:
    tree = layout.project.tree
    yield f"# {_UNPUBLISHED_TITLE}"
    yield "This site does not know its repository's address, so links to these files end here. Find them in your clone."
    yield bullet_list(inline_code(tree.to_top(path) or ".") for path in sorted(layout.unpublished))
