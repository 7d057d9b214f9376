"""Sayso's part in the navigation: the overviews, and each document's mark, whatever title `nav` gives it."""

from collections.abc import Iterable, Mapping

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Section
from mkdocs.structure.pages import Page

from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import TOPICS_PAGE, mark_badge
from sayso.publish.site.overviews.all_overviews import OVERVIEW_TITLES
from sayso.publish.site.standing import MEANINGS, marked_title, standing_of

_OVERVIEW_SECTION = "Overview"


def add_overviews(config: MkDocsConfig) -> None:
    """Add the overviews to the end of a `nav` that does not name them."""
    if config.nav and TOPICS_PAGE not in str(config.nav):
        config.nav.append({_OVERVIEW_SECTION: list(OVERVIEW_TITLES)})


def name_overview_section(items: Iterable[StructureItem]) -> None:
    """Rename the section of the overviews, which an automatic navigation calls after their folder."""
    for item in items:
        if isinstance(item, Section) and item.title == "Sayso":
            item.title = _OVERVIEW_SECTION


def mark_navigation(items: Iterable[StructureItem], layout: Layout) -> None:
    """Mark each entry that stands for history, a draft or an amended record. Call this once all pages are read."""
    marks = {layout.places[path]: standing_of(layout.knowledge, path).mark for path in layout.pages}
    _mark_entries(items, marks)


def _mark_entries(items: Iterable[StructureItem], marks: Mapping[str, str]) -> None:
    for item in items:
        if isinstance(item, Section):
            _mark_entries(item.children, marks)
        page = _page_of(item)
        mark = page and marks.get(page.file.src_uri)
        if page and mark and item.title:
            _mark_entry(item, mark)
            # The subtitle is for generators in which we cannot reach the title.
            page.meta["subtitle"] = page.meta.get("subtitle", "").removeprefix(MEANINGS[mark]).lstrip(" ·")


def _page_of(item: StructureItem) -> Page | None:
    """Return the page that an entry stands for. That of a section is its index page."""
    candidates = [item]
    if isinstance(item, Section):
        candidates = [child for child in item.children if isinstance(child, Page) and child.is_index]
    return next((page for page in candidates if isinstance(page, Page)), None)


def _mark_entry(item: StructureItem, mark: str) -> None:
    title = str(item.title).removeprefix(marked_title("", mark))
    item.title = marked_title(title, mark)
    # Material's sidebar prefers this to the title, and takes HTML there. The footer and other themes do not.
    vars(item)["typeset"] = {"title": f"{mark_badge(mark)} {title}"}
