"""Sayso's part in the navigation: the overviews, and each document's mark, whatever title `nav` gives it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import TOPICS_PAGE, mark_badge
from sayso.publish.site.overviews.all_overviews import OVERVIEW_TITLES
from sayso.publish.site.standing import MEANINGS, marked_title, standing_of
from sayso.publish.site.titles import distinction_of
from sayso.publish.site.unjudged import unjudged_marks

_AUTOMATIC_TITLE = "Sayso"
_OVERVIEW_SECTION = "Overview"


def add_overviews(config: MkDocsConfig) -> None:
    """Add the overviews to the end of a `nav` that does not name them."""
    if config.nav and TOPICS_PAGE not in str(config.nav):
        config.nav.append({_OVERVIEW_SECTION: list(OVERVIEW_TITLES)})


def name_overview_section(nav: Navigation) -> None:
    """Name and order the overviews, which an automatic navigation lists by alphabet under the name of their folder."""
    for item in nav:
        if not isinstance(item, Section) or item.title != _AUTOMATIC_TITLE:
            continue
        overviews = [page for page in item.children if page.is_page and _place_of(page) in OVERVIEW_TITLES]
        if not overviews:
            continue
        item.title = _OVERVIEW_SECTION
        if overviews == item.children:
            _put_in_order(item)


def _put_in_order(section: Section) -> None:
    """Sort a section of overviews, and let their links to the previous and the next page follow."""
    places = list(OVERVIEW_TITLES)
    pages = [page for page in section.children if isinstance(page, Page)]
    before = pages[0].previous_page
    after = pages[-1].next_page
    pages.sort(key=lambda page: places.index(page.file.src_uri))
    section.children[:] = pages
    for earlier, later in pairwise([before, *pages, after]):
        if earlier:
            earlier.next_page = later
        if later:
            later.previous_page = earlier


def mark_navigation(items: Iterable[StructureItem], layout: Layout) -> None:
    """Mark each entry that does not hold as it is written, and tell namesakes apart. Call this once pages are read."""
    marks = {layout.places[path]: standing_of(layout.knowledge, path).mark for path in layout.pages}
    endings = {layout.places[path]: distinction_of(layout, path) for path in layout.pages}
    _mark_entries(items, marks | unjudged_marks(layout), endings)


def _mark_entries(items: Iterable[StructureItem], marks: Mapping[str, str], endings: Mapping[str, str]) -> None:
    namesakes = defaultdict(list)
    for item in items:
        if isinstance(item, Section):
            _mark_entries(item.children, marks, endings)
        place = _place_of(item)
        if place and item.title:
            title = str(item.title).removeprefix(marked_title("", marks.get(place, "")))
            namesakes[title.removesuffix(endings.get(place, ""))].append((item, place))

    for title, entries in namesakes.items():
        for item, place in entries:
            if len(entries) > 1:
                item.title = title + endings.get(place, "")
            if marks.get(place):
                _mark_entry(item, marks[place])


def _place_of(item: StructureItem) -> str:
    page = _page_of(item)
    return page.file.src_uri if page else ""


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
    page = _page_of(item)
    if page and mark in MEANINGS:  # the subtitle is for generators in which we cannot reach the title
        page.meta["subtitle"] = page.meta.get("subtitle", "").removeprefix(MEANINGS[mark]).lstrip(" ·")
