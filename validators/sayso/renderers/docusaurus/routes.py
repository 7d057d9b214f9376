"""The routes of a Docusaurus site: which files are its pages, and at which URL each is served."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.globs import Globs
from sayso.base.paths import basename, child, is_markdown, is_within, relative
from sayso.renderers.contract import ProjectView
from sayso.renderers.docusaurus.config import DocusaurusConfig
from sayso.renderers.docusaurus.content import Content, ContentKind
from sayso.renderers.routes import RouteTable
from sayso.renderers.settings import how_to_state

_SCRIPT_ENDINGS = (".js", ".jsx", ".ts", ".tsx")
_SLUG_OPTION = re.compile(r"""slug['"]?\s*:\s*['"]?([\w/.-]+)""")
# Below these, each plugin makes lists of its pages.
_LISTS = {
    ContentKind.DOCS: ("category", "tags"),
    ContentKind.BLOG: ("tags", "page", "archive", "authors", "rss.xml", "atom.xml", "feed.json"),
    ContentKind.PAGES: (),
}


class Place(NamedTuple):
    """Where a file is among a site's content."""

    content: Content
    root: str  # the content's folder, or that of its translation

    def path_of(self, file: str) -> str:
        return relative(file, self.root)


class Pages:
    """Translates between the files of one site and its routes. A translation has the route of its original."""

    def __init__(self, project: ProjectView, config: DocusaurusConfig) -> None:
        self._project = project
        self._tree = project.tree
        self._config = config
        self._i18n = child(config.home, "i18n")
        self._innermost_first = sorted(config.contents, key=lambda content: -len(content.folder))
        self._globs = {content: (Globs(content.include), Globs(content.exclude)) for content in config.contents}

    def place_of(self, file: str) -> Place | None:
        """Return the content that a file is in, if it is in any."""
        locale_folder = self._locale_folder(file)
        for content in self._innermost_first:
            root = child(locale_folder, content.translations) if locale_folder else content.folder
            if is_within(file, root):
                return Place(content, root)
        return None

    def route_of(self, file: str) -> str | None:
        """Return the route of a page as the address bar shows it, or None for a partial or any other file."""
        place = self.place_of(file)
        if place is None or not self._is_page(file, place):
            return None
        meta = self._project.page(file).meta if is_markdown(file) and self._tree.is_file(file) else {}
        route = place.content.route_of(place.path_of(file), meta)
        if self._config.trailing_slash is None or route == "/":
            return route
        return route.rstrip("/") + ("/" if self._config.trailing_slash else "")

    def is_draft(self, file: str) -> bool:
        return is_markdown(file) and self._project.page(file).meta.get("draft") is True

    def in_language_of(self, page: str, file: str) -> str:
        """Return the translation of a file that the readers of a page get, or the file itself."""
        locale_folder = self._locale_folder(page)
        place = self.place_of(file) if locale_folder else None
        if place is None:
            return file
        translation = f"{locale_folder}/{place.content.translations}/{place.path_of(file)}"
        return translation if self._tree.is_file(translation) else file

    def of(self, content: Content) -> Iterator[tuple[str, str]]:
        """Yield each page of one content in the default language, with its route."""
        for file in self._tree.files_below(content.folder):
            route = self.route_of(file)
            if route and self.place_of(file) == Place(content, content.folder):
                yield file, route

    def table(self) -> RouteTable:
        """Return all that the site serves."""
        config = self._config
        table = RouteTable(self._tree)
        for folder in config.static:
            table.add_folder("/", folder)
        for content in config.contents:
            self._add_content(table, content)
        for old_route, destination in config.redirects:
            table.add_redirect(old_route, destination.target.partition("#")[0])
        for route in ("/search", "/sitemap.xml", "/404.html"):
            table.add_generated(route)
        for locale in self._tree.names_in(self._i18n):
            table.add_unknown(f"/{locale}", "")
        if config.routes_are_code:
            table.add_unknown("/", how_to_state(config.file, config.routes_are_code) if config.file else "")
        return table

    def _add_content(self, table: RouteTable, content: Content) -> None:
        has_pages = False
        for file, route in self.of(content):
            has_pages = True
            if self.is_draft(file):
                table.add_withheld(route, file, "is a draft")
            else:
                table.add_page(route, file)
        if not has_pages:
            return
        if content.kind is ContentKind.BLOG:
            table.add_generated(f"{content.route}/")
        for name in _LISTS[content.kind]:
            table.add_unknown(f"{content.route}/{name}", "")
        for slug in self._category_slugs(content):
            table.add_generated(f"{content.route}/{slug.strip('/')}")
        if content.unknown_option:
            table.add_unknown("/", how_to_state(self._config.file, content.unknown_option))

    def _category_slugs(self, content: Content) -> list[str]:
        """A sidebar's category may have a page of its own, at a slug that its definition names."""
        files = [file for file in self._tree.files_below(content.folder) if basename(file).startswith("_category_")]
        source = " ".join(self._project.text_or_nothing(file) for file in (*files, content.sidebars))
        return _SLUG_OPTION.findall(source)

    def _is_page(self, file: str, place: Place) -> bool:
        is_script_page = place.content.kind is ContentKind.PAGES and file.endswith(_SCRIPT_ENDINGS)
        if not is_script_page and not file.endswith((".md", ".mdx")):
            return False
        included, excluded = self._globs[place.content]
        path = place.path_of(file)
        return (not included or included.match(path)) and not excluded.match(path)

    def _locale_folder(self, file: str) -> str:
        """Return the folder `i18n/LOCALE` that a file is in, or ""."""
        if not file.startswith(f"{self._i18n}/"):
            return ""
        locale, _, _ = file.removeprefix(f"{self._i18n}/").partition("/")
        return f"{self._i18n}/{locale}"
