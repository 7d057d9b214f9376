"""Which files a site has, and where each link on it leads.

A *path* names a file in the project, and a *place* names a file on the site.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sayso.base.files import TextFile
from sayso.base.findings import Edit
from sayso.base.paths import basename, child, is_markdown, parent, relative
from sayso.documents.editing.transaction import apply_edits
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.links import rewriting
from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project
from sayso.publish.site.urls import link_between, quote_path, url_between
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, config_of
from sayso.renderers.verdicts import LinkAddress, LinkStyle, Reference

# Links to files that are not on the site end at this page, if the repository's address is not known.
UNPUBLISHED_PAGE = child(GENERATED_FOLDER, "files.md")


class Layout:
    """The place of each published file.

    `docs_folder` is the top of the site, and each of `other_folders` appears under its own path.
    `source_url` is where the repository shows a file, when followed by the file's path from the repository's top.
    """

    def __init__(
        self,
        project: Project,
        docs_folder: str,
        other_folders: Sequence[str] = (),
        source_url: str | None = None,
        *,
        directory_urls: bool = True,
    ) -> None:
        self.project = project
        self.docs_folder = docs_folder
        self.source_url = source_url
        self.directory_urls = directory_urls
        self.knowledge = KnowledgeBase(project)
        self._links = ProjectLinks(project)

        self.places = {path: relative(path, docs_folder) for path in self._published_in(docs_folder)}
        for folder in other_folders:
            for path in self._published_in(folder):
                self.places.setdefault(path, self._place_outside_docs(path))
        self.pages = [path for path in self.places if is_markdown(path)]
        self._references = {
            path: self._links.on_page(path) for path in project.pages.with_links() if path in self.places
        }
        self._place_images()
        self._site_slugs: dict[str, dict[str, str]] = {}  # by page, and then by GitHub's slug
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

    def address(self, path: str, seen_from: str) -> str:
        """Return what a Markdown link at the place `seen_from` must say to reach a file of the repository."""
        if path in self.places:
            return link_between(seen_from, self.places[path])
        if self.source_url:
            return self.source_url + quote_path(self.project.tree.to_top(path))
        self.unpublished.add(path)
        return link_between(seen_from, UNPUBLISHED_PAGE)

    def url(self, place: str, seen_from: str) -> str:
        """Return what a link in raw HTML at the place `seen_from` must say to reach another place."""
        return url_between(seen_from, place, directory_urls=self.directory_urls)

    def with_links_resolved(self, path: str, file: TextFile) -> str:
        """Return a page's text with its links rewritten to work on the site."""
        edits = set()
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
        published = []
        for path in project.tree.files_below(folder):
            is_hidden = "/." in f"/{relative(path, folder)}"
            if is_hidden or not project.tree.is_file(path):
                continue
            if mkdocs and not mkdocs.publishes(path):
                continue
            if path in project.pages or not is_markdown(path):
                published.append(path)
        return published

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
        if target is None or reference.link.kind in ("include", "wiki") or reference.verdict.style is LinkStyle.ROUTE:
            return None
        if target in self.places:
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
        address = LinkAddress.of(reference.link.written)
        is_for_mkdocs = config_of(self._links.sites.of(reference.page).renderer) is not None
        if address.fragment and is_markdown(target) and not is_for_mkdocs:
            address = address._replace(fragment=self._fragment_on_site(target, address))
        if address.path:
            # A generator turns the targets of Markdown links into URLs, and leaves raw HTML as it is.
            between = url_between if reference.link.kind in ("href", "src") else link_between
            address = address._replace(path=between(self.places[reference.page], self.places[target]))
        if str(address) == reference.link.written:
            return None
        return rewriting.target_edit(reference, str(address))

    def _edit_leaving_site(self, reference: Reference, target: str) -> Edit | None:
        written = LinkAddress.of(reference.link.written)
        address = ""
        if written.path:
            address = self.address(target, self.places[reference.page])
        if self.source_url:
            address += written.query + written.fragment
        return rewriting.target_edit(reference, address)

    def _fragment_on_site(self, path: str, address: LinkAddress) -> str:
        """Return the site's fragment for a heading that a page written for GitHub names in GitHub's way."""
        if path not in self._site_slugs:
            self._site_slugs[path] = self._slugs_on_site(path)
        site_slug = self._site_slugs[path].get(address.anchor.lower())
        if site_slug is None:
            return address.fragment
        return f"#{site_slug}"

    def _slugs_on_site(self, path: str) -> dict[str, str]:
        """Return the site's slug for each heading of a page, by GitHub's slug."""
        from sayso.renderers.mkdocs.syntax import MkDocsDialect

        renderers = self.project.renderers
        site_dialect = renderers.of(child(self.docs_folder, "index.md")).dialect
        if not isinstance(site_dialect, MkDocsDialect):
            site_dialect = MkDocsDialect()
        headings = self.project.page(path).headings
        github_slugs = renderers.github.dialect.slugs(headings)
        slugs: dict[str, str] = {}
        for github_slug, site_slug in zip(github_slugs, site_dialect.slugs(headings), strict=True):
            slugs.setdefault(github_slug, site_slug)
        return slugs
