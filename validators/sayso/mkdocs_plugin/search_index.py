"""Standing between a search plugin and its index: it reads only what authors wrote, and publishes marked entries.

The index's own two methods are wrapped. So the order of the plugins does not matter, and whatever follows
(`prebuild_index`, the `offline` plugin) gets the finished entries.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from copy import copy
from html import unescape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.contrib.search.search_index import SearchIndex
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from sayso.publish.site.layout import Layout
from sayso.publish.site.search.default_theme import default_theme_entries
from sayso.publish.site.search.material import material_index
from sayso.publish.site.search.records import Entry, IndexedPage, indexed_pages, search_records
from sayso.publish.site.standing import marked_title

_EXCLUDED_DIV = re.compile(r"<div\b[^<>]*\sdata-search-exclude\b[^<>]*>")
_DIV_TAG = re.compile(r"<(?P<slash>/?)div\b[^<>]*>")
_MARK_OF_LINK = re.compile(r'<span class="sayso-mark\b[^<>]*>(?:<span>.</span>|[^<>])*</span>')


class SiteSearch:
    """Sayso's part in a site's search. On a site without a search it does nothing."""

    def __init__(self) -> None:
        self._unmarked: list[Entry] = []  # the entries of the latest build, as the search plugin made them

    def start(self, layout: Layout, files: Files, skipped: Collection[str], config: MkDocsConfig) -> None:
        """Begin a build. The pages at the places in `skipped` keep the entries that they have."""
        self._files = files
        self._skipped = skipped
        self._records = search_records(layout)
        self._anchors: dict[str, list[str]] = defaultdict(list)  # by the successor's place
        for record in self._records.values():
            for successor in record.successors:
                self._anchors[successor].append(record.anchor)

        for plugin in config.plugins.values():
            index = getattr(plugin, "search_index", None)
            if isinstance(index, SearchIndex):
                self._wrap_reading(index)
                self._wrap_default_writing(index, shows_plain_text=not config.theme.get("search_index_only"))
            elif type(index).__module__.startswith("material."):
                self._wrap_reading(index)
                self._wrap_material_writing(index)

    def with_anchors(self, html: str, page: Page) -> str:
        """Return a page's HTML, starting with the anchors at which the words of its predecessors arrive."""
        anchors = "".join(f'<span id="{anchor}"></span>' for anchor in self._anchors.get(page.file.src_uri, ()))
        if not anchors:
            return html
        return f'<div class="sayso-arrival" data-search-exclude>{anchors}</div>{html}'

    def _wrap_reading(self, index: Any) -> None:
        add_page = index.add_entry_from_context

        def add_as_written(page: Page) -> None:
            options = page.meta.get("search")
            if not (isinstance(options, dict) and options.get("exclude")):  # MkDocs' own search does not ask
                add_page(self._as_written(page))

        index.add_entry_from_context = add_as_written

    def _wrap_material_writing(self, index: Any) -> None:
        generate = index.generate_search_index

        def generate_marked(_previous_index: Any) -> str:
            # With --dirty, Material would replace the entries of only one page.
            entries, index.entries = index.entries, []
            config = json.loads(generate(None))["config"]
            index.entries = entries
            return json.dumps(material_index(config, self._pages_of(entries)), separators=(",", ":"), default=str)

        index.generate_search_index = generate_marked

    def _wrap_default_writing(self, index: Any, *, shows_plain_text: bool) -> None:
        generate = index.generate_search_index

        def generate_marked() -> Any:
            if shows_plain_text:  # MkDocs has escaped the titles, and its script does so again
                for entry in index._entries:
                    entry["title"] = unescape(str(entry["title"]))
            index._entries = default_theme_entries(self._pages_of(index._entries))
            return generate()

        index.generate_search_index = generate_marked

    def _pages_of(self, entries: list[Entry]) -> dict[str, IndexedPage]:
        places_by_url = {file.url.removeprefix("./"): file.src_uri for file in self._files.documentation_pages()}
        if self._skipped:
            entries = self._with_skipped_pages(entries, places_by_url)
        self._unmarked = entries
        return indexed_pages(map(dict, entries), self._records, places_by_url)

    def _with_skipped_pages(self, entries: list[Entry], places_by_url: dict[str, str]) -> list[Entry]:
        """Return the entries with those that the skipped pages had, in the order of a full build."""
        kept = [entry for entry in self._unmarked if places_by_url.get(_url_of(entry)) in self._skipped]
        positions = {url: position for position, url in enumerate(places_by_url)}
        return sorted(kept + entries, key=lambda entry: positions.get(_url_of(entry), len(positions)))

    def _as_written(self, page: Page) -> Page:
        """Return a copy of a page without anything that Sayso has added to its content and its title."""
        written = copy(page)
        written.content = _MARK_OF_LINK.sub("", _without_excluded_divs(page.content or ""))
        record = self._records.get(page.file.src_uri)
        if record and record.mark:
            mark = marked_title("", record.mark)
            written.title = str(page.title).removeprefix(mark)
            written.meta = {**page.meta, "title": str(page.meta.get("title", page.title)).removeprefix(mark)}
        return written


def _url_of(entry: Entry) -> str:
    url, _, _ = str(entry["location"]).partition("#")
    return url


def _without_excluded_divs(html: str) -> str:
    """Return the HTML without the blocks that a search is to pass over.

    MkDocs' search reads them anyway, and Material's goes on reading after the first `</div>` within one.
    """
    kept = []
    position = 0
    while opening := _EXCLUDED_DIV.search(html, position):
        kept.append(html[position : opening.start()])
        position = _end_of_div(html, opening.start())
    kept.append(html[position:])
    return "".join(kept)


def _end_of_div(html: str, start: int) -> int:
    depth = 0
    for tag in _DIV_TAG.finditer(html, start):
        depth += -1 if tag["slash"] else 1
        if depth == 0:
            return tag.end()
    return len(html)
