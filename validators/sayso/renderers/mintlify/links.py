"""Where the links of a Mintlify site lead."""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property

from sayso.base.paths import basename, child, is_within, parent, relative, stem
from sayso.markdown.page import Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import IncludeStart
from sayso.renderers.mintlify import slugs
from sayso.renderers.mintlify.config import PAGE_ENDINGS, SNIPPET_FOLDERS, MintlifyConfig
from sayso.renderers.mintlify.openapi import ApiPages, api_pages
from sayso.renderers.path_patterns import PathRule, path_rule
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import REDIRECTED, RouteTable, normal_route
from sayso.renderers.verdicts import LinkStyle, LinkVerdict, Reference, UncheckedReason

_ON_EVERY_SITE = ("/", "/llms.txt", "/llms-full.txt", "/sitemap.xml", "/robots.txt", "/skill.md", "/mcp")
_ON_SOME_SITES = re.compile(r"^/(?:\.well-known/|_|log(?:in|out)$)|/(?:rss\.xml|llms\.txt)$")
_USUAL_BASE_PATH = "/docs/"
_KEYS_OF_AN_API_PAGE = frozenset({"openapi", "openapi-schema", "asyncapi", "api"})
_ANCHOR_ON_AN_API_PAGE = re.compile(r"(?:param|parameter|body|response|authorization|schema)s?(?:-|$)")
_IDS_OF_THE_THEME = ("page-title", "content", "content-area", "header")
_MAKES_ANCHORS = re.compile(r"\bid=|<h[1-4]\b|<(?:Heading|ParamField|ResponseField|Accordion|Update)\b|location\.hash")
_MAX_REDIRECTS = 8


