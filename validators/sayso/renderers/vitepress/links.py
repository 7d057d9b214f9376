"""Where the links of a VitePress site lead."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.routes import RouteTable, normal_route
from sayso.renderers.settings import how_to_state
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason
from sayso.renderers.vitepress.anchors import VitePressPages
from sayso.renderers.vitepress.navigation import UNKNOWN_BASE, front_matter_links
from sayso.renderers.vitepress.syntax import PROPERTY

_PARAMETER = re.compile(r"\[\w+\]")
_FILE_THAT_PLUGINS_WRITE = re.compile(r"\.(?:xml|rss|atom|webmanifest)$|/llms[\w-]*\.txt$|/feed\.json$")
_ENDING_OF_A_FILE = re.compile(r"\.[A-Za-z]\w{0,4}$")


class VitePressLinkSite(VitePressPages):
    """VitePress gives a Markdown link the ending `.html` and the base path. Vite bundles what a page loads."""

    adds_base_path = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        self.base_path = self.config.base or "/"

    def route_of(self, file: str) -> str | None:
        built_path = self.config.built_path(file)
        return None if built_path is None else f"/{built_path.removesuffix('.md')}.html"

    def list_routes(self) -> RouteTable:
        routes = RouteTable(self.tree, adds_html=True)
        for file, route in self._routes_by_file.items():
            if self.config.excludes(file):
                routes.add_withheld(route, file, "is left out by `srcExclude`")
            else:
                routes.add_page(route, file)
        routes.add_folder("/", self.config.public or child(self.config.source, "public"))
        for route in ("/404.html", "/hashmap.json", "/sitemap.xml"):
            routes.add_generated(route)
        return routes

    def is_read_alone(self, file: str) -> bool:
        return super().is_read_alone(file) and not self.config.excludes(file)

    def references(self, path: str) -> Iterable[Reference]:
        yield from super().references(path)
        page = self.page(path)
        if not {"hero", "features", "prev", "next"}.isdisjoint(page.meta):
            for link in front_matter_links(page, self.project.text_or_nothing(path).split("\n")):
                yield Reference(page=path, file=path, link=link, verdict=self.judge(path, link))

    def navigation(self) -> Iterator[Reference]:
        for file, link in self.config.navigation:
            yield Reference(page=self.config.file, file=file, link=link, verdict=self.judge(self.config.file, link))

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if link.kind == "nav":
            return self._judge_navigation(page, link)
        verdict = super().judge(page, link)
        if verdict.problem is LinkProblem.NO_ANCHOR and link.kind == "link" and self.config.is_version_2:
            address = self.split(link)
            slugged = address._replace(fragment=f"#{self.renderer.dialect.slug(address.anchor)}")
            verdict = super().judge(page, link._replace(target=str(slugged)))
        if verdict.problem and link.label == PROPERTY and not self._components.follows_href(page, link.written):
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return verdict

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        verdict = super().judge_in_part(page, file, link)
        # Later releases of version 2 start such a link at the included file.
        may_be_rebased = self.config.is_version_2 and file != page and link.target.startswith(".")
        if verdict.problem and may_be_rebased and not super().judge_in_part(file, file, link).problem:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return verdict

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind in ("image", "src"):
            return self._locate_asset(page, path, kind)
        if self.config.unknown:
            advice = how_to_state(self.config.file, self.config.unknown)
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=advice)
        verdict = self._follow_html(page, path) if kind == "href" else self._follow_markdown(page, path)
        if verdict.sound:
            return verdict
        if any(text in path for text in self.config.served_by_others):
            return LinkVerdict(unchecked=UncheckedReason.FOREIGN)
        if path.startswith("/"):
            return verdict
        file = self.tree.join(parent(page), path)
        if file and self.tree.is_file(file) and self.config.excludes(page):
            return LinkVerdict(file)  # the site does not show this page, and the link holds on GitHub
        if file and self.tree.is_file(file) and kind != "href":
            return self._elsewhere(file)
        return verdict

    def at_route(self, route: str, page: str) -> LinkVerdict:
        verdict = super().at_route(route, page)
        if not verdict.problem:
            return verdict
        file = verdict.target or ""
        is_behind_a_symlink = self.tree.is_file(file) and file not in self._routes_by_file
        if is_behind_a_symlink and self.is_read_alone(file) and self.route_of(file) in _spellings(route):
            return LinkVerdict(file, style=LinkStyle.ROUTE)  # the table has only the files of real folders
        is_dynamic = any(pattern.fullmatch(route) for pattern in self._dynamic_routes)
        if is_dynamic or (self.config.writes_files and _FILE_THAT_PLUGINS_WRITE.search(route)):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        return verdict

    def likely_source(self, route: str, page: str) -> str:
        path = route.strip("/").removesuffix(".html") or "index"
        if _ENDING_OF_A_FILE.search(path) and not route.endswith(".html") and not is_markdown(path):
            beside_the_pages = child(self.config.source, path)
            return beside_the_pages if self.tree.is_file(beside_the_pages) else next(self.routes.copied_to(route))
        if route.endswith("/") and route != "/" and not self.tree.is_file(child(self.config.source, f"{path}.md")):
            path += "/index"
        folder = self._folders_by_route.get(parent(f"/{path}"), child(self.config.source, parent(path)).rstrip("/"))
        return child(folder, f"{basename(path).removesuffix('.md')}.md")

    def can_name(self, target: str, *, like: str) -> bool:
        return super().can_name(target, like=like) or not is_markdown(target)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        if verdict.style is LinkStyle.ROOTED:
            return self.routes.route_of_copied(target) or f"/{relative(target, self.config.source)}"
        if like.startswith("../"):
            like = f"./{like}"  # to Vite, a bare path in `src` is the name of a package
        route = self.route_of(target) if verdict.style is LinkStyle.ROUTE else None
        if route is None:
            return super().spell(page, target, like, verdict)
        if page == self.config.file:
            base = verdict.detail if verdict.sound and verdict.detail else "/"
            path = relative(route.lstrip("/"), base.strip("/"))
            path = f"/{path}" if like.startswith("/") else path
        else:
            path = self.spell_route(page, route, like=f"{like}.html")
        return _with_ending_of(like, path)

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        return LinkStyle.RELATIVE if kind in ("image", "src") else LinkStyle.ROUTE

    def _judge_navigation(self, page: str, link: Link) -> LinkVerdict:
        """A sound verdict has the sidebar's base as its `detail`."""
        base = link.label.removeprefix(UNKNOWN_BASE)
        target = base + (link.target.removeprefix("/") if base.endswith("/") else link.target)
        path = LinkAddress.of(target).path
        if not target.startswith("/") and (not path or path.startswith(".") or path.endswith(("/", ".html"))):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)  # it starts at whichever page is open
        verdict = super().judge(page, link._replace(target=f"/{target.removeprefix('/')}"))
        if link.label == UNKNOWN_BASE and not verdict.sound:
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return verdict._replace(detail=base) if verdict.sound else verdict

    def _follow_markdown(self, page: str, path: str) -> LinkVerdict:
        if basename(path).lower() == "index.md":
            return self.follow(page, path[: -len("index.md")] or "./")
        if path.endswith(("/", ".html")):
            return self.follow(page, path)
        name = path.removesuffix(".md")
        as_written = self.follow(page, name)
        is_page = as_written.target is not None and is_markdown(as_written.target)
        if self.config.clean_urls or not is_page:
            return as_written
        return self.follow(page, f"{name}.html")

    def _follow_html(self, page: str, path: str) -> LinkVerdict:
        """Nothing is added to raw HTML, though the router finds a page without its ending."""
        if not path.startswith("/") or self.config.base == "/":
            return self.follow(page, path)
        if self.config.base is None:
            return LinkVerdict(unchecked=UncheckedReason.BEYOND, detail=how_to_state(self.config.file, "base"))
        return self._at_host_path(normal_route(path), page)

    def _locate_asset(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if not path.startswith("/"):
            verdict = LinkSite.locate(self, page, path, kind)
            if verdict.problem and kind == "src" and path.startswith(("@", "~")):  # an alias of Vite's
                return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
            return verdict
        route = normal_route(path)
        served = self.routes.find_served(route)
        bundled = child(self.config.source, route.lstrip("/"))
        if served or self.tree.is_file(bundled):
            return served or LinkVerdict(bundled, style=LinkStyle.ROOTED)
        if self.config.unknown == "srcDir":
            return self.locate(page, path, "link")
        return self.at_route(route, page)

    @cached_property
    def _routes_by_file(self) -> dict[str, str]:
        routes = {file: self.route_of(file) for file in self.tree.files_below(self.config.source)}
        return {file: route for file, route in routes.items() if route}

    @cached_property
    def _folders_by_route(self) -> dict[str, str]:
        """For each folder of the built site, one from which pages come into it."""
        return {parent(route): parent(file) for file, route in self._routes_by_file.items()}

    @cached_property
    def _dynamic_routes(self) -> list[re.Pattern[str]]:
        """For each page such as `[name].md`, the routes that its `.paths` file may give it."""
        patterns = []
        for route in self._routes_by_file.values():
            start, *rest = _PARAMETER.split(route.removesuffix(".html").removesuffix("/index"))
            if rest:
                patterns.append(re.compile(f"{re.escape(start)}.+{re.escape(rest[-1])}(?:\\.html|/|/index.html)?"))
        return patterns


def _spellings(route: str) -> tuple[str, ...]:
    return route, f"{route}.html", f"{route}index.html"


def _with_ending_of(like: str, path: str) -> str:
    """Return the path of a built page with the ending that `like` has."""
    name = path.removesuffix(".html")
    ending = posixpath.splitext(like)[1]
    if ending in (".md", ".html"):
        return name + ending
    if basename(name) == "index" and basename(like) != "index":
        return name.removesuffix("index") or "./"
    return name
