"""The anchors that layouts, includes of HTML and plugins' tags put on a page, read from their text."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from glob import escape

from sayso.base.paths import child, is_markdown, stem
from sayso.renderers.contract import ProjectView
from sayso.renderers.jekyll import liquid
from sayso.renderers.jekyll.config import JekyllConfig
from sayso.renderers.jekyll.routes import SiteFiles
from sayso.renderers.targets import slug_skeleton

_ID = re.compile(r"""\s(?:id|name)=("[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++)""")
_HEADING = re.compile(r"^#{1,6} ++(.*)", re.MULTILINE)
_CONTENT_OF_ANOTHER_PAGE = re.compile(r"(?<!page)(?<!include)\.content\b")
_META = re.compile(r"<meta\b[^<>]*+>")
_LAYOUT = re.compile(r"""^layout: *["']?(?P<name>[\w./-]+)""", re.MULTILINE)
_LIQUID_RUN = re.compile(f"[{liquid.OUTPUT}{liquid.SILENCE}]+")
_BETWEEN_VALUES = re.compile(r"""[\n"',\[\]{}]|: """)
_COMMON_IN_THEMES = frozenset({"main", "content", "main-content", "header", "footer", "site-nav", "comments"})


def fits(anchor: str, pattern: str) -> bool:
    """Return whether an anchor may be one that is partly written by Liquid."""
    if pattern.endswith(liquid.BADGE):
        pattern = pattern.removesuffix(liquid.BADGE)
        if liquid.OUTPUT not in pattern:
            return anchor.startswith(pattern) and not anchor.removeprefix(pattern)[:1].isalpha()
    return liquid.OUTPUT in pattern and fnmatchcase(anchor, _LIQUID_RUN.sub("*", escape(pattern)))


class Templates:
    """The templates of one site."""

    def __init__(self, project: ProjectView, config: JekyllConfig, files: SiteFiles) -> None:
        self._project = project
        self._config = config
        self._files = files
        self._read: dict[str, tuple[list[str], list[str]]] = {}

    def layout_of(self, page: str) -> list[str]:
        """Return the file of a page's layout, if it is in the repository. GitHub Pages has a default."""
        return self._layouts_named(str(self._files.settings_of(page).get("layout", "default")))

    def ids(self, templates: Iterable[str]) -> set[str]:
        """Return the ids in these templates, in those that they include and in their layouts."""
        ids: set[str] = set()
        pending = list(templates)
        seen = set(pending)
        while pending:
            file = pending.pop()
            if file not in self._read:
                self._read[file] = self._ids_and_templates(file)
            own_ids, used = self._read[file]
            ids.update(own_ids)
            pending += set(used) - seen
            seen.update(used)
        return ids

    def shows_other_pages(self, template: str) -> bool:
        """Return whether a template writes out the text of other pages, and so their anchors."""
        return _CONTENT_OF_ANOTHER_PAGE.search(self._project.text_or_nothing(template)) is not None

    def may_write(self, anchor: str, page: str, ids: set[str]) -> bool:
        """Return whether Liquid may write an anchor on a page whose templates have these ids.

        An id that is all Liquid could be anything, but its text has to come from somewhere: from a tag on the page,
        from front matter, or from the site's data.
        """
        if self._config.has_theme and anchor in _COMMON_IN_THEMES:
            return True
        patterns = [name for name in ids if liquid.OUTPUT in name]
        if any(fits(anchor, pattern) for pattern in patterns if slug_skeleton(pattern)):
            return True
        sought = slug_skeleton(anchor)
        tags = liquid.tags(self._project.text_or_nothing(page))
        with_arguments = [tag for tag in tags if tag.name not in ("comment", "highlight", *liquid.FILE_TAGS)]
        if any(sought in slug_skeleton(tag.text) for tag in with_arguments):
            return True
        # A theme's layout may list the page's front matter, or the site's tags.
        has_no_headings = is_markdown(page) and not self._project.page(page).slugs
        if patterns or (self._config.has_theme and has_no_headings):
            return sought in self._values or sought.rstrip("0123456789") in self._values
        return False

    @cached_property
    def _values(self) -> set[str]:
        """The skeleton of each value that a template can reach."""
        texts = [str(self._config.values)]
        texts += map(self._project.text_or_nothing, self._project.tree.files_below(self._config.folder("data")))
        for file in self._project.tree.files_below(self._config.source):
            texts += [stem(file), str(self._files.settings_of(file))]
        return {slug_skeleton(value) for text in texts for value in _BETWEEN_VALUES.split(text)}

    def _ids_and_templates(self, file: str) -> tuple[list[str], list[str]]:
        text = self._project.text_or_nothing(file)
        markup = _META.sub("", liquid.masked(text))
        ids = [value.strip("\"'") for value in _ID.findall(markup)]
        dialect = self._project.renderers.of(file).dialect
        ids += [dialect.slug(heading.strip()) for heading in _HEADING.findall(markup)]
        used = list(self._included_by(text))
        layout = _LAYOUT.search(text, 0, 2000)
        if layout:
            used += self._layouts_named(layout["name"])
        return ids, used

    def _included_by(self, text: str) -> Iterator[str]:
        for tag in liquid.tags(text):
            if tag.name in liquid.INCLUDE_TAGS and tag.argument:
                yield child(self._config.folder("includes"), tag.argument["path"].lstrip("/"))

    def _layouts_named(self, name: str) -> list[str]:
        files = [child(self._config.folder("layouts"), f"{name}.{ending}") for ending in ("html", "liquid", "md")]
        return [file for file in files if self._project.tree.is_file(file)]
