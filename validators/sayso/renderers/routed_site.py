"""A link site whose links a browser follows, from the URL of one built page to another."""

import posixpath
import re
from abc import ABC, abstractmethod
from functools import cached_property

from sayso.base.paths import child, is_markdown, is_within, parent, relative
from sayso.markdown.page import LinkKind
from sayso.renderers.includes import ComposingLinkSite
from sayso.renderers.routes import REDIRECTED, RouteTable, normal_route
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_ENDING_OF_ANOTHER_FILE = re.compile(r"\.(?!html?$)[A-Za-z]\w{0,7}$")


class RoutedLinkSite(ComposingLinkSite, ABC):
    """Follows links through a table of routes. A generator says how it fills that table, and what it rewrites."""

    # Where on its host the site is served, such as "/manual/". With None that is unknown,
    # and so a link that starts at the top of the host or climbs above the site is unchecked.
    base_path: str | None = "/"
    # Whether the generator puts the base path before a rooted link, so that an author leaves it out.
    adds_base_path = False

    @abstractmethod
    def route_of(self, file: str) -> str | None:
        """Return the route of a page, from its path and its front matter alone, or None if it is no page.

        The file need not exist. For a draft, this is the route that it would have.
        """

    @abstractmethod
    def list_routes(self) -> RouteTable:
        """Return the table of all that the built site serves."""

    @cached_property
    def routes(self) -> RouteTable:
        return self.list_routes()

    def own_pages(self) -> list[str]:
        """Return the Markdown files that this site's renderers show, those that `exclude` leaves out included."""
        renderers = self.project.renderers
        return [file for file in self.tree.files if is_markdown(file) and self.is_own(renderers.of(file))]

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind == "route":
            return self.at_route(normal_route(path), page)
        verdict = self.follow(page, path)
        if verdict.problem and is_markdown(path):
            return self._unrewritten(page, path) or verdict
        return verdict

    def follow(self, page: str, path: str) -> LinkVerdict:
        """Return what a browser gets when it follows a path from a page."""
        if path.startswith("/") and self.adds_base_path:
            return self.at_route(normal_route(path), page)
        if not path.startswith("/"):
            start = self.route_of(page)
            if start is None:  # a partial, whose links start wherever it is shown
                return LinkVerdict(unchecked=UncheckedReason.ROUTE)
            path = f"{parent(start)}/{path}"
            if self.base_path is None and not is_within(posixpath.normpath(path.lstrip("/")), ""):
                return LinkVerdict(unchecked=UncheckedReason.BEYOND)
            path = (self.base_path or "/") + path.lstrip("/")
        elif self.base_path is None:
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        return self._at_host_path(normal_route(path), page)

    def at_route(self, route: str, page: str) -> LinkVerdict:
        """Return the verdict on a route of this site, to which `page` links."""
        verdict = self.routes.find(route)
        if verdict:
            return verdict
        source = self.likely_source(route, page)
        if self.tree.is_file(source):
            return self._elsewhere(source)
        problem = self.at(source).problem or LinkProblem.MISSING
        return LinkVerdict(source, problem=problem, style=LinkStyle.ROUTE, detail=route)

    def likely_source(self, route: str, page: str) -> str:
        """Return the file that would most simply give the site this route. Hints and `generated` start from it."""
        path = route.strip("/")
        if _ENDING_OF_ANOTHER_FILE.search(path):
            beside_the_pages = child(self.renderer.folder, path)
            if is_markdown(path) or self.tree.is_folder(parent(beside_the_pages)):
                return beside_the_pages
            return next(self.routes.copied_to(route), beside_the_pages)
        name = child(self.renderer.folder, path.removesuffix(".html") or "index")
        sources = [f"{name}.mdx", f"{name}.md"] if page.endswith(".mdx") else [f"{name}.md", f"{name}.mdx"]
        return next(filter(self.tree.is_meant_to_be_absent, sources), sources[0])

    def served_at(self, file: str) -> str | None:
        """Return the route of a page or of a copied file, or None if the site would not serve it."""
        return self.route_of(file) or self.routes.route_of_copied(file)

    def other_names(self, file: str) -> dict[str, str]:
        route = self.served_at(file)
        return {"route": route} if route else {}

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        if address.anchor.lower() in ("", "top"):
            return verdict
        if verdict.target is None:
            return verdict._replace(unchecked=UncheckedReason.GENERATED_ANCHOR)
        followed = super().follow_fragment(verdict, address)
        if not followed.problem:
            return followed
        # A partial shares the anchors of whatever includes it, and a redirect may drop or replace an anchor.
        if verdict.detail == REDIRECTED or self.route_of(verdict.target) is None:
            return verdict._replace(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return followed

    def is_read_alone(self, file: str) -> bool:
        return self.route_of(file) is not None

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        return LinkStyle.ROUTE

    def can_name(self, target: str, *, like: str) -> bool:
        return self.served_at(target) is not None

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        route = self.served_at(target) if verdict.style is LinkStyle.ROUTE else None
        if route is None:
            return super().spell(page, target, like, verdict)
        return self.spell_route(page, route, like)

    def spell_route(self, page: str, route: str, like: str) -> str:
        """Return a path from a page to a route, with the start and the ending that `like` has."""
        start = self.route_of(page)
        if like.startswith("/") or start is None:
            has_base_path = self.base_path and f"{like}/".startswith(self.base_path) and not self.adds_base_path
            path = f"{self.base_path}{route[1:]}" if has_base_path else route
        else:
            path = relative(route.strip("/"), parent(start).lstrip("/"))
            if route.endswith("/"):
                path += "/"
            if like.startswith("./") and not path.startswith(("./", "../")):
                path = f"./{path}"
        return self._with_ending_of(like, path)

    def _with_ending_of(self, like: str, path: str) -> str:
        """Return the path as `like` ends, wherever the server takes both spellings for the same."""
        if is_markdown(like):
            return path
        if path.endswith("/index.html") and not like.endswith("index.html") and not like.endswith(".html"):
            path = path.removesuffix("index.html")
        if path.endswith("/") and like.endswith("index.html"):
            return f"{path}index.html"
        lacks_ending = not like.endswith(("/", ".html"))
        if lacks_ending and path.endswith("/") and path.strip("./"):
            return path.removesuffix("/")
        if lacks_ending and self.routes.adds_html:
            return path.removesuffix(".html")
        return path

    def _at_host_path(self, path: str, page: str) -> LinkVerdict:
        base_path = self.base_path or "/"
        if f"{path}/".startswith(base_path):
            return self.at_route(f"/{path[len(base_path) :]}", page)
        without_base = self.routes.find_served(path) if path != "/" else None
        if without_base and without_base.target:
            reason = f"is served below `{base_path}`, which the link leaves out"
            return without_base._replace(problem=LinkProblem.UNPUBLISHED, detail=reason)
        return LinkVerdict(unchecked=UncheckedReason.BEYOND)  # something else may serve the rest of the host

    def _unrewritten(self, page: str, path: str) -> LinkVerdict | None:
        """Return the verdict on a dead link that names a Markdown file, if that file exists."""
        start = self.renderer.folder if path.startswith("/") else parent(page)
        file = self.tree.join(start, path.lstrip("/"))
        if file is None or not self.tree.is_file(file):
            return None
        if self.route_of(file) is None:
            return self._elsewhere(file)
        reason = f"is at another URL there, since {self.renderer.title} does not rewrite links to Markdown files"
        return LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, style=LinkStyle.ROUTE, detail=reason)

    def _elsewhere(self, file: str) -> LinkVerdict:
        """Return the verdict on a link that seems to mean a file which exists, and which is not served there."""
        route = self.served_at(file)
        reason = f"is served at `{route}`" if route else "is not a part of the site"
        return LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, style=LinkStyle.ROUTE, detail=reason)
