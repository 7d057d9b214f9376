"""The URLs of a built MkDocs site: which file is served where, and what plugins may add."""

import posixpath
import re
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.filetree import FileTree
from sayso.renderers.mkdocs.config import MkDocsConfig, url_of
from sayso.renderers.verdicts import UncheckedReason

_PLUGINS_THAT_ADD_PAGES = (
    "gen-files",
    "api-autonav",
    "autoapi",
    "monorepo",
    "multirepo",
    "mkdoxy",
    "gallery",
    "coverage",
)
_PLUGINS_THAT_FIND_BY_NAME = ("autolinks", "ezlinks", "roamlinks", "obsidian", "i18n")
_BUILT_IN_URL = re.compile(
    r"(?:assets/(?:images|javascripts|stylesheets)/|search/|sitemap\.xml|404\.html|feed_|llms).*"
)


class Urls:
    """Translates between the files of one site and its URLs. These start at its top, without a leading slash."""

    def __init__(self, tree: FileTree, config: MkDocsConfig) -> None:
        self._tree = tree
        self._config = config

    def of(self, file: str) -> str:
        """Return the URL at which a file is served."""
        return url_of(relative(file, self._config.docs), directory_urls=self._config.directory_urls)

    def is_published(self, file: str) -> bool:
        """Return whether a file exists and is on the site."""
        gives_way = basename(file) == "README.md" and self._tree.is_file(child(parent(file), "index.md"))
        return self._tree.is_file(file) and self._config.publishes(file) and not gives_way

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
        """Return the file that is served at a URL."""
        stem = url.removesuffix("index.html").rstrip("/").removesuffix(".html")
        indexes = [child(stem, name) for name in ("index.md", "README.md", "index.html")]
        for name in (url, f"{stem}.md", *indexes):
            file = child(self._config.docs, name)
            if self.is_published(file) and url in _spellings(self.of(file)):
                return file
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
        if _BUILT_IN_URL.fullmatch(url) or self._is_redirected(url) or (is_written_as_url and self._is_in_blog(url)):
            return UncheckedReason.GENERATED_PAGE
        if config.uses(*_PLUGINS_THAT_FIND_BY_NAME) and _bare_name(path) in self._bare_names:
            return UncheckedReason.ROUTE
        adds_pages = config.uses(*_PLUGINS_THAT_ADD_PAGES) or config.has_hooks
        if adds_pages and source and is_within(source, config.docs):
            folder = parent(source) if "." in basename(source) else source
            if not self._tree.is_folder(folder):
                return UncheckedReason.GENERATED_PAGE
        return None

    def _is_redirected(self, url: str) -> bool:
        redirects = self._config.plugins.get("redirects", {}).get("redirect_maps")
        if not isinstance(redirects, dict):
            return False
        return f"{url}.md" in redirects or f"{url}/index.md" in redirects

    def _is_in_blog(self, url: str) -> bool:
        blog = self._config.plugins.get("blog")
        if blog is None:
            return False
        return is_within(url, str(blog.get("blog_dir", "blog")).strip("./"))

    @cached_property
    def _bare_names(self) -> set[str]:
        return {_bare_name(path) for path in self._tree.files_below(self._config.docs)}


def _spellings(url: str) -> set[str]:
    """Return the normalised URLs at which a web server gives the same page."""
    return {url.rstrip("/"), f"{url}index.html", url.removesuffix("index.html").rstrip("/")}


def _bare_name(path: str) -> str:
    """Return a file's name up to its first dot, so that `a.de.md` gives `a`."""
    name, _, _ = basename(path).partition(".")
    return name
