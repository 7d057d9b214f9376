"""The URLs of a built MkDocs site: which file is served where, and what plugins may add."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, parent, relative
from sayso.filetree import FileTree
from sayso.renderers.mkdocs import monorepo
from sayso.renderers.mkdocs.blog import Blog, blogs_of
from sayso.renderers.mkdocs.config import PAGE_ENDINGS, MkDocsConfig, url_of
from sayso.renderers.mkdocs.settings import table
from sayso.renderers.mkdocs.theme import CustomTheme
from sayso.renderers.verdicts import UncheckedReason

_PLUGINS_THAT_ADD_PAGES = ("gen-files", "api-autonav", "autoapi", "multirepo", "mkdoxy", "gallery", "coverage")
_PLUGINS_THAT_FIND_BY_NAME = ("autolinks", "ezlinks", "roamlinks", "obsidian", "i18n")
# What MkDocs, its themes and the usual plugins add to a site.
_BUILT_IN_FILE = re.compile(
    r"(?:search/|sitemap\.xml|404\.html|llms).*|(?:.*/)?feed_\w+\.(?:xml|json)"
    r"|img/favicon\.ico|(?:css|js)/(?:base|theme|theme_extra)\.(?:css|js)"
    r"|assets/(?:images/(?:favicon\.png|social/.*)|(?:javascripts|stylesheets|external)/.*)"
)


class Urls:
    """Translates between the files of one site, their places in its `docs_dir`, and their URLs.

    Places and URLs start at the top of the site, without a leading slash.
    """

    def __init__(self, tree: FileTree, config: MkDocsConfig) -> None:
        self._tree = tree
        self._config = config
        self._theme = CustomTheme(tree, config)
        self.blogs = blogs_of(tree, config)

    @cached_property
    def adds_pages(self) -> bool:
        """Whether the build may add pages that Sayso does not see."""
        return self._config.uses(*_PLUGINS_THAT_ADD_PAGES) or self._config.has_hooks or self._lacks_a_sub_site

    def place_of(self, file: str) -> str | None:
        """Return the path by which pages link to a file, if it is in one of the site's folders."""
        place = self._config.place_of(file)
        return self._theme.place_of(file) if place is None else place

    def joined(self, page: str, path: str) -> str | None:
        """Return the place to which a path leads from a page, or None if it climbs out of `docs_dir`."""
        start = self._config.place_of(page)
        if start is None:
            return None
        place = posixpath.normpath(posixpath.join(parent(start), path).lstrip("/"))
        if place == ".." or place.startswith("../"):
            return None
        return "" if place == "." else place

    def source_at(self, place: str) -> str | None:
        """Return the published file that is at a place."""
        for file in self._config.paths_at(place):
            if self.is_published(file):
                return file
        return self._theme.file_at(place)

    def of(self, file: str) -> str:
        """Return the URL at which a file is served."""
        place = self.place_of(file) or relative(file, self._config.docs)
        blog = self._blog_of(file)
        if blog:
            place = blog.served_at(file, place) or place
        return self._url_of(place)

    def is_known(self, file: str) -> bool:
        """Return whether Sayso can work out the URL of a file."""
        blog = self._blog_of(file)
        return not blog or blog.served_at(file, self._config.place_of(file) or "") is not None

    def is_draft(self, file: str) -> bool:
        """Return whether a file is a post that the blog leaves out."""
        blog = self._blog_of(file)
        return blog is not None and blog.is_draft(file)

    def is_scheduled(self, file: str) -> bool:
        """Return whether a file is a post that the blog leaves out until its date."""
        blog = self._blog_of(file)
        return blog is not None and blog.is_scheduled(file)

    def is_redirected(self, url: str | None) -> bool:
        return url in self._redirects

    def is_published(self, file: str) -> bool:
        """Return whether a file of `docs_dir` exists and is on the site."""
        if not self._tree.is_file(file) or not self._config.publishes(file):
            return False
        gives_way = basename(file) == "README.md" and self._tree.is_file(child(parent(file), "index.md"))
        return not gives_way and not self.is_draft(file)

    def reached_from(self, page: str, path: str) -> str | None:
        """Return the URL that a browser asks for when it follows `path` from a page, or None if it is off the site."""
        base = self._config.base_path or "/"
        if not path.startswith("/"):
            path = f"{base}{parent(self.of(page))}/{path}"
        from_host = "/" + posixpath.normpath(path).lstrip("/")
        if not f"{from_host}/".startswith(base):
            return None
        return from_host[len(base) :]

    def file_at(self, url: str) -> str | None:
        """Return the file that is served at a URL, or to which a redirect leads from there."""
        for place in _places_for(url):
            file = self.source_at(place)
            if file and not self._blog_of(file) and url in _spellings(self._url_of(place)):
                return file
        if any(blog.covers(url) for blog in self.blogs) and url in self._files_of_blogs:
            return self._files_of_blogs[url]
        if url in self._redirects:
            place, _, _ = self._redirects[url].partition("#")
            return self.source_at(place)
        return None

    def why_unchecked(self, path: str, url: str | None, source: str | None) -> UncheckedReason | None:
        """Return the reason, if there is one, why a link that reaches no file may still work on the built site.

        The link's `path` leads to `url` in a browser, and to `source` among the files.
        """
        config = self._config
        if source and self._tree.is_file(source):
            return None
        is_written_as_url = not is_markdown(path)
        if url is None:
            return UncheckedReason.FOREIGN if is_written_as_url else None
        if path.startswith("/") and config.base_path is None:
            # The first part may be where the site is served.
            _, slash, rest = url.partition("/")
            if slash and self.file_at(rest):
                return UncheckedReason.FOREIGN
        if "://" in self._redirects.get(url, ""):
            return UncheckedReason.EXTERNAL
        if (is_written_as_url and _BUILT_IN_FILE.fullmatch(url)) or self._theme.renders(url):
            return UncheckedReason.GENERATED_PAGE
        if is_written_as_url and any(blog.may_generate(url) for blog in self.blogs):
            return UncheckedReason.GENERATED_PAGE
        if config.uses(*_PLUGINS_THAT_FIND_BY_NAME) and _bare_name(path) in self._bare_names:
            return UncheckedReason.ROUTE
        if url in self._redirects:
            source = config.paths_at(self._redirects[url].partition("#")[0])[0]
        if source and self._may_be_generated(source):
            return UncheckedReason.GENERATED_PAGE
        return None

    def _may_be_generated(self, source: str) -> bool:
        config = self._config
        place = config.place_of(source)
        if place is None:
            return False
        if not is_markdown(place) and _BUILT_IN_FILE.fullmatch(place):
            return True
        if is_markdown(place) and any(blog.may_generate(place) for blog in self.blogs):
            return True
        if config.has_hooks and any(self._tree.is_file(child(docs, place)) for docs in self._inherited_docs):
            return True  # a translation's hook takes what is not translated from the site that it inherits from
        if not self.adds_pages:
            return False
        folder = parent(source) if "." in basename(source) else source
        return not self._tree.is_folder(folder)

    def _url_of(self, place: str) -> str:
        return url_of(place, directory_urls=self._config.directory_urls)

    def _blog_of(self, file: str) -> Blog | None:
        for blog in self.blogs:
            place = self._config.place_of(file)
            if place is not None and blog.holds(place):
                return blog
        return None

    @cached_property
    def _files_of_blogs(self) -> dict[str, str]:
        """The posts and their media, by URL."""
        files = [file for blog in self.blogs for file in blog.files if self.is_published(file) and self.is_known(file)]
        return {url: file for file in files for url in _spellings(self.of(file))}

    @cached_property
    def _redirects(self) -> dict[str, str]:
        """The target of each redirect, by the URL that it leads away from."""
        maps = table(self._config.plugins.get("redirects", {}).get("redirect_maps"))
        return {url: str(target) for old, target in maps.items() for url in _spellings(self._url_of(old))}

    @cached_property
    def _inherited_docs(self) -> list[str]:
        folders = [self._tree.join(parent(base.file), f"{base.text}/../docs") for base in self._config.bases]
        return [folder for folder in folders if folder]

    @cached_property
    def _lacks_a_sub_site(self) -> bool:
        """Whether `nav` includes a site that could not be read, such as one in a submodule."""
        files = {site.file for site in self._config.sub_sites}
        entries = [entry.text for entry in self._config.nav if entry.text.startswith(monorepo.INCLUDE)]
        return any(files.isdisjoint(monorepo.included_files(self._tree, self._config.home, text)) for text in entries)

    @cached_property
    def _bare_names(self) -> set[str]:
        return {_bare_name(path) for path in self._tree.files if self._config.place_of(path) is not None}


def _places_for(url: str) -> Iterator[str]:
    """Yield the places whose file may be served at a URL."""
    yield url
    stem = url.removesuffix("index.html").rstrip("/").removesuffix(".html")
    for ending in PAGE_ENDINGS:
        yield stem + ending
        yield child(stem, f"index{ending}")
        yield child(stem, f"README{ending}")
    yield child(stem, "index.html")


def _spellings(url: str) -> set[str]:
    """Return the normalised URLs at which a web server gives the same page."""
    return {url.rstrip("/"), f"{url}index.html", url.removesuffix("index.html").rstrip("/")}


def _bare_name(path: str) -> str:
    """Return a file's name up to its first dot, so that `a.de.md` gives `a`."""
    name, _, _ = basename(path).partition(".")
    return name
