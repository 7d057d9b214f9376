"""Leading to successors in an export, where the generator's search reads only the pages.

Zensical knows no boost. It puts a match in a heading before one in a text, and an early match before a later one.
So for each section of a replaced record, its successor gets a hidden one with only those words that no page in force
has. Each of them comes earlier there than in the record itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from itertools import takewhile

import pyromark

from sayso.publish.site.layout import Layout
from sayso.publish.site.pages import SitePage
from sayso.publish.site.search.records import Record, search_records
from sayso.publish.site.search.words import plain_text, starts_with_any, unsearchable, vocabulary_of, words_in

_HEADING = re.compile(r"<h[1-6]>(.*?)</h[1-6]>", re.DOTALL)
_RENDERER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
_NOT_SEARCHED = "[data-search-exclude], script, style"
_MOST_OPENING_WORDS = 4


def with_inherited_words(pages: Mapping[str, SitePage], layout: Layout) -> dict[str, SitePage]:
    """Return the pages, of which each successor has the hidden sections for the records that it replaces."""
    records = {place: record for place, record in search_records(layout).items() if not record.is_excluded}
    replaced = {place: record for place, record in records.items() if record.successors}
    if not replaced:
        return dict(pages)
    current_words = vocabulary_of(
        plain_text(_searched_html(pages[place])) for place, record in records.items() if record.is_in_force
    )

    sections = defaultdict(list)
    for place, record in replaced.items():
        html = "\n".join(_hidden_sections(record, _searched_html(pages[place]), current_words))
        for successor in record.successors:
            sections[successor].append(html)

    extended = dict(pages)
    for place, inherited in sections.items():
        block = "\n".join(['<div class="sayso-inherited" hidden>', *inherited, "</div>"])
        extended[place] = _after_own_text(pages[place], block)
    return extended


def _after_own_text(page: SitePage, block: str) -> SitePage:
    """Return the page with a block right after the author's text. Zensical may read nothing that follows a picture."""
    ends = [end for end, other in enumerate(page.blocks, start=1) if isinstance(other, str) and other]
    end = max(ends, default=0)
    return page._replace(blocks=[*page.blocks[:end], block, *page.blocks[end:]])


def _searched_html(page: SitePage) -> str:
    """Return the author's part of a page, without what a search passes over."""
    from selectolax.lexbor import LexborHTMLParser

    markdown = "\n\n".join(block for block in page.blocks if isinstance(block, str))
    tree = LexborHTMLParser(_RENDERER.html(markdown))
    for element in reversed(tree.css(_NOT_SEARCHED)):
        element.decompose()
    return tree.html or ""


def _hidden_sections(record: Record, html: str, current_words: set[str]) -> Iterator[str]:
    """Yield a section that the old record's title finds, and one for each of its sections with words of its own."""
    yield _section(record.anchor, f"{unsearchable('Replaces')} {record.title}", " ".join(record.numbers))
    reason = unsearchable(f"Replaces {record.title}")
    caveat = unsearchable("(words of that earlier record, which no longer holds)")

    parts = [plain_text(part) for part in ("", *_HEADING.split(html))]
    for position, (heading, text) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        words = [word for word in words_in(f"{text} {heading}") if word not in current_words]
        if not words:
            continue
        lead = _words_for_heading(heading, text, current_words)
        title = f"{', '.join(lead)}: {reason}" if lead else reason
        yield _section(f"{record.anchor}--{position}", title, f"{', '.join(words)} {caveat}")


def _words_for_heading(heading: str, text: str, current_words: set[str]) -> list[str]:
    """Return the words that come first only in a heading: those of the old heading, and those that open its text."""
    opening = takewhile(lambda word: word not in current_words, words_in(text)[:_MOST_OPENING_WORDS])
    words = dict.fromkeys([*words_in(heading), *opening])
    return [word for word in words if not starts_with_any(word, current_words)]


def _section(anchor: str, title: str, text: str) -> str:
    on_one_line = " ".join(title.split())
    return f'<h2 id="{anchor}">{escape(on_one_line, quote=False)}</h2><p>{text}</p>'
