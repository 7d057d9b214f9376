"""Material's search index, with a mark on each hit and with successors that inherit their predecessors' words.

Material adds up the matches in an entry's fields, each by the field's weight, and multiplies the sum by the entry's
boost. It shows `title`, `text` and `tags`, as HTML. It searches the fields that we add too, and never shows them.
"""

import re
from collections.abc import Mapping
from functools import cache
from html import escape
from typing import Any

from sayso.publish.site.markup import mark_badge
from sayso.publish.site.search.records import Entry, IndexedPage, Record, indexed_successors
from sayso.publish.site.search.words import (
    plain_text,
    starts_with_any,
    terms_in,
    unsearchable,
    vocabulary_of,
    words_in,
)
from sayso.publish.site.standing import HISTORY

_INHERITED = "sayso_inherited"  # all words of a replaced record; they count as words of a text
_NAME = "sayso_name"  # the number of a historical record and words of its title; they count as words of a title
_NUMBER = "sayso_number"  # that number with its zeros in front, which can mean nothing else

# What a match is worth, next to one in a document that holds. Material counts a match in a page's own entry 2.5 times
# as much as one in a section, and a word that is repeated up to 2.2 times. Within that, the order is always the same.
_INHERITED_WORTH = 0.3
_HISTORY_WORTH = 0.1

_TEASER = f'<p class="sayso-inherited">{unsearchable("Found in that earlier record, which no longer holds.")}</p>'
# Material escapes the text of a heading, but not the page's title that stands in for a missing heading.
_TAG_OR_BRACKET = re.compile(r"(?P<tag></?(?:code|sub|sup)>)|[<>]")


def material_index(config: dict[str, Any], pages: Mapping[str, IndexedPage]) -> dict[str, Any]:
    """Return the index to publish, from the configuration and the pages of Material's own. The entries are changed."""
    title_weight = config["fields"]["title"].get("boost") or 1
    text_weight = config["fields"]["text"].get("boost") or 1
    # This boost makes a title count as text, so that a heading of history never beats the text of what holds.
    title_as_text = text_weight / title_weight
    fields = {
        _INHERITED: {"boost": title_weight},
        _NAME: {"boost": title_weight / title_as_text},
        _NUMBER: {"boost": title_weight / title_as_text / _HISTORY_WORTH},
    }

    history = [(page, page.record) for page in pages.values() if page.record and page.record.mark == HISTORY]
    taken = _words_only_in_current_texts(pages) if history else set()
    for page, record in history:
        padded_numbers = [number for number in record.numbers if number.startswith("0") and number != "0"]
        names = {_NAME: _name_of(page, record, taken), _NUMBER: " ".join(padded_numbers)}
        for entry in page.entries:
            entry["boost"] = _HISTORY_WORTH * title_as_text * record.boost
        page.entries[0].update(names)
        for successor in indexed_successors(record, pages):
            boost = _INHERITED_WORTH * title_as_text * record.boost
            successor.entries.append(_inherited_entry(page, record, successor) | names | {"boost": boost})

    entries = [_as_shown(entry, page.record) for page in pages.values() for entry in page.entries]
    return {"config": config | {"fields": config["fields"] | fields}, "docs": entries}


def _words_only_in_current_texts(pages: Mapping[str, IndexedPage]) -> set[str]:
    """Return the words for which a title of history would come before every page that holds."""
    entries = [entry for page in pages.values() if page.is_in_force() for entry in page.entries]
    return vocabulary_of(entry["text"] for entry in entries) - vocabulary_of(entry["title"] for entry in entries)


def _name_of(page: IndexedPage, record: Record, taken: set[str]) -> str:
    """Return the words by which a reader asks for this very record."""
    entry = page.entries[0]
    title = " ".join([plain_text(entry["title"]), *entry.get("tags", ())])
    words = [word for word in words_in(title) if not starts_with_any(word, taken)]
    return " ".join(dict.fromkeys([*record.numbers, *words]))


def _inherited_entry(old: IndexedPage, record: Record, successor: IndexedPage) -> Entry:
    """Return a section of the successor that the old record's words find, and that shows none of its text."""
    text = plain_text(" ".join(f"{entry['title']} {entry['text']}" for entry in old.entries))
    return {
        "location": f"{successor.url}#{record.anchor}",
        "title": f"{unsearchable('Replaces')} {old.entries[0]['title']}",
        "text": _TEASER,
        _INHERITED: escape(" ".join(terms_in(text)), quote=False),
    }


def _as_shown(entry: Entry, record: Record | None) -> Entry:
    """Return an entry with its mark, and with no markup from front matter."""
    entry["title"] = _TAG_OR_BRACKET.sub(lambda match: match["tag"] or escape(match[0]), entry["title"])
    if "tags" in entry:
        entry["tags"] = [escape(tag, quote=False) for tag in entry["tags"]]
    if record and record.mark:
        entry["title"] = f"{_badge(record.mark)} {entry['title']}"
    return entry


@cache
def _badge(mark: str) -> str:
    return mark_badge(mark).replace(mark, unsearchable(mark))
