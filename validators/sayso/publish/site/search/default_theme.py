"""The index of MkDocs' own search, which shows plain text and knows no boost."""

from collections.abc import Mapping

from sayso.publish.site.search.records import Entry, IndexedPage, Record, indexed_successors
from sayso.publish.site.search.words import terms_in, vocabulary_of, words_in
from sayso.publish.site.standing import marked_title


def default_theme_entries(pages: Mapping[str, IndexedPage]) -> list[Entry]:
    """Return the entries to publish.

    Nothing here can rank history low. So a replaced record keeps only its title and its number, and its successor gets
    those of its words that no page in force has.
    """
    current_texts = [_text_of(page) for page in pages.values() if page.is_in_force()]
    current_words = vocabulary_of(current_texts)
    entries = []
    for page in pages.values():
        if page.record is None:
            entries += page.entries
            continue
        own_entries = page.entries
        for successor in indexed_successors(page.record, pages):
            entries.append(_inherited_entry(page, page.record, successor, current_words))
            own_entries = [page.entries[0] | {"text": " ".join(page.record.numbers[:1])}]
        entries += [entry | {"title": marked_title(entry["title"], page.record.mark)} for entry in own_entries]
    return entries


def _text_of(page: IndexedPage) -> str:
    return " ".join(f"{entry['title']} {entry['text']}" for entry in page.entries)


def _inherited_entry(old: IndexedPage, record: Record, successor: IndexedPage, current_words: set[str]) -> Entry:
    """Return the successor's entry for an old record. Its text is a list of words, which nobody takes for a rule."""
    old_title = old.entries[0]["title"]
    title = f"{successor.entries[0]['title']} (replaces “{old_title}”)"
    terms = [term for term in terms_in(_text_of(old)) if not current_words.issuperset(words_in(term))]
    return {
        "location": f"{successor.url}#{record.anchor}",
        "title": marked_title(title, successor.record.mark if successor.record else ""),
        "text": f"Words of the replaced record: {', '.join(terms)}",
    }
