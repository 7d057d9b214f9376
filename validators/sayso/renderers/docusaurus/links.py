"""Links on a Docusaurus site: to a source file, to a static file, or to a route."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.files import Unreadable
from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.docusaurus import sidebars
from sayso.renderers.docusaurus.config import DocusaurusConfig
from sayso.renderers.docusaurus.content import Content, ContentKind
from sayso.renderers.docusaurus.routes import Pages
from sayso.renderers.includes import IncludeStart
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import RouteTable
from sayso.renderers.settings import how_to_state
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

_HOME_ALIAS = "@site/"
_FILE_EXTENSION = re.compile(r"\.(?!html$)[A-Za-z]\w{0,7}$")


class DocusaurusLinkSite(RoutedLinkSite):
    """Follows links as one Docusaurus site does, in all of its folders."""

    adds_base_path = True
    allows_spaces_in_includes = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, DocusaurusConfig)
        self._config = renderer.config
        self._pages = Pages(project, renderer.config)
        self._docs_by_id: dict[Content, dict[str, str]] = {}

    def route_of(self, file: str) -> str | None:
        return self._pages.route_of(file)

    def list_routes(self) -> RouteTable:
        return self._pages.table()

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind == "nav" and not path.startswith("/"):
            return self._locate_id(page, path)
        if not _names_a_file(path, kind):
            return self.follow(page, path)

        candidates = list(self._candidate_files(page, path))
        for file, style in candidates:
            if self.tree.is_file(file):
                return self._at_file(page, file, style)
        by_route = self.follow(page, path)
        may_be_a_route = kind != "image" and path.startswith("/") and not is_markdown(path)
        if by_route.sound or (by_route.unchecked and may_be_a_route):
            return by_route
        if not candidates:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        file, style = candidates[0]
        return self.at(file, style)

    def at_route(self, route: str, page: str) -> LinkVerdict:
        # A link may name the base path itself, and the site's router drops `.html` in the browser.
        without_base = f"/{route.removeprefix(self._config.base_url).lstrip('/')}"
        for spelling in (route, without_base, without_base.removesuffix(".html")):
            verdict = self.routes.find_served(spelling)
            if verdict and verdict.target:
                return verdict._replace(target=self._pages.in_language_of(page, verdict.target))
        verdict = super().at_route(without_base, page)
        if verdict.problem is LinkProblem.MISSING and self._a_plugin_may_add(without_base):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=how_to_state(self._config.file, "plugins"))
        return verdict

    def likely_source(self, route: str, page: str) -> str:
        if _FILE_EXTENSION.search(route) and not is_markdown(route):
            return super().likely_source(route, page)
        holders = [content for content in self._config.contents if is_within(route, content.route)]
        if not holders:
            return super().likely_source(route, page)
        content = max(holders, key=lambda content: len(content.route))
        name = route.removeprefix(content.route).strip("/").removesuffix(".html") or "index"
        return child(content.folder, name if is_markdown(name) else f"{name}.md")

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        place = self._pages.place_of(target)
        if verdict.style is LinkStyle.NAME and place:
            return place.content.doc_id(place.path_of(target), self.page(target).meta)
        if like.startswith(_HOME_ALIAS):
            return _HOME_ALIAS + relative(target, self._config.home)
        if verdict.style is LinkStyle.ROOTED and place:
            path = place.path_of(target)
            return f"/{path}" if like.startswith("/") else path
        if verdict.style is LinkStyle.ROOTED:
            verdict = verdict._replace(style=LinkStyle.ROUTE if self.served_at(target) else LinkStyle.RELATIVE)
        path = super().spell(page, target, like, verdict)
        if like.startswith(self._config.base_url) and path.startswith("/"):
            return self._config.base_url + path.removeprefix("/")
        if path.startswith("@"):  # which would be an alias
            return f"./{path}"
        return path

    def other_names(self, file: str) -> dict[str, str]:
        names = super().other_names(file)
        place = self._pages.place_of(file)
        if place and place.content.kind is ContentKind.DOCS and is_markdown(file):
            names["id"] = place.content.doc_id(place.path_of(file), self.page(file).meta)
        return names

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        return LinkStyle.ROUTE if kind in ("href", "src") else LinkStyle.RELATIVE

    def can_name(self, target: str, *, like: str) -> bool:
        return self.served_at(like) is None or self.served_at(target) is not None

    def collect_anchors(self, path: str) -> Iterable[str]:
        """Each file is compiled alone, and counts its own repeats. A main heading uses up a slug, but gets no id."""
        for _, part in self.composition(path).parts:
            yield from part.ids
            yield from (slug for slug, heading in zip(part.slugs, part.headings, strict=True) if heading.level > 1)

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        if link.target.startswith(_HOME_ALIAS):
            return IncludeStart(self._config.home, _HOME_ALIAS)
        return IncludeStart(parent(file))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        if not link.target.startswith((".", _HOME_ALIAS)):  # the name of a package
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        verdict = super().locate_include(page, file, link)
        return self.at(verdict.target) if verdict.target else verdict

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        if link.kind != "undefined" and _names_a_file(self.split(link).path, link.kind):
            return self.judge_from_file(page, file, link)
        return super().judge_in_part(page, file, link)

    def navigation(self) -> Iterator[Reference]:
        for content in self._config.contents:
            top_page = child(content.folder, "index.md")
            for link in self._sidebar_entries(content):
                yield Reference(page=top_page, file=content.sidebars, link=link, verdict=self.judge(top_page, link))
        top_page = child(self.renderer.folder, "index.md")
        for link in dict.fromkeys(link for _, link in self._config.redirects if link.target.startswith("/")):
            yield Reference(page=top_page, file=self._config.file, link=link, verdict=self.judge(top_page, link))

    def _sidebar_entries(self, content: Content) -> list[Link]:
        try:
            return sidebars.doc_ids(content.sidebars, self.project.text_or_nothing(content.sidebars))
        except Unreadable:
            return []

    def _locate_id(self, page: str, doc_id: str) -> LinkVerdict:
        """Return the doc with an id, among those of the version that `page` is in."""
        place = self._pages.place_of(page)
        if place is None:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        content = place.content
        if content not in self._docs_by_id:
            files = [file for file, _ in self._pages.of(content)]
            ids = [content.doc_id(place.path_of(file), self.page(file).meta) for file in files]
            self._docs_by_id[content] = dict(zip(ids, files, strict=True))
        docs = self._docs_by_id[content]
        # Older releases wrote the version before each id in a frozen sidebar.
        without_version = doc_id.removeprefix(f"{basename(content.folder)}/")
        file = docs.get(doc_id) or docs.get(without_version)
        if file:
            return LinkVerdict(file, style=LinkStyle.NAME)
        likely_file = child(content.folder, f"{doc_id}.md")
        problem = self.at(likely_file).problem or LinkProblem.MISSING
        return LinkVerdict(likely_file, problem=problem, style=LinkStyle.NAME, detail=f"No doc has the id `{doc_id}`.")

    def _at_file(self, page: str, file: str, style: LinkStyle) -> LinkVerdict:
        """Return the verdict on a link to a file that exists."""
        reason = self._why_unreachable(page, file) if is_markdown(file) else ""
        if reason:
            return LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, detail=reason)
        return LinkVerdict(file, style=style)

    def _why_unreachable(self, page: str, file: str) -> str:
        start = self._pages.place_of(page)
        end = self._pages.place_of(file)
        if end is None or self.route_of(file) is None:
            return "is not a page of the site"
        if self._pages.is_draft(file) and not self._pages.is_draft(page):
            return "is a draft"
        if start and start.content.plugin != end.content.plugin:
            return "belongs to another plugin of the site, so a link must name its route"
        return ""

    def _a_plugin_may_add(self, route: str) -> bool:
        """A plugin is taken to have folders of its own, and not to put its pages among those that have sources."""
        folder = parent(route.rstrip("/"))
        return self._config.has_other_plugins and (not folder or folder not in self._folders_with_pages)

    @cached_property
    def _folders_with_pages(self) -> set[str]:
        return {parent(route) for content in self._config.contents for _, route in self._pages.of(content)}

    def _candidate_files(self, page: str, path: str) -> Iterator[tuple[str, LinkStyle]]:
        """Yield the files that a path may mean, in the order in which Docusaurus tries them."""
        starts = self._starting_folders(page, path)
        path = path.removeprefix(_HOME_ALIAS)
        for start in starts:
            file = self.tree.join(start, path.lstrip("/"))
            if file is not None:
                is_relative = start == parent(page) and not path.startswith("/")
                yield file, LinkStyle.RELATIVE if is_relative else LinkStyle.ROOTED

    def _starting_folders(self, page: str, path: str) -> list[str]:
        home = self._config.home
        place = self._pages.place_of(page)
        roots = [place.root, place.content.folder, home] if place else [home]
        if path.startswith(_HOME_ALIAS):
            return [home]
        if path.startswith("/"):
            return roots if is_markdown(path) else list(self._config.static)
        starts = [parent(page)]
        if is_markdown(path) and not path.startswith("."):
            starts += roots
        if place and place.root != place.content.folder:  # what is not translated comes from the default language
            starts.append(posixpath.normpath(child(place.content.folder, relative(parent(page), place.root))))
        return starts


def _names_a_file(path: str, kind: LinkKind) -> bool:
    """Return whether Docusaurus looks a path up among the sources, before a browser takes it for a route."""
    if kind in ("href", "src", "nav"):
        return False
    return kind == "image" or path.startswith("@") or bool(_FILE_EXTENSION.search(path))
