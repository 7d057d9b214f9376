"""The routes of a Starlight site: its docs in each locale, Astro's own pages, and what else may be there."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.filetree import FileTree
from sayso.markdown.dialect import Dialect
from sayso.renderers.routes import RouteTable, normal_route
from sayso.renderers.starlight.additions import as_glob
from sayso.renderers.starlight.config import StarlightConfig

_IN_EVERY_SITE = ("/404.html", "/404/", "/sitemap-index.xml", "/sitemap-0.xml")
_PAGE_ENDINGS = (".astro", ".md", ".mdx", ".html")
_ENDPOINT_ENDINGS = (".js", ".ts")
_FILE_ENDING = re.compile(r"\.[a-z]\w{1,4}$")


def is_doc(config: StarlightConfig, file: str) -> bool:
    is_text = is_markdown(file) or file.endswith(".mdoc")
    return is_text and is_within(file, config.docs) and not basename(file).startswith("_")


def doc_id(config: StarlightConfig, file: str, meta: Mapping[str, object]) -> str:
    """Return a page's route without its outer slashes."""
    slug = meta.get("slug")
    if not isinstance(slug, str) or not slug:
        path, _, _ = relative(file, config.docs).rpartition(".")
        slug = "/".join(map(Dialect().slug, path.split("/")))
    return f"/{slug.strip('/')}".removesuffix("/index").lstrip("/")


def route_of_id(config: StarlightConfig, name: str) -> str:
    return f"/{name}{config.page_ending}" if name else "/"


def split_locale(config: StarlightConfig, name: str) -> tuple[str, str]:
    """Return the locale of a route that has no leading slash, and the rest of it."""
    first, _, rest = name.partition("/")
    if first and first in config.locales:
        return first, rest
    return "", name


def list_routes(config: StarlightConfig, tree: FileTree, docs: Mapping[str, Mapping[str, object]]) -> RouteTable:
    """Return the routes that are certain. `docs` has the front matter of each page."""
    table = RouteTable(tree, adds_html=config.page_ending == ".html")
    table.add_folder("/", config.public)
    for file, route in _astro_routes(config, tree).items():
        if "[" not in route:
            table.add_page(route_of_id(config, route) if file.endswith(_PAGE_ENDINGS) else route, file)

    published = {}
    for file, meta in docs.items():
        name = doc_id(config, file, meta)
        if meta.get("draft") is True:
            table.add_withheld(route_of_id(config, name), file, "is a draft")
        else:
            table.add_page(route_of_id(config, name), file)
            published[name] = file
    for name, file in published.items():
        locale, rest = split_locale(config, name)
        if locale == config.default_locale:
            for other in config.locales:  # a page that is not translated is served in the default language
                table.add_page(route_of_id(config, child(other, rest).rstrip("/")), file)

    for route in _IN_EVERY_SITE:
        table.add_generated(route)
    for route, to in config.redirects:
        is_within_site = to.startswith(config.base_path or "/") and not to.startswith("//")
        path, _, _ = to.removeprefix(config.base_path or "/").partition("#")
        table.add_redirect(route.rstrip("/") or "/", normal_route(path) if is_within_site else "")
    return table


class PossibleRoutes:
    """The routes that code may add: pages with parameters, plugins, and the host's redirects."""

    def __init__(self, config: StarlightConfig, tree: FileTree, doc_routes: list[str]) -> None:
        self._config = config
        self._patterns = [route for route in _astro_routes(config, tree).values() if "[" in route]
        self._folders_with_docs = {parent(route.strip("/")) for route in doc_routes}

    def __contains__(self, route: str) -> bool:
        path = route.strip("/")
        _, without_locale = split_locale(self._config, path)
        for glob in self._config.possible_routes:
            if _matches(path, glob) or _matches(without_locale, glob):
                return True
        return any(self._may_make(pattern, path) for pattern in self._patterns)

    def may_replace(self, route: str) -> bool:
        """Return whether a page with parameters is narrow enough to come before the doc at this route."""
        narrow = [pattern for pattern in self._patterns if not pattern.startswith("[")]
        return any(_matches(route.strip("/"), as_glob(pattern)) for pattern in narrow)

    def _may_make(self, pattern: str, path: str) -> bool:
        """Return whether one of Astro's pages with parameters, such as `blog/[slug]`, may be built at a path."""
        if not _matches(path, as_glob(pattern)):
            return False
        if pattern.endswith("]") and _FILE_ENDING.search(path) and pattern.startswith("["):
            return False
        if "[..." not in pattern:
            return path.count("/") == pattern.count("/")
        # A page for all the rest is meant for the folders that have no docs, and for its own.
        is_below_docs = parent(path) in self._folders_with_docs and path.count("/") > pattern.count("/")
        return not (pattern.endswith("]") and is_below_docs)


def _matches(path: str, glob: str) -> bool:
    return fnmatchcase(path, glob) or fnmatchcase(f"{path}/", glob)


def _astro_routes(config: StarlightConfig, tree: FileTree) -> dict[str, str]:
    """Return the route of each page and endpoint in `src/pages`, without outer slashes."""
    routes = {}
    for file in tree.files_below(config.pages):
        path = "/" + relative(file, config.pages)
        if file.endswith(_PAGE_ENDINGS + _ENDPOINT_ENDINGS) and "/_" not in path:
            name, _, _ = path.rpartition(".")
            routes[file] = name.removesuffix("/index").lstrip("/")
    return routes
