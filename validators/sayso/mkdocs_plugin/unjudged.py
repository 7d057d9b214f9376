"""Pages that MkDocs builds from a governed folder, and that `exclude` in sayso.toml keeps Sayso from reading.

They stay on the site, since `nav` and other pages may name them. But they lie among records, and must not pass for one.
"""

from mkdocs.structure.pages import Page

from sayso.base.paths import basename, is_markdown, is_within, relative
from sayso.documents.knowledge.base import governed_folders
from sayso.documents.knowledge.lookup import is_template
from sayso.publish.site.layout import Layout
from sayso.publish.site.standing import marked_title

_TEMPLATE_NOTICE = "<p><strong>This page is a template, and decides nothing.</strong></p>"
_EXCLUDED_NOTICE = (
    "<p><strong>It is not known whether this page holds.</strong></p>"
    "<p>It is left out of the knowledge base by <code>exclude</code> in sayso.toml.</p>"
)


class UnjudgedPages:
    """The places of such pages, and the notice that each gets."""

    def __init__(self, layout: Layout) -> None:
        project = layout.project
        folders = governed_folders(project)
        self.templates = set()
        self._places = set()
        for path in project.tree.files_below(layout.docs_folder):
            if path in project.pages or not is_markdown(path) or not project.excluded.match(path):
                continue
            if not any(is_within(path, folder) for folder in folders):
                continue
            place = relative(path, layout.docs_folder)
            self._places.add(place)
            if is_template(path) or "template" in basename(path).lower():
                self.templates.add(place)

    def with_notice(self, html: str, page: Page) -> str:
        """Return any page's HTML, with a notice if it is unjudged. A template is also marked, and not searched."""
        place = page.file.src_uri
        if place not in self._places:
            return html
        notice = _EXCLUDED_NOTICE
        if place in self.templates:
            notice = _TEMPLATE_NOTICE
            page.title = marked_title(str(page.title), "Template")
            page.meta.update(title=page.title, search={"exclude": True})
        return f'<div class="sayso-notice sayso-unknown" data-search-exclude>{notice}</div>{html}'
