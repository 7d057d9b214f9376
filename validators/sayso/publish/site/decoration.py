"""Adding to a document what its page shows: whether it holds, who owns it, and what replaced it."""

import re
from collections.abc import Collection
from html import escape
from typing import NamedTuple

from sayso.base.files import Unreadable
from sayso.markdown import front_matter
from sayso.markdown.portable import make_portable
from sayso.publish.site.cards import facts_card, relations_card
from sayso.publish.site.layout import Layout
from sayso.publish.site.link_marks import with_marked_links
from sayso.publish.site.markup import LinkWriter, escaped
from sayso.publish.site.notices import notices_of
from sayso.publish.site.pages import SitePage
from sayso.publish.site.pictures.neighbourhood import neighbourhood
from sayso.publish.site.theme_keys import standing_keys, theme_overrides, yaml_front_matter

_OPENING_HEADING = re.compile(
    r"""
    (?:\s*+<!--.*?-->)*+ \s*+     # comments before it
    (?:
        \#[ ][^\n]*               # a heading with a hash
      | [^\s<][^\n]*\n=+[ \t]*    # or an underlined one
    )
    (?:\n|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)


class PageText(NamedTuple):
    """What an author wrote, made ready for the site. It depends on nothing but its source."""

    source: str
    head: front_matter.FrontMatter
    body: str


def source_on_site(layout: Layout, path: str) -> str:
    """Return a document's source, with links that work on the site."""
    try:
        return layout.with_links_resolved(path, layout.project.read(path))
    except Unreadable as error:
        return f"The file {escaped(error.reason)}.\n"


def page_text(source: str) -> PageText:
    """Return a source taken apart, with its body in Markdown that every generator reads alike."""
    head = front_matter.read(source)
    return PageText(source=source, head=head, body=make_portable(source[head.body_start :]))


def decorated_page(layout: Layout, path: str, text: PageText, known_statuses: Collection[str]) -> SitePage:
    """Return a document's page."""
    source, head, body = text
    heading, rest = split_heading(with_marked_links(layout, path, body))

    knowledge = layout.knowledge
    link = LinkWriter(layout, layout.places[path])
    notices = notices_of(knowledge, path, link)
    blocks = [
        heading.strip("\n"),
        *(notice.at_top() for notice in notices),
        facts_card(knowledge, path, link),
        rest.strip("\n"),
        neighbourhood(layout, path),
        relations_card(layout, path, link),
    ]
    if notices:
        blocks.append(notices[0].as_reminder())

    overrides = standing_keys(layout, path, head.meta)
    overrides |= theme_overrides(head.meta | overrides, knowledge.roles[path], known_statuses)
    title = knowledge.documents[path].title
    # The card would hide a later heading from the navigation, and a theme prints a heading's text unescaped.
    needs_title_key = not heading or "<" in title or "&lt;" in heading
    if needs_title_key and "title" not in head.meta | overrides:
        overrides["title"] = escape(title)
    return SitePage(front_matter=yaml_front_matter(source, head, overrides), blocks=blocks)


def split_heading(body: str) -> tuple[str, str]:
    """Return the main heading, if the text opens with one, and the rest."""
    match = _OPENING_HEADING.match(body)
    if not match:
        return "", body
    return match[0], body[match.end() :]
