"""What Jekyll takes a file for, as far as its path tells: a page, a post, part of a collection, or nothing."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative, stem
from sayso.filetree import FileTree
from sayso.renderers.jekyll.config import JekyllConfig, has_front_matter, table_in

NO_COLLECTION = ""
POSTS = "posts"
DATED_NAME = re.compile(r"(?P<date>\d{2,4}-\d{1,2}-\d{1,2})-(?P<slug>.*)")

_ALWAYS_EXCLUDED = ("gemfiles", "Gemfile", "node_modules", "vendor/bundle/", "vendor/cache/", "vendor/gems/")
# jekyll-optional-front-matter makes no pages of these.
_REPOSITORY_FILE = re.compile(
    r"README|LICEN[SC]E|COPYING|CODE_OF_CONDUCT|CONTRIBUTING|(?:ISSUE|PULL_REQUEST)_TEMPLATE", re.IGNORECASE
)
_WRITTEN_FOR_GITHUB = re.compile(r"CHANGELOG|SECURITY|AGENTS|CLAUDE|GEMINI", re.IGNORECASE)
_KEY_OF_A_SITE_PAGE = re.compile(r"^(?:layout|permalink|nav_order):", re.MULTILINE)


class Source(NamedTuple):
    """A file that Jekyll reads."""

    path: str  # from the source folder; for a document, from `collections_dir`
    collection: str  # its label, or `NO_COLLECTION`


class Sources:
    """The rules by which one site picks its files."""

    def __init__(self, config: JekyllConfig) -> None:
        self._config = config
        self.collections = {label: table_in(options) for label, options in config.table("collections").items()}
        self.collections |= {label: {} for label in config.texts("collections")}
        self._collections_dir = config.text("collections_dir").removeprefix("./").strip("/")
        self._included = [pattern.lstrip("/") for pattern in config.texts("include")]
        excluded = [pattern.lstrip("/") for pattern in (*config.texts("exclude"), *_ALWAYS_EXCLUDED)]
        self._excluded = [pattern for pattern in excluded if pattern and pattern not in self._included]
        self._read_on_the_site: dict[str, bool] = {}

    def of(self, file: str) -> Source | None:
        """Return what Jekyll reads a file as, or None if it passes it over. The file need not exist."""
        if not is_within(file, self._config.source):
            return None
        path = file.removeprefix(self._config.source).lstrip("/")
        if is_within(path, self._collections_dir):
            document = self._as_document(path.removeprefix(self._collections_dir).lstrip("/"))
            if document:
                return document
        if path in self._included or self._is_reached(path):
            return Source(path=path, collection=NO_COLLECTION)
        return None

    def is_written(self, source: Source) -> bool:
        """Return whether the site has a file for each member of this file's collection."""
        return source.collection in (NO_COLLECTION, POSTS) or self.collections[source.collection].get("output") is True

    def needs_no_front_matter(self, source: Source) -> bool:
        """Return whether a file is rendered although it has no front matter. A README may still be an index."""
        if source.collection != NO_COLLECTION:
            return source.collection == POSTS
        if not is_markdown(source.path) or not self._config.uses("optional-front-matter"):
            return False
        return not _REPOSITORY_FILE.fullmatch(stem(source.path)) or _matches(self._included, source.path)

    def may_be_index(self, source: Source) -> bool:
        """Return whether jekyll-readme-index shows a file at its folder's route, unless that has an index."""
        is_readme = stem(source.path).lower() == "readme" and is_markdown(source.path)
        return is_readme and source.collection == NO_COLLECTION and self._config.uses("readme-index")

    def defaults_for(self, source: Source) -> Mapping[str, Any]:
        """Return the front matter that `defaults` gives a file. A longer path wins, and then a scope with a type."""
        entries = self._config.values.get("defaults")
        own_type = source.collection or "pages"
        ranked = []
        for entry in map(table_in, entries if isinstance(entries, list) else []):
            scope = table_in(entry.get("scope"))
            path = str(scope.get("path") or "").lstrip("/").removeprefix(child(self._collections_dir, ""))
            has_type = scope.get("type", own_type) in (own_type, own_type.removesuffix("s"))
            if has_type and fnmatchcase(source.path, path.replace("**/", "*") + "*"):
                ranked.append(((len(path), "type" in scope), table_in(entry.get("values"))))
        defaults: dict[str, Any] = {}
        for _, values in sorted(ranked, key=lambda pair: pair[0]):
            defaults.update(values)
        return defaults

    def is_read_on_the_site(self, tree: FileTree, file: str) -> bool:
        """Return whether a file is written for the site. The others are read on GitHub."""
        if file not in self._read_on_the_site:
            self._read_on_the_site[file] = self._is_for_the_site(tree, file)
        return self._read_on_the_site[file]

    def _is_for_the_site(self, tree: FileTree, file: str) -> bool:
        if not is_markdown(file):
            return True
        text = tree.text_or_nothing(file)
        if self._config.is_only_a_theme:
            return has_front_matter(text) and _KEY_OF_A_SITE_PAGE.search(text, 0, 2000) is not None
        source = self.of(file)
        if source is None:  # an include or a draft is written for the site, and what is excluded is not
            path = relative(file, self._config.source)
            is_partial = "/_" in f"/{path}" or is_within(file, self._config.folder("includes"))
            return is_partial and not _matches(self._excluded, path) and not _REPOSITORY_FILE.fullmatch(stem(file))
        if has_front_matter(text) or not tree.is_file(file):
            return True
        if not tree.to_top(self._config.source):  # the site is the whole repository
            return self.needs_no_front_matter(source) and not _WRITTEN_FOR_GITHUB.fullmatch(stem(file))
        return self.needs_no_front_matter(source) or self.may_be_index(source)

    def _as_document(self, path: str) -> Source | None:
        above, is_post, below = f"/{path}".partition("/_posts/")
        if is_post:
            is_read = DATED_NAME.fullmatch(stem(path)) and self._is_reached(above.lstrip("/"))
            return Source(path=path, collection=POSTS) if is_read and not _matches(self._excluded, path) else None
        folder, _, below = path.partition("/")
        label = folder.removeprefix("_")
        if label == folder or label not in self.collections:
            return None
        if _matches(self._excluded, path) or (_is_hidden(below) and not _matches(self._included, basename(below))):
            return None
        return Source(path=path, collection=label)

    def _is_reached(self, path: str) -> bool:
        """Return whether the walk from the source folder gets to a path."""
        while path:
            is_left_out = _is_hidden(basename(path)) or _matches(self._excluded, path)
            if is_left_out and not _matches(self._included, basename(path)):
                return False
            path = parent(path)
        return True


def _is_hidden(path: str) -> bool:
    return path.startswith(tuple("._#~")) or basename(path).startswith(tuple("._#~")) or path.endswith("~")


def _matches(patterns: list[str], path: str) -> bool:
    """Jekyll takes each pattern both for a glob and for the start of a path."""
    return any(f"{path}/".startswith(pattern) or fnmatchcase(path, pattern) for pattern in patterns if pattern)
