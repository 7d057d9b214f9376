"""Marking an author's own links to history, drafts and amended records."""

import posixpath
from functools import lru_cache
from urllib.parse import unquote

from sayso.base.paths import is_markdown, parent
from sayso.publish.site.layout import Layout
from sayso.publish.site.link_ends import link_ends
from sayso.publish.site.markup import mark_badge
from sayso.publish.site.standing import standing_of
from sayso.renderers.mkdocs.config import url_of
from sayso.renderers.mkdocs.syntax import MkDocsDialect
from sayso.renderers.verdicts import LinkAddress


def with_marked_links(layout: Layout, path: str, body: str) -> str:
    """Return a page's body, whose links already work on the site, with the mark of each document that it links to.

    A paragraph, a list item or a table row marks each document once.
    """
    marked = _marked_documents(layout)
    if not marked.may_be_linked_from(path, body):
        return body
    dialect = layout.project.renderers.of(path).dialect
    if not isinstance(dialect, MkDocsDialect):
        dialect = MkDocsDialect()

    parts = []
    copied_to = 0
    seen = set()
    for link in link_ends(body, dialect):
        target = marked.reached_by(link.target, layout.places[path])
        if target is None or target == path or (link.passage, target) in seen:
            continue
        seen.add((link.passage, target))
        parts.append(body[copied_to : link.offset])
        parts.append(_badge(marked.marks[target], in_heading=link.in_heading))
        copied_to = link.offset
    return "".join(parts) + body[copied_to:]


def _badge(mark: str, *, in_heading: bool) -> str:
    if in_heading:  # any text would change the heading's id, so the stylesheet writes it
        return f'<span class="sayso-mark sayso-{mark.lower()}" data-mark="{mark}"></span>'
    return f" {mark_badge(mark)}"


class _MarkedDocuments:
    """The documents that have a mark, and the addresses that lead to them."""

    def __init__(self, layout: Layout) -> None:
        knowledge = layout.knowledge
        self._directory_urls = layout.directory_urls
        marks = {path: standing_of(knowledge, path).mark for path in knowledge.roles}
        self.marks = {path: mark for path, mark in marks.items() if mark}
        targets = {*self.marks, *map(parent, self.marks)}  # a link to a folder leads to its main page
        self._linking_pages = {page for target in targets for page in layout.linked_from.get(target, ())}
        self._by_repository_path = {layout.project.tree.to_top(path): path for path in self.marks}
        self._by_address = {}
        for path in self.marks.keys() & layout.places.keys():
            self._by_address[layout.places[path]] = path
            self._by_address[posixpath.normpath(self._url_of(layout.places[path]))] = path
        # Authors link to their own repository in full too, and on any branch.
        self._file_view = ""
        if layout.source_url:
            self._file_view = parent(layout.source_url.rstrip("/")) + "/"

    def may_be_linked_from(self, path: str, body: str) -> bool:
        """Return whether a page is worth parsing."""
        if path in self._linking_pages:
            return True
        return bool(self.marks and self._file_view) and self._file_view in body

    def reached_by(self, target: str, seen_from: str) -> str | None:
        """Return the path of the marked document that a link at a place leads to, if it leads to one."""
        address = LinkAddress.of(target).path
        if not address:
            return None
        if self._file_view and address.startswith(self._file_view):
            _branch, _, path = address.removeprefix(self._file_view).partition("/")
            return self._by_repository_path.get(unquote(path))
        # A link to a Markdown file starts from the page's file, and any other from the page's URL.
        start = seen_from if is_markdown(address) else self._url_of(seen_from)
        reached = posixpath.join(parent(start), unquote(address, errors="surrogateescape"))
        return self._by_address.get(posixpath.normpath(reached))

    def _url_of(self, place: str) -> str:
        return url_of(place, directory_urls=self._directory_urls)


@lru_cache(maxsize=1)  # one site is made at a time
def _marked_documents(layout: Layout) -> _MarkedDocuments:
    return _MarkedDocuments(layout)
