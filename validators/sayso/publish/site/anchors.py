"""What the site calls the anchors that authors wrote for GitHub, or for another generator."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sayso.base.files import TextFile
from sayso.base.findings import Edit
from sayso.base.paths import child
from sayso.markdown.page import Page
from sayso.project.project import Project
from sayso.renderers.contract import Renderer
from sayso.renderers.mkdocs import renderer as mkdocs
from sayso.renderers.mkdocs.config import PLUGIN_EXTENSIONS, config_of
from sayso.renderers.mkdocs.syntax import MkDocsDialect

_ID_PREFIX = "user-content-"  # GitHub puts this before every id, and a link may leave it out
_TOP_OF_A_README = ("readme", "readme-ov-file")
_HTML_HEADING_WITHOUT_ID = re.compile(r"<h[1-6](?=[\s>])(?![^<>]*\s(?:id|markdown)\b)", re.IGNORECASE)


class SiteAnchors:
    """The anchors of a site's pages. A page is parsed a second time only if a link to it needs that."""

    def __init__(self, project: Project, docs_folder: str) -> None:
        self._project = project
        self._site = project.renderers.of(child(docs_folder, "index.md"))
        if config_of(self._site) is None:
            dialect = MkDocsDialect(extensions=tuple(PLUGIN_EXTENSIONS), portable=True)
            self._site = replace(mkdocs.default(docs_folder), dialect=dialect)
        self._spellings: dict[tuple[str, Renderer], dict[str, str]] = {}

    def is_read_by_mkdocs(self, path: str) -> bool:
        return config_of(self._project.renderers.of(path)) is not None

    def respelled(self, anchor: str, target: str, seen_from: str) -> str | None:
        """Return the site's name for an anchor of the page `target`, or None if a link is to stay as it is."""
        if self.is_read_by_mkdocs(seen_from) and anchor in self._page(target, self._site).anchors:
            return None
        renderers = self._project.renderers
        for renderer in (renderers.of(seen_from), renderers.github):
            on_site = self._spellings_of(target, renderer).get(_comparable(anchor))
            if on_site is not None:
                return None if on_site == anchor else on_site
        return "" if _comparable(anchor) in _TOP_OF_A_README else None

    def edits_for_html_headings(self, path: str, file: TextFile) -> Iterator[Edit]:
        """Yield the edits that give each heading in raw HTML the anchor that it has on GitHub."""
        if not _HTML_HEADING_WITHOUT_ID.search(file.text):
            return
        lines = file.lines()
        on_github = self._page(path, self._project.renderers.github)
        taken = set(self._page(path, self._site).anchors)
        slugs_by_line = dict(reversed(_lines_and_slugs(on_github)))
        for line, slug in slugs_by_line.items():
            tag = _HTML_HEADING_WITHOUT_ID.search(lines[line - 1])
            is_markdown_heading = lines[line - 1].lstrip().startswith("#")
            if tag and slug and slug not in taken and not is_markdown_heading:
                yield Edit(path=path, line=line, column=tag.start() + 1, old=tag[0], new=f'{tag[0]} id="{slug}"')

    def _spellings_of(self, path: str, renderer: Renderer) -> dict[str, str]:
        """Return the site's name for each anchor that a renderer gives a page, by its comparable form."""
        if config_of(renderer) is not None:
            return {}
        if (path, renderer) not in self._spellings:
            self._spellings[path, renderer] = _spellings(self._page(path, renderer), self._page(path, self._site))
        return self._spellings[path, renderer]

    def _page(self, path: str, renderer: Renderer) -> Page:
        if self._project.renderers.of(path) is renderer:
            return self._project.page(path)
        return self._project.page_as(path, renderer)


def _spellings(as_written: Page, on_site: Page) -> dict[str, str]:
    spellings = {}
    for name in on_site.ids:
        spellings[_comparable(name)] = name
        if name.startswith(("fn:", "fnref:")):  # a footnote
            spellings[_comparable(name.replace(":", "-", 1))] = name
    site_slugs_by_line = dict(_lines_and_slugs(on_site))
    for line, slug in _lines_and_slugs(as_written):
        spellings[_comparable(slug)] = site_slugs_by_line.get(line, slug)
    return spellings


def _lines_and_slugs(page: Page) -> list[tuple[int, str]]:
    return [(heading.line, slug) for heading, slug in zip(page.headings, page.slugs, strict=True)]


def _comparable(anchor: str) -> str:
    return anchor.lower().removeprefix(_ID_PREFIX)
