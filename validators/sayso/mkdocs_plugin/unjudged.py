"""The notice on a page that MkDocs builds from a governed folder, and that Sayso is told not to read."""

from html import escape, unescape

from mkdocs.structure.pages import Page

from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.standing import marked_title
from sayso.publish.site.theme_keys import theme_overrides
from sayso.publish.site.unjudged import TEMPLATE, UNCHECKED, unjudged_marks

_NOTICES = {
    TEMPLATE: "<p><strong>This page is a template, and decides nothing.</strong></p>",
    UNCHECKED: (
        "<p><strong>It is not known whether this page holds.</strong></p>"
        "<p>It is left out of the knowledge base by <code>exclude</code> in sayso.toml.</p>"
    ),
}


class UnjudgedPages:
    """The places of such pages, and the notice that each gets."""

    def __init__(self, layout: Layout) -> None:
        self._marks = unjudged_marks(layout)
        self.templates = {place for place, mark in self._marks.items() if mark == TEMPLATE}

    def with_notice(self, html: str, page: Page) -> str:
        """Return any page's HTML, with a notice if it is unjudged. Its title is marked. A template is not searched."""
        mark = self._marks.get(page.file.src_uri)
        if not mark:
            return html
        page.title = marked_title(escape(unescape(str(page.title))), mark)
        page.meta.update(theme_overrides(dict(page.meta), Role.UNKNOWN, known_statuses=()), title=page.title)
        if mark == TEMPLATE:
            page.meta["search"] = {"exclude": True}
        return f'<div class="sayso-notice sayso-unknown" data-search-exclude>{_NOTICES[mark]}</div>{html}'
