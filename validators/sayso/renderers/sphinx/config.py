"""The settings of a Sphinx site, and which files they make documents of."""

import re
from dataclasses import dataclass
from functools import cached_property

from sayso.base.paths import child, is_markdown, is_within
from sayso.markdown.page import Link
from sayso.renderers.sphinx import extensions
from sayso.renderers.sphinx.wildcards import as_regex

OPTIONAL_SYNTAX = ("attrs_block", "attrs_inline", "colon_fence", "dollarmath", "html_image")
URL_SCHEMES = ("http", "https", "mailto", "ftp")


@dataclass(frozen=True, kw_only=True)
class SphinxConfig:
    """One site's settings. The defaults are for a folder whose `conf.py` is not known."""

    folder: str
    file: str = ""
    extensions: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = (".md", ".rst", ".ipynb")
    included: tuple[str, ...] = ("**",)
    excluded: tuple[str, ...] = ()
    paired: tuple[str, ...] = ()  # the Markdown files that have a notebook of the same name
    static_folders: tuple[str, ...] = ("_static",)
    extra_folders: tuple[str, ...] = ()
    syntax: tuple[str, ...] = OPTIONAL_SYNTAX
    url_schemes: tuple[str, ...] = URL_SCHEMES
    all_links_external: bool = False
    heading_anchors: int = 6
    labels_have_document: bool = False  # those of `autosectionlabel`
    section_label_depth: int = 0  # 0 for any depth
    inventories: tuple[str, ...] = ()
    disabled_reftypes: tuple[str, ...] = ("std:doc",)
    redirected: tuple[str, ...] = ()  # the old paths
    navigation: tuple[Link, ...] = ()  # the files that `conf.py` names
    external_toc: str = ""
    output_names: tuple[str, ...] = ()  # of the files and folders that the build may write among the sources
    writes_labels: bool = False
    builder: str = ""  # "" if it is not known
    extra_targets: tuple[str, ...] | None = None  # patterns for all the names that extensions add, if they are stated
    unknown: tuple[str, ...] = ()  # the settings that are code

    def shows(self, path: str) -> bool:
        """Return whether the site takes a file of its folder, which need not exist yet."""
        if is_markdown(path):
            return self.builds(path) or self.builds_twin(path)
        return not self._is_excluded(path)

    def builds(self, path: str) -> bool:
        """Return whether a file at this path would be a document."""
        if not path.endswith(self.suffixes) or not is_within(path, self.folder) or self._is_excluded(path):
            return False
        return bool(self._included.fullmatch(self.inner(path)))

    def builds_twin(self, path: str) -> bool:
        """Return whether a file is the text form of a notebook, which may be built in its place."""
        return path in self.paired and self.builds(path.removesuffix(".md") + ".ipynb")

    def inner(self, path: str) -> str:
        """Return a path from the source folder."""
        return path.removeprefix(child(self.folder, ""))

    def without_suffix(self, path: str) -> str:
        for suffix in self.suffixes:
            if path.endswith(suffix):
                return path.removesuffix(suffix)
        return path

    @cached_property
    def documents_code(self) -> bool:
        """Whether an extension makes targets, and perhaps pages, that are named after modules and classes."""
        return "extensions" in self.unknown or any(map(extensions.documents_code, self.extensions))

    def _is_excluded(self, path: str) -> bool:
        return bool(self._excluded.match(f"{self.inner(path)}/"))

    @cached_property
    def _included(self) -> re.Pattern[str]:
        return re.compile(as_regex(*self.included))

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        return re.compile(f"(?:{as_regex(*self.excluded)})/")
