"""All that a built site serves: pages, resources, static files, aliases, taxonomies and the host's redirects."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from sayso.base.paths import basename, child, is_within, parent
from sayso.filetree import FileTree
from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.content import ADAPTER, Content, Node
from sayso.renderers.hugo.names import RESOURCE_ENDING
from sayso.renderers.hugo.redirects import COMPUTED, Redirect, netlify_files, read_redirects
from sayso.renderers.hugo.urls import Urls
from sayso.renderers.routes import REDIRECTED, RouteTable, normal_route
from sayso.renderers.verdicts import LinkAddress, LinkStyle, LinkVerdict, UncheckedReason

_LIST_IT = "If it is there, list its source under `generated` in sayso.toml, or its route under `foreign`."
_MAY_BE_BUILT = LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=f"A template may make this route. {_LIST_IT}")
_MAY_BE_MOUNTED = f"A content adapter, a script or a module that the repository lacks may make this route. {_LIST_IT}"
_THEME_FOLDERS = ("css", "js", "scss", "fonts", "webfonts", "favicons")
_PAGER = re.compile(r"/page/\d+/?$")
_MAX_REDIRECTS = 5


class HugoRoutes(RouteTable):
    """The routes of one site."""

    def __init__(self, tree: FileTree, config: HugoConfig, content: Content, urls: Urls) -> None:
        super().__init__(tree)
        self._config = config
        self._content = content
        self._urls = urls
        self._page_routes: set[str] = set()
        self._route_globs: list[str] = []  # of the pages whose permalink is not fully known
        self._has_unlisted_sections = False
        self._adapters: dict[str, str] = {}  # the text of each content adapter, by the route of its folder
        self._add_static_files()
        for node in content.pages.values():
            self._add_page(node)
        for resource in content.resources:
            self._add_resource(resource)
        for folder in content.unlisted:
            self._add_unlisted(folder)
        self._add_fixed_routes()

    @cached_property
    def host_redirects(self) -> list[Redirect]:
        return list(read_redirects(self._tree, self._config))

    def find(self, route: str) -> LinkVerdict | None:
        return self.find_served(route) or self._find_redirected(route) or super().find(route) or self._guess(route)

    def _add_static_files(self) -> None:
        tops = list(self._config.languages) if self._config.is_multihost else [""]
        for mount in self._config.mounts("static"):
            for route in [child(top, mount.target) for top in tops]:
                if mount.source is not None and self._tree.is_file(mount.source):
                    self.add_page(route, mount.source)
                elif mount.source is not None and (self._tree.names_in(mount.source) or not mount.target):
                    self.add_folder(route, mount.source)
                elif mount.target:
                    self.add_unknown(route, _MAY_BE_MOUNTED)
                else:
                    self._has_unlisted_sections = True

    def _add_page(self, node: Node) -> None:
        route = self._urls.of(node)
        if route is None:
            self._route_globs.append(self._urls.glob_of(node))
            return
        reason = self._content.why_withheld(node)
        if not reason and not self._content.is_rendered(node):
            reason = "is not rendered as a page"
        if reason:
            if node.file:
                self.add_withheld(route, node.file, reason)
            return
        self._page_routes.add(route)
        if node.file:
            self.add_page(route, node.file)
        else:
            self.add_generated(route)
        if node.name.endswith(".html") and not self._content.options(node).values:
            self.add_unknown(node.name, _MAY_BE_BUILT.detail)  # older releases copy HTML that has no front matter
        if node.kind != "page" and self._config.builds("rss"):
            self.add_generated(f"{route}index.xml")
        for alias in self._aliases(node, route):
            self.add_redirect(alias, route)

    def _aliases(self, node: Node, route: str) -> Iterator[str]:
        prefix = self._config.prefix(node.language)
        for alias in self._content.options(node).texts("aliases"):
            if not alias.endswith(".html"):
                alias += "/"
            if not alias.startswith("/"):
                yield f"{parent(route.rstrip('/'))}/{alias}"
                continue
            # Whether the language comes before an alias depends on Hugo's version.
            yield alias
            yield f"/{prefix}{alias}"

    def _add_resource(self, resource: Node) -> None:
        owner = self._content.owner_of(resource)
        owners = [owner]
        reason = self._content.why_withheld(resource)
        if self._config.duplicates_resources:
            owners += [self._content.pages.get((language, owner.key), owner) for language in self._config.languages]
        for page in owners:
            route = self._urls.of_resource(resource, page)
            if resource.file and reason:
                self.add_withheld(route, resource.file, reason)
            elif resource.file:
                self.add_page(route, resource.file)

    def _add_unlisted(self, folder: Node) -> None:
        route = child(self._config.prefix(folder.language), folder.key)
        if folder.path and folder.file and basename(folder.file) == ADAPTER:
            self._adapters[route] = self._tree.text_or_nothing(folder.file)
        elif folder.path:
            self.add_unknown(route, _MAY_BE_MOUNTED)
        else:
            self._has_unlisted_sections = True

    def _add_fixed_routes(self) -> None:
        config = self._config
        self.add_generated("/")
        if len(config.languages) > 1:
            self.add_generated(f"/{config.default_language}/")
        if config.options.flag("enableRobotsTXT"):
            self.add_generated("/robots.txt")
        for top in ("", *config.languages):
            self.add_unknown(f"/{top}/404.html".replace("//", "/"), _MAY_BE_BUILT.detail)
            if config.builds("sitemap"):
                self.add_generated(f"/{top}/sitemap.xml")
        if config.modules.absent:
            for folder in _THEME_FOLDERS:
                self.add_unknown(folder, _MAY_BE_MOUNTED)

    def _find_redirected(self, route: str) -> LinkVerdict | None:
        """Return the verdict on where the host's rules send a route, or None if nothing is there."""
        # That a rule for pages also catches a missing static file is no reason to doubt that it is missing.
        is_static = RESOURCE_ENDING.search(route) and any(map(self._tree.is_folder, self.copied_to(parent(route))))
        for _ in range(_MAX_REDIRECTS):
            rule = next((rule for rule in self.host_redirects if rule.apply(route)), None)
            if rule is None:
                return None
            destination = rule.apply(route) or ""
            if COMPUTED in destination:
                return self._find_computed(destination)
            if not destination.startswith("/") or destination.startswith(("//", "/.netlify/")):
                return LinkVerdict(style=LinkStyle.ROUTE)
            route = normal_route(LinkAddress.of(destination).path)
            verdict = super().find(route) or self._guess(route)
            if verdict and verdict.sound and "#" in destination:  # it brings an anchor of its own
                return LinkVerdict(style=LinkStyle.ROUTE)
            if verdict and verdict.sound:
                return verdict._replace(detail=REDIRECTED)
            if is_static and rule.source.startswith(("/:", "/*")):
                return None
            if verdict and verdict.unchecked:
                return verdict
        return None

    def _find_computed(self, destination: str) -> LinkVerdict | None:
        """A destination that a template completes is dead all the same if no page has its start and its end."""
        start = destination.partition(COMPUTED)[0]
        end = destination.rpartition(COMPUTED)[2].rstrip("/")
        may_be_a_page = any(route.startswith(start) and route.rstrip("/").endswith(end) for route in self._page_routes)
        is_unlisted = any(start.startswith(f"/{folder.key}/") for folder in self._content.unlisted)
        if may_be_a_page or is_unlisted or not start.startswith("/") or "." in basename(end):
            return _MAY_BE_BUILT
        return None

    def _guess(self, route: str) -> LinkVerdict | None:
        """Return an unchecked verdict if the templates or the host may serve a route that no source has."""
        if self._is_other_output(route) or self.asset_at(route):
            return _MAY_BE_BUILT
        if any(fnmatchcase(f"{route}/", f"{start}*") for start in self._route_globs):
            return _MAY_BE_BUILT
        if f"{_PAGER.sub('', route)}/" in self._page_routes:
            return _MAY_BE_BUILT
        if netlify_files(self._tree, self._config) and self.find_served(route.lower()):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail="Only a host that ignores case finds this page.")
        section = route.strip("/").partition("/")[0]
        has_sources = self.find_served(f"/{section}/") or any(map(self._tree.is_folder, self.copied_to(section)))
        may_be_mounted = self._has_unlisted_sections and not has_sources
        if may_be_mounted or self._content.may_be_downloaded(route) or self._an_adapter_may_add(route):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=_MAY_BE_MOUNTED)
        return None

    def _an_adapter_may_add(self, route: str) -> bool:
        """An adapter is taken to leave alone each folder below its own that has sources, unless it names that one."""
        path = route.strip("/")
        folder = parent(path)
        for top, text in self._adapters.items():
            is_written = folder != top and folder in self._folders_with_sources and basename(folder) not in text
            if is_within(path, top) and not is_written:
                return True
        return False

    @cached_property
    def _folders_with_sources(self) -> set[str]:
        return {parent(name.removesuffix("/index.html")) for name in self._served}

    def asset_at(self, path: str) -> str | None:
        """Return the file at a path among the assets, which are published only where a template uses them."""
        for mount in self._config.mounts("assets"):
            inner = posixpath.relpath(normal_route(path), f"/{mount.target}")
            if mount.source is not None and not inner.startswith(".."):
                file = self._tree.join(mount.source, inner)
                if self._tree.is_file(file):
                    return file
        return None

    def _is_other_output(self, route: str) -> bool:
        """Return whether a route may be a page in another format, such as `index.json`."""
        options = self._config.options
        name, ending = posixpath.splitext(basename(route))
        if ending in ("", ".html") or not options.get("outputs") or f"{parent(route)}/" not in self._page_routes:
            return False
        formats = options.table("outputFormats").named_tables().values()
        return name in ("index", "llms", *(output.text("baseName") for output in formats))
