"""Which files a site has, and where each link on it leads."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import quote

from sayso.base.files import TextFile
from sayso.base.findings import Edit
from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.documents.editing.transaction import edited
from sayso.documents.knowledge.base import Knowledge
from sayso.documents.links import rewriting
from sayso.documents.links.references import Links
from sayso.project.project import Project
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, url_of
from sayso.renderers.verdicts import Address, Reference, Style

ELSEWHERE = child(GENERATED_FOLDER, "files.md")


class Layout:
    """`docs` is the top of the site, and each folder in `also` appears under its own path.

    A place is a path on the site. `source_url` is where the repository shows a file, given its path from the top.
    """

    def __init__(self, project: Project, docs: str, also: Sequence[str] = (), source_url: str | None = None) -> None:
        self.project, self.docs, self.source_url = project, docs, source_url
        self.knowledge, self._links = Knowledge(project), Links(project)
        self.places = {path: relative(path, docs) for path in self._published(docs)}
        for folder in also:
            for path in self._published(folder):
                is_main = basename(path) == "SKILL.md" and not project.tree.is_file(child(parent(path), "README.md"))
                self.places.setdefault(path, child(parent(path), "index.md") if is_main else path)
        self.pages = [path for path in self.places if is_markdown(path)]
        self.references = {path: self._links.on(path) for path in project.pages.linking() if path in self.places}
        self.unpublished: set[str] = set()  # what pages link to, and the site has no address for
        for references in self.references.values():
            for _, _, link, verdict in references:
                # An image is copied, so that the site needs nothing from elsewhere.
                if link.kind in ("image", "src") and verdict.target and project.tree.is_file(verdict.target):
                    copy = child(GENERATED_FOLDER, f"files/{project.tree.to_top(verdict.target)}")
                    self.places.setdefault(verdict.target, copy.replace("/.", "/_"))

    @cached_property
    def linked_from(self) -> dict[str, list[str]]:
        sources = defaultdict(list)
        for path, references in self.references.items():
            for target in {reference.verdict.target for reference in references} - {path}:
                sources[target or ""].append(path)
        return sources

    def address(self, path: str, seen_from: str) -> str:
        """What a Markdown link at the place `seen_from` must say, to reach a file of the repository."""
        if path in self.places:
            return between(seen_from, self.places[path])
        if self.source_url:
            return self.source_url + quote(self.project.tree.to_top(path), errors="surrogateescape")
        self.unpublished.add(path)
        return between(seen_from, ELSEWHERE)

    def with_links_resolved(self, path: str, file: TextFile) -> str:
        edits = (self._edit(reference) for reference in self.references.get(path, ()) if reference.file == path)
        needed = {edit for edit in edits if edit}
        return TextFile("".join(edited(file.lines(), needed))).text if needed else file.text

    def _edit(self, reference: Reference) -> Edit | None:
        page, _, link, verdict = reference
        target, tree = verdict.target, self.project.tree
        if target is None or link.kind in ("include", "wiki") or verdict.style is Style.ROUTE:
            return None
        site, written = self._links.sites.of(page), Address.of(link.written)
        if target not in self.places and tree.is_folder(target) and (shown := site.shown_at(target)) in self.places:
            target = shown or target
        if target not in self.places and not (tree.is_file(target) or tree.is_folder(target)):
            return None
        address = self.address(target, self.places[page]) if written.path else ""
        if target not in self.places:
            return rewriting.edit(reference, address + written.query + written.fragment if self.source_url else address)
        if written.fragment and is_markdown(target) and not site.renderer.mkdocs:
            written = written._replace(fragment=self._anchor_on_site(target, written))
        if link.kind in ("href", "src") and written.path:
            address = url_between(self.places[page], self.places[target])
        new = str(written._replace(path=address))
        return None if new == link.written else rewriting.edit(reference, new)

    def _anchor_on_site(self, path: str, address: Address) -> str:
        """A page written for GitHub names headings in GitHub's way."""
        from sayso.renderers.mkdocs.syntax import MkDocs

        headings, renderers = self.project.page(path).headings, self.project.renderers
        site = renderers.of(child(self.docs, "index.md")).dialect
        slugs = zip(
            renderers.github.dialect.slugs(headings),
            (site if isinstance(site, MkDocs) else MkDocs()).slugs(headings),
            strict=True,
        )
        return next((f"#{own}" for theirs, own in slugs if theirs == address.anchor.lower()), address.fragment)

    def _published(self, folder: str) -> list[str]:
        project, site = self.project, self.project.renderers.of(child(folder, "index.md")).mkdocs
        visible = (path for path in project.tree.below(folder) if "/." not in f"/{relative(path, folder)}")
        files = (path for path in visible if project.tree.is_file(path) and (not site or site.publishes(path)))
        return [path for path in files if path in project.pages or not is_markdown(path)]


def between(start: str, place: str) -> str:
    """A Markdown link's target, from one place to another."""
    folder = parent(start)
    path = place.removeprefix(child(folder, "")) if is_within(place, folder) else relative(place, folder)
    return quote(path, errors="surrogateescape")


def url_between(start: str, place: str) -> str:
    url = url_of(place)
    return quote(relative(url.rstrip("/"), parent(url_of(start))), errors="surrogateescape") + "/" * (
        not url or url[-1] == "/"
    )


def source_url(repository: str | None, branch: str = "HEAD") -> str | None:
    """Where a hosted repository shows its files. `repository` may be a URL to clone from."""
    found = re.fullmatch(
        r"(?:(https?)://|ssh://)?(?:[^@/]+@)?([\w.-]+\.\w+)(:\d+(?=/))?[:/](.+?)(?:\.git)?/?", repository or ""
    )
    if not found:
        return None
    scheme, host, port, path = found.groups()
    view = "src" if "bitbucket" in host else "-/blob" if "gitlab" in host else "blob"
    return f"{scheme or 'https'}://{host}{(scheme and port) or ''}/{quote(path, safe='/%')}/{view}/{quote(branch)}/"
