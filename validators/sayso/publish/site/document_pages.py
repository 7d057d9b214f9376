"""Making the page of each document, and keeping it for as long as nothing that it is made from changes."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from sayso.base.paths import child
from sayso.publish.site.decoration import PageText, decorated_page, page_text, source_on_site
from sayso.publish.site.layout import Layout
from sayso.publish.site.pages import SitePage
from sayso.renderers.mkdocs.config import config_of


class _MadePage(NamedTuple):
    """A page, with what it is made from and no other page is."""

    text: PageText
    linked_from: list[str]
    page: SitePage


class DocumentPages:
    """The documents' pages of one site, from build to build.

    An edit of prose redoes that page, and those that it comes or ceases to link to. A change to what any document
    states, such as its title or its successor, redoes the cards and marks of all, though not their texts.
    """

    def __init__(self) -> None:
        self.made_anew = 0  # in the latest build
        self._made: dict[str, _MadePage] = {}  # by path
        self._shared_inputs: object = None
        self._unpublished: set[str] = set()

    def make(self, layout: Layout, statuses: Collection[str]) -> dict[str, SitePage]:
        """Return each document's page, by place."""
        texts = {path: self._text_of(path, source_on_site(layout, path)) for path in layout.pages}
        shared_inputs = _shared_inputs(layout, statuses)
        reusable = {}
        if shared_inputs == self._shared_inputs:
            reusable = self._made
            layout.unpublished |= self._unpublished  # the cards of the kept pages link to these

        made = {}
        for path, text in texts.items():
            linked_from = layout.linked_from.get(path, [])
            earlier = reusable.get(path)
            if earlier and earlier.text is text and earlier.linked_from == linked_from:
                made[path] = earlier
            else:
                page = decorated_page(layout, path, text, statuses)
                made[path] = _MadePage(text=text, linked_from=linked_from, page=page)

        self.made_anew = sum(made[path] is not reusable.get(path) for path in made)
        self._made = made
        self._shared_inputs = shared_inputs
        self._unpublished = set(layout.unpublished)
        return {layout.places[path]: made[path].page for path in made}

    def _text_of(self, path: str, source: str) -> PageText:
        earlier = self._made.get(path)
        if earlier and earlier.text.source == source:
            return earlier.text
        return page_text(source)


def _shared_inputs(layout: Layout, statuses: Collection[str]) -> object:
    """Return all that the knowledge base and the site's addresses are worked out from."""
    project = layout.project
    codeowners_file = layout.knowledge.codeowners.file
    mkdocs = config_of(project.renderers.of(child(layout.docs_folder, "index.md")))
    return (
        layout.knowledge.documents,
        project.tree.files,
        project.config,
        codeowners_file and project.text_or_nothing(codeowners_file),
        date.today(),  # a review falls due without any edit
        mkdocs and mkdocs.settings,
        layout.places,
        layout.source_url,
        layout.directory_urls,
        frozenset(layout.unpublished),
        tuple(statuses),
    )
