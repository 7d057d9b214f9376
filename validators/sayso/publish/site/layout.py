"""Which files a site has, and where each link on it leads.

A *path* names a file in the project, and a *place* names a file on the site.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sayso.base.files import TextFile
from sayso.base.findings import Edit
from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.documents.editing.transaction import apply_edits
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.links import rewriting
from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project
from sayso.publish.site.anchors import SiteAnchors
from sayso.publish.site.urls import link_between, quote_fragment, quote_path, url_between
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, config_of
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, Reference, UncheckedReason

# Links to files that are not on the site end at this page, if the repository's address is not known.
UNPUBLISHED_PAGE = child(GENERATED_FOLDER, "files.md")
_LINE_NUMBER = re.compile(r"L\d")
_TARGET_IS_ABSENT = (LinkProblem.MISSING, LinkProblem.IGNORED, LinkProblem.DANGLING, LinkProblem.OUTSIDE)
_TARGET_IS_EXCUSED = (UncheckedReason.TEMPLATE, UncheckedReason.BEYOND, UncheckedReason.NOT_CHECKED_OUT)


class Layout:
    """The place of each published file.

    `docs_folder` is the top of the site, and each of `other_folders` appears under its own path.
    `source_url` is where the repository shows a file, when followed by the file's path from the repository's top.
    `knowledge` is the project's, if the caller has read it already.
    `found_by_generator` are the places of the pages that a generator builds from `docs_folder` without being told to.
    MkDocs leaves the links in raw HTML as they are, while Zensical rewrites them as it does those of Markdown.
    """

    def __init__(
        self,
        project: Project,
        docs_folder: str,
        other_folders: Sequence[str] = (),
        source_url: str | None = None,
        *,
        knowledge: KnowledgeBase | None = None,
        found_by_generator: Sequence[str] = (),
        directory_urls: bool = True,
        generator_rewrites_html: bool = False,
    ) -> None:
        self.project = project
        self.docs_folder = docs_folder
        self.source_url = source_url
        self.found_by_generator = found_by_generator
        self.directory_urls = directory_urls
        self._generator_rewrites_html = generator_rewrites_html
        self.knowledge = knowledge or KnowledgeBase(project)
        self._links = ProjectLinks(project)

        self.places = {path: relative(path, docs_folder) for path in self._published_in(docs_folder)}
        self._linked_folders = self._symlinks_to_folders()
        for symlink in self._linked_folders:
            self._place_files_behind(symlink)
        for folder in other_folders:
            for path in self._published_in(folder):
                self.places.setdefault(path, self._place_outside_docs(path))
        self.pages = [path for path in self.places if is_markdown(path)]
        self._references = {
            path: self._references_on(path) for path in project.pages.with_links() if path in self.places
        }
        self._place_images()
        self._anchors = SiteAnchors(project, docs_folder)
        self.unpublished: set[str] = set()  # what pages link to, and the site has no address for; `address` fills it

    def pages_with_role(self, *roles: Role) -> list[str]:
        return [path for path in self.pages if self.knowledge.roles[path] in roles]

    @cached_property
    def linked_from(self) -> dict[str, list[str]]:
        """The other pages that link to each file."""
        sources = defaultdict(list)
        for path, references in self._references.items():
            targets = {reference.verdict.target for reference in references}
            for target in targets:
                if target and target != path:
                    sources[target].append(path)
        return sources

    @cached_property
    def snippets(self) -> set[str]:
        """The files whose text a page shows as a part of its own."""
        return {part for path in self.pages for part in self._links.sites.of(path).parts_of(path)}

    def has_link_to_nothing(self, path: str) -> bool:
        """Return whether a page has a link that `sayso check` knows to be dead, or to be a placeholder."""
        verdicts = [reference.verdict for reference in self._references.get(path, ())]
        return any(
            verdict.problem in _TARGET_IS_ABSENT or verdict.unchecked in _TARGET_IS_EXCUSED for verdict in verdicts
        )

    def address(self, path: str, seen_from: str) -> str:
        """Return what a Markdown link at the place `seen_from` must say to reach a file of the repository."""
        if path in self.places:
            return link_between(seen_from, self.places[path])
        return self._address_of_source(path, seen_from)

    def url(self, place: str, seen_from: str) -> str:
        """Return what a link in raw HTML at the place `seen_from` must say to reach another place."""
        if self._generator_rewrites_html:
            return link_between(seen_from, place)
        return url_between(seen_from, place, directory_urls=self.directory_urls)

    def with_links_resolved(self, path: str, file: TextFile) -> str:
        """Return a page's text with its links rewritten to work on the site."""
        edits = set(self._anchors.edits_for_html_headings(path, file))
        for reference in self._references.get(path, ()):
            if reference.file != path:  # it is written in a snippet that the page includes
                continue
            edit = self._edit_for(reference)
            if edit:
                edits.add(edit)
        if not edits:
            return file.text
        return TextFile("".join(apply_edits(file.lines(), edits))).text

    def _published_in(self, folder: str) -> list[str]:
        project = self.project
        mkdocs = config_of(project.renderers.of(child(folder, "index.md")))
        urls = Urls(project.tree, mkdocs) if mkdocs else None
        published = []
        for path in project.tree.files_below(folder):
            if _is_hidden(relative(path, folder)) or not project.tree.is_file(path):
                continue
            if mkdocs and not mkdocs.publishes(path):
                continue
            if urls and (urls.is_draft(path) or urls.is_scheduled(path)):
                continue
            if path in project.pages or not is_markdown(path):
                published.append(path)
        return published

    def _symlinks_to_folders(self) -> list[str]:
        """Return those in the site's folder, which may itself be one. Generators publish what lies behind them."""
        tree = self.project.tree
        return sorted(path for path in tree.symlinks if is_within(path, self.docs_folder) and tree.is_folder(path))

    def _place_files_behind(self, symlink: str) -> None:
        project = self.project
        mkdocs = config_of(project.renderers.of(child(self.docs_folder, "index.md")))
        folder = project.tree.find(symlink).path
        if is_within(symlink, folder):  # a loop, which would publish all that lies around the site
            return
        for path in self._published_in(folder):
            path_in_docs = child(symlink, relative(path, folder))
            place = relative(path_in_docs, self.docs_folder)
            if not _is_hidden(place) and (mkdocs is None or mkdocs.publishes(path_in_docs)):
                self.places.setdefault(path, place)

    def _references_on(self, path: str) -> list[Reference]:
        """Return a page's links. One that leads through a symlink to a folder gets the file behind it as its target."""
        references = self._links.on_page(path)
        if not self._linked_folders:
            return references
        return [self._with_real_target(reference) for reference in references]

    def _with_real_target(self, reference: Reference) -> Reference:
        target = reference.verdict.target
        if not target or not any(is_within(target, symlink) for symlink in self._linked_folders):
            return reference
        verdict = reference.verdict._replace(target=self.project.tree.find(target).path)
        return reference._replace(verdict=verdict)

    def _place_outside_docs(self, path: str) -> str:
        """Return the path itself, except that a skill becomes its folder's main page if no README is."""
        folder = parent(path)
        if basename(path) == "SKILL.md" and not self.project.tree.is_file(child(folder, "README.md")):
            return child(folder, "index.md")
        return path

    def _place_images(self) -> None:
        """Give a place to each image that lies outside the site, so that the site needs nothing from elsewhere."""
        tree = self.project.tree
        for references in self._references.values():
            for reference in references:
                target = reference.verdict.target
                if reference.link.kind in ("image", "src") and target and tree.is_file(target):
                    place = child(GENERATED_FOLDER, f"files/{tree.to_top(target)}")
                    self.places.setdefault(target, place.replace("/.", "/_"))  # generators skip hidden files

    def _edit_for(self, reference: Reference) -> Edit | None:
        """Return the edit that makes a link work on the site, or None if it is to stay as it is."""
        target = reference.verdict.target
        if target is None or reference.link.kind in ("include", "wiki"):
            return None
        is_url_on_site = reference.verdict.style is LinkStyle.ROUTE and self._anchors.is_read_by_mkdocs(reference.page)
        if is_url_on_site and not self._generator_rewrites_html:
            return _edit_to(self._with_fragment_on_site(reference, target), reference)
        if target in self.places:
            if self.source_url and _names_lines_of_source(reference):
                return self._edit_leaving_site(reference, target)
            return self._edit_within_site(reference, target)

        tree = self.project.tree
        if tree.is_folder(target):
            main_page = self._links.sites.of(reference.page).shown_at(target)
            if main_page and main_page in self.places:
                return self._edit_within_site(reference, main_page)
        elif not tree.is_file(target):
            return None
        return self._edit_leaving_site(reference, target)

    def _edit_within_site(self, reference: Reference, target: str) -> Edit | None:
        address = self._with_fragment_on_site(reference, target)
        seen_from = self.places[reference.page]
        if address.path and reference.link.kind in ("href", "src"):
            address = address._replace(path=self.url(self.places[target], seen_from))
        elif address.path:
            address = address._replace(path=link_between(seen_from, self.places[target]))
        return _edit_to(address, reference)

    def _with_fragment_on_site(self, reference: Reference, target: str) -> LinkAddress:
        address = LinkAddress.of(reference.link.written)
        if not address.fragment or not is_markdown(target):
            return address
        anchor = self._anchors.respelled(LinkAddress.of(reference.link.target).anchor, target, reference.page)
        if anchor is None:
            return address
        return address._replace(fragment=quote_fragment(anchor))

    def _edit_leaving_site(self, reference: Reference, target: str) -> Edit | None:
        written = LinkAddress.of(reference.link.written)
        address = self._address_of_source(target, self.places[reference.page])
        if self.source_url:
            address += written.query + written.fragment
        elif reference.link.kind == "href":
            address = self.url(UNPUBLISHED_PAGE, self.places[reference.page])
        return rewriting.target_edit(reference, address)

    def _address_of_source(self, path: str, seen_from: str) -> str:
        if self.source_url:
            return self.source_url + quote_path(self.project.tree.to_top(path))
        self.unpublished.add(path)
        return link_between(seen_from, UNPUBLISHED_PAGE)


def _is_hidden(place: str) -> bool:
    return "/." in f"/{place}"


def _names_lines_of_source(reference: Reference) -> bool:
    """Return whether a link leads to numbered lines, which only the repository shows."""
    address = LinkAddress.of(reference.link.target)
    shows_source = "plain=1" in address.query or not is_markdown(reference.verdict.target or "")
    return shows_source and bool(_LINE_NUMBER.match(address.anchor))


def _edit_to(address: LinkAddress, reference: Reference) -> Edit | None:
    if str(address) == reference.link.written:
        return None
    return rewriting.target_edit(reference, str(address))
