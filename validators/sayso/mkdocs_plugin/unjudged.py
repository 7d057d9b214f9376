"""The notice on a page that MkDocs builds from a governed folder, and that Sayso does not read."""

from html import escape, unescape

from mkdocs.structure.pages import Page

from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.decoration import split_heading
from sayso.publish.site.layout import Layout
from sayso.publish.site.standing import marked_title
from sayso.publish.site.theme_keys import theme_overrides
from sayso.publish.site.unjudged import TEMPLATE, UNCHECKED, unjudged_marks

_NOTICES = {
    TEMPLATE: "<p><strong>This page is a template, and decides nothing.</strong></p>",
    UNCHECKED: (
        "<p><strong>It is not known whether this page holds.</strong></p>"
        "<p>It is no part of the knowledge base, and was not checked.</p>"
    ),
}
_REMINDERS = {TEMPLATE: "Template: decides nothing", UNCHECKED: "Unchecked: may not be in force"}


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
        notice = _box("sayso-notice", _NOTICES[mark])
        if getattr(page, "excerpt", None):  # Material's blog renders a post's Markdown again for its listings
            heading, rest = split_heading(page.markdown or "")
            page.markdown = f"{heading}\n{notice}\n\n{rest}"
        return notice + html + _box("sayso-reminder", f"<p><strong>{_REMINDERS[mark]}</strong></p>")


def _box(css_class: str, html: str) -> str:
    return f'<div class="{css_class} sayso-unknown" data-search-exclude>{html}</div>'
