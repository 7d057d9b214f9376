"""The routes of a Docusaurus site: which files are its pages, and at which URL each is served."""

import posixpath
import re
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.renderers.contract import ProjectView
from sayso.renderers.docusaurus.config import DocusaurusConfig
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

# `01-intro` loses its number; a date or a version, `2024-01-05-x` or `1.2-x`, keeps it.
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_BUILT_IN_ROUTE = re.compile(r"/(?:blog|search|sitemap\.xml)(?:/|$)|.*/(?:category|tags)(?:/|$)")
_VERSION_PREFIX = re.compile(r"/(?:next|v?\d[\w.]*)(?:/|$)")
_SLUG_OPTION = re.compile(r"""slug['"]?\s*:\s*['"]?([\w/.-]+)""")
# How many folders below the site's home a tree of content starts.
_CONTENT_ROOT_DEPTHS = {
    "blog": 1,
    "src": 2,  # src/pages
    "versioned_docs": 2,  # versioned_docs/VERSION
    "i18n": 4,  # i18n/LOCALE/PLUGIN/VERSION
}


class Routes:
    """Translates between the files of one site and its routes."""

    def __init__(self, project: ProjectView, config: DocusaurusConfig) -> None:
        self._project = project
        self._tree = project.tree
        self._config = config
        self.static_folders = [child(config.home, posixpath.normpath(folder)) for folder in config.static]

    def follow(self, page: str, path: str) -> LinkVerdict:
        """Return what a browser gets when it follows `path` from a page."""
        if not path.startswith("/"):
            if not (is_within(page, self._config.docs) and self.is_page(page)):
                return LinkVerdict(unchecked=UncheckedReason.ROUTE)
            path = f"{parent(self.served_route(page))}/{path}"
        route = posixpath.normpath(f"/{path.lstrip('/')}")
        without_base_url = f"/{route.removeprefix(self._config.base_url).lstrip('/')}"
        file = self._file_at(route) or self._file_at(without_base_url)
        if file:
            return LinkVerdict(file, style=LinkStyle.ROUTE)
        if self._may_be_generated(route):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return LinkVerdict(problem=LinkProblem.MISSING, style=LinkStyle.ROUTE, detail=route)

    def content_root(self, file: str) -> str:
        """Return the top of the tree of content that a file is in: the docs, the blog, a version or a translation."""
        parts = relative(file, self._config.home).split("/")
        depth = _CONTENT_ROOT_DEPTHS.get(parts[0])
        if depth is None:
            return self._config.docs
        return child(self._config.home, "/".join(parts[:depth]))

    def is_page(self, file: str) -> bool:
        """Return whether a file is on this site and is no partial, whose name or folder starts with `_`."""
        if self._project.renderers.of(file).config != self._config:
            return False
        return "/_" not in f"/{relative(file, self.content_root(file))}"

    def served_route(self, page: str) -> str:
        """Return the route of a doc as the browser's address bar shows it."""
        route = self.doc_route(page, now_at=page)
        if self._config.trailing_slash:
            return f"{route.rstrip('/')}/"
        return route

    def doc_route(self, path: str, *, now_at: str) -> str:
        """Return the route that the document which is `now_at` one path would have at `path`."""
        meta = self._project.page(now_at).meta if self._tree.is_file(now_at) else {}
        stem, _ = posixpath.splitext(relative(path, self._config.docs))
        *folders, name = stem.split("/")
        is_named_after_folder = bool(folders) and name.lower() == folders[-1].lower()
        is_index = is_named_after_folder or name.lower() in ("index", "readme")
        if meta.get("parse_number_prefixes") is not False:
            folders = [_NUMBER_PREFIX.sub("", folder) for folder in folders]
            name = _NUMBER_PREFIX.sub("", name)

        if meta.get("slug"):
            slug = str(meta["slug"])
        elif is_index:
            slug = ""
        else:
            slug = str(meta.get("id") or name)
        route = posixpath.normpath(posixpath.join("/", *folders, slug)).rstrip("/")
        if not slug or slug.endswith("/"):
            route += "/"
        return self._config.docs_route + route

    def _file_at(self, route: str) -> str | None:
        page = self._pages_by_route.get(route.removesuffix(".html").rstrip("/"))
        if page:
            return page
        for folder in self.static_folders:
            for file in (f"{folder}{route}", f"{folder}{route}/index.html"):
                if self._tree.is_file(file):
                    return file
        return None

    def _may_be_generated(self, route: str) -> bool:
        """Return whether the built site might have this route, though no file is served there."""
        config = self._config
        if route == "/" or _BUILT_IN_ROUTE.match(route):
            return True
        is_among_docs = bool(config.docs_route) and is_within(route, config.docs_route)
        plugin_may_add_it = config.generates_docs if is_among_docs else config.has_plugins
        if plugin_may_add_it:
            return True
        has_versions = self._tree.is_file(child(config.home, "versions.json"))
        if has_versions and (is_among_docs or _VERSION_PREFIX.match(route.removeprefix(config.docs_route))):
            return True
        locale, _, _ = route.removeprefix("/").partition("/")
        return self._tree.is_folder(child(config.home, f"i18n/{locale}")) or route in self._category_routes

    @cached_property
    def _pages_by_route(self) -> dict[str, str]:
        pages = {}
        for path in self._tree.files_below(self._config.docs):
            if is_markdown(path) and self.is_page(path):
                pages[self.doc_route(path, now_at=path).rstrip("/")] = path
        standalone_pages = child(self._config.home, "src/pages")
        for path in self._tree.files_below(standalone_pages):
            stem, _ = posixpath.splitext(path.removeprefix(standalone_pages))
            pages[stem.removesuffix("/index")] = path
        return pages

    @cached_property
    def _category_routes(self) -> set[str]:
        """A sidebar category may have a page of its own, at a slug that its definition names."""
        files = self._tree.files_below(self._config.home)
        definitions = [path for path in files if basename(path).startswith(("sidebars", "_category_"))]
        source = " ".join(self._project.text_or_nothing(path) for path in definitions)
        return {f"{self._config.docs_route}/{slug.strip('/')}" for slug in _SLUG_OPTION.findall(source)}
