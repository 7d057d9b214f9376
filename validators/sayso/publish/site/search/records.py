"""What a search must know of each document, and the entries of a search index that belong to it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sayso.base.cache import digest
from sayso.documents.knowledge.lookup import number_of, series_and_name
from sayso.publish.site.layout import Layout
from sayso.publish.site.search.words import words_in
from sayso.publish.site.standing import HISTORY, standing_of
from sayso.publish.site.titles import distinction_of, title_on_site
from sayso.publish.site.unjudged import unjudged_marks

# A page or one of its sections in a search index. It has at least `location`, `title` and `text`.
Entry = dict[str, Any]

_ANCHOR_DIGITS = 8


class Record(NamedTuple):
    """A published document, as a search sees it."""

    mark: str
    is_in_force: bool
    title: str = ""
    distinction: str = ""  # what follows the title, if another document has it too
    numbers: Sequence[str] = ()  # its number in its series, as the file's name spells it and without zeros in front
    boost: float = 1  # the author's own
    is_excluded: bool = False  # by the author
    successors: Sequence[str] = ()  # the places of those that are in force and published
    anchor: str = ""  # where its words lead on a successor's page


def search_records(layout: Layout) -> dict[str, Record]:
    """Return the record of each document, by place."""
    knowledge = layout.knowledge
    records = {place: Record(mark=mark, is_in_force=False) for place, mark in unjudged_marks(layout).items()}
    for path in layout.pages:
        place = layout.places[path]
        standing = standing_of(knowledge, path)
        successors = standing.holds_instead if standing.mark == HISTORY else []
        options = layout.project.page(path).meta.get("search")
        if not isinstance(options, dict):
            options = {}
        records[place] = Record(
            title=title_on_site(layout, path),
            distinction=distinction_of(layout, path),
            mark=standing.mark,
            is_in_force=knowledge.is_in_force(path),
            numbers=_numbers_of(path),
            boost=_boost_in(options),
            is_excluded=str(options.get("exclude")).lower() in ("true", "yes", "on"),
            successors=[layout.places[other] for other in successors if other in layout.places],
            anchor=f"replaces-{digest(place)[:_ANCHOR_DIGITS]}",
        )
    return records


def _numbers_of(path: str) -> list[str]:
    number = number_of(path)
    if number is None:
        return []
    _, name = series_and_name(path)
    spellings = [word for word in words_in(name) if word.isdecimal() and int(word) == number.value]
    return sorted({str(number.value), *spellings})


def _boost_in(options: Mapping[str, Any]) -> float:
    try:
        boost = float(options.get("boost", 1))
    except (TypeError, ValueError):
        return 1
    return boost if 0 < boost < float("inf") else 1


class IndexedPage(NamedTuple):
    """A page that a search index has."""

    url: str
    record: Record | None  # None for a page that is no document, such as one that another plugin makes
    entries: list[Entry]  # that of the page itself, and then those of its sections

    def is_in_force(self) -> bool:
        return self.record is None or self.record.is_in_force


def indexed_pages(
    entries: Iterable[Entry], records: Mapping[str, Record], places_by_url: Mapping[str, str]
) -> dict[str, IndexedPage]:
    """Return the pages that the entries belong to, by place."""
    entries_by_url = defaultdict(list)
    for entry in entries:
        url, _, _ = entry["location"].partition("#")
        entries_by_url[url].append(entry)
    pages = {}
    for url, own_entries in entries_by_url.items():
        place = places_by_url.get(url, url)
        record = records.get(place)
        if record and record.distinction:
            title = str(own_entries[0]["title"]).removesuffix(record.distinction)
            own_entries[0] = own_entries[0] | {"title": title + record.distinction}
        pages[place] = IndexedPage(url=url, record=record, entries=own_entries)
    return pages


def indexed_successors(record: Record, pages: Mapping[str, IndexedPage]) -> list[IndexedPage]:
    """Return the successors that a search can lead to."""
    return [pages[place] for place in record.successors if place in pages]