class MintlifyLinkSite(RoutedLinkSite):
    """A page's route is its path without the ending, and every other file is served where it lies."""

    adds_base_path = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, MintlifyConfig)
        self._config = renderer.config

    def route_of(self, file: str) -> str | None:
        path = self._config.path_of(file)
        is_snippet = path.partition("/")[0] in SNIPPET_FOLDERS
        if is_snippet or not file.endswith(PAGE_ENDINGS) or not is_within(file, self._config.folder):
            return None
        return f"/{posixpath.splitext(path)[0]}"

    def list_routes(self) -> RouteTable:
        routes = RouteTable(self.tree)
        files = self.tree.files_below(self._config.folder)
        for file in sorted(files, key=lambda file: (stem(file) == "index", file.endswith(".md"))):
            route = self.route_of(file)
            if route is None:
                continue
            for spelling in (route, route.removesuffix("/index") or "/"):
                if self._config.ignores(file):
                    routes.add_withheld(spelling, file, "is a file that Mintlify ignores")
                else:
                    routes.add_page(spelling, file)
        routes.add_folder("/", self._config.folder)
        for route in _ON_EVERY_SITE:
            routes.add_generated(route)
        return routes

    def page(self, path: str) -> Page:
        if self._config.shows(path):
            return self.project.page(path)
        return self.project.page_as(path, self.renderer)

    def navigation(self) -> Iterator[Reference]:
        for file, link in self._config.navigation:
            yield Reference(page=self._config.file, file=file, link=link, verdict=self.judge(self._config.file, link))

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind == "nav" or path.startswith("/"):
            return self._at_address(normal_route(path), page)
        if self.route_of(page) is None and kind not in ("image", "src"):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)  # a snippet's links start wherever it is shown
        route = normal_route(f"{parent(self._config.path_of(page))}/{path}")
        if path.startswith(("./", "../")):
            return self._at_address(route.removesuffix(".mdx"), page)
        verdict = self._at_address(route, page)
        # A browser starts a bare path at the page, and Mintlify's own check starts it at the top.
        if verdict.problem and self._at_address(normal_route(path), page).sound:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return verdict

    def likely_source(self, route: str, page: str) -> str:
        return super().likely_source(route, page="index.md" if page.endswith(".md") else "index.mdx")

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        route = self.served_at(target) if verdict.style is LinkStyle.ROUTE else None
        if route is None:
            return super().spell(page, target, like, verdict)
        is_page = self.route_of(target) is not None
        is_listed = page == self._config.file and not like.startswith("/")
        if is_page and like.endswith(PAGE_ENDINGS):
            route += posixpath.splitext(like)[1]
        elif is_page and not is_listed and basename(like) != "index":
            route = route.removesuffix("/index") or "/"
        if not like.startswith("/"):
            route = relative(route.lstrip("/"), parent(self._config.path_of(page)))
        if like.startswith(("./", "../")) and not route.startswith("."):
            route = f"./{route}"
        return f"{route.rstrip('/')}/" if like.endswith("/") and like != "/" else route

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        if link.label:  # `<Snippet file="...">`
            folders = [child(self._config.folder, name) for name in SNIPPET_FOLDERS]
            holders = [folder for folder in folders if self.tree.is_file(child(folder, link.target.lstrip("/")))]
            return IncludeStart((holders or folders)[0])
        if link.target.startswith("/"):
            return IncludeStart(self._config.folder, prefix="/")
        return IncludeStart(parent(file))

    def has_anchor(self, path: str, anchor: str) -> bool:
        # Which way a heading's first quote curls depends on the text before it.
        cleaned = slugs.cleaned(anchor).replace("`", "")
        spellings = {anchor, cleaned, re.sub("^\u201d", "\u201c", cleaned)}
        return not spellings.isdisjoint(self.anchors(path)) or anchor in _IDS_OF_THE_THEME

    def may_generate(self, path: str, anchor: str) -> bool:
        composition = self.composition(path)
        if _ANCHOR_ON_AN_API_PAGE.match(anchor) and not _KEYS_OF_AN_API_PAGE.isdisjoint(self.page(path).meta):
            return True
        first, _, number = anchor.rpartition("-")
        if number.isdecimal() and any(first in part.ids for _, part in composition.parts):
            return True  # a repeated component, of which each kind is counted in its own way
        scripts = [include.verdict.target or "" for include in composition.includes]
        scripts = [script for script in scripts if not script.endswith(PAGE_ENDINGS)]
        if any(_MAKES_ANCHORS.search(self.project.text_or_nothing(script)) for script in scripts):
            return True
        return super().may_generate(path, anchor)

    def _at_address(self, route: str, page: str) -> LinkVerdict:
        """Return the verdict on a route, to which `.md` may be added to get a page's Markdown."""
        if route.endswith(".mdx"):
            file = child(self._config.folder, route.lstrip("/"))
            return self._elsewhere(file) if self.tree.is_file(file) else self.at_route(route, page)
        return self._served(route.removesuffix(".md")) or self._served(route) or self._absent(route, page)

    def _served(self, route: str) -> LinkVerdict | None:
        """Return the sound verdict on a page or a file, or on a redirect to one."""
        verdict = self.routes.find_served(route)
        if verdict:
            return verdict
        destination = self._redirected(route)
        if destination is None:
            is_generated = route.rstrip("/") in self._listed_folders or route.rstrip("/") in self._api_pages.routes
            return LinkVerdict(style=LinkStyle.ROUTE) if is_generated else None
        reached = self.routes.find_served(destination) or LinkVerdict(style=LinkStyle.ROUTE)
        return reached._replace(detail=REDIRECTED)

    def _absent(self, route: str, page: str) -> LinkVerdict:
        verdict = self.at_route(route, page)
        may_have_the_base = route.startswith(_USUAL_BASE_PATH) and self._served(route[len(_USUAL_BASE_PATH) - 1 :])
        if may_have_the_base or _ON_SOME_SITES.search(route):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        for api in self._api_pages.unread:
            if is_within(route.strip("/"), api.directory) and not self._is_like_a_page(route):
                advice = (
                    f"Pages below `/{api.directory}` are made from `{api.source}`, which Sayso cannot read. "
                    f"Name one OpenAPI file of the repository under `openapi` in {self._config.file}."
                )
                return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE, detail=advice)
        return verdict

    def _is_like_a_page(self, route: str) -> bool:
        """Return whether a route is nearly that of a written page, and so hardly that of a generated one."""
        folder = child(self._config.folder, parent(route.strip("/")))
        names = [stem(name) for name in self.tree.names_in(folder) if name.endswith(PAGE_ENDINGS)]
        return bool(get_close_matches(basename(route.strip("/")), names, cutoff=0.85))

    def _redirected(self, route: str) -> str | None:
        """Return the address at which the redirects from a route end, or None if there are none."""
        destination = None
        for _ in range(_MAX_REDIRECTS):
            fitting = (rule.apply(route.rstrip("/")) for rule in self._redirect_rules)
            onward = self._plain_redirects.get(route.rstrip("/")) or next(filter(None, fitting), None)
            if onward is None or self.routes.find_served(route):
                break
            destination = route = onward.partition("#")[0]
        return destination

    @cached_property
    def _plain_redirects(self) -> dict[str, str]:
        return dict(reversed(self._config.redirects))

    @cached_property
    def _redirect_rules(self) -> list[PathRule]:
        rules = [path_rule(source, to) for source, to in self._config.redirects if re.search(r"[:*(]", source)]
        return [rule for rule in rules if rule]

    @cached_property
    def _listed_folders(self) -> set[str]:
        """The routes of the folders above the pages in the navigation. Each leads to its first page."""
        folders = set()
        for route in (*(normal_route(entry.link.target) for entry in self._config.navigation), *self._api_pages.routes):
            while route:
                route = parent(route)
                folders.add(route)
        return folders

    @cached_property
    def _api_pages(self) -> ApiPages:
        return api_pages(self.tree, self._config)
