"""Choosing the pages that a build with `--dirty` may skip.

MkDocs skips each page whose file is older than its HTML. But a page also changes when another document comes to
replace it, and every page shows the navigation.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from sayso.publish.site.pages import SitePage


class _Build(NamedTuple):
    """What one build put into the site. Its mappings are by place."""

    pages: Mapping[str, SitePage]
    files: dict[str, File]
    navigation: object  # all that the navigation and the pages' addresses are made from


class DirtyBuilds:
    """Compares each build with the one before. The first skips nothing, since it is not known what the site shows."""

    def __init__(self) -> None:
        self._finished: _Build | None = None
        self._running: _Build | None = None
        self._written: dict[str, File] = {}  # the pages that may be in the site, by place

    def start(self, files: Files, pages: Mapping[str, SitePage], config: MkDocsConfig) -> set[str]:
        """Make MkDocs build each page that would differ, and return the places of the others."""
        sources = {file.src_uri: file for file in files if file.is_documentation_page()}
        navigation = (str(config.nav), [_entry_of(file, pages.get(place)) for place, file in sources.items()])
        # A build that fails may have written some pages, so it leaves nothing to compare with.
        before, self._finished = self._finished, None
        self._running = _Build(pages=pages, files=sources, navigation=navigation)
        self._remove_pages_except(sources, config)

        skipped = set()
        if before and before.navigation == navigation:
            skipped = {place for place, file in sources.items() if _is_as_before(file, pages.get(place), before)}
        for place, file in sources.items():
            _set_modified(file, is_modified=place not in skipped)
            earlier_page = before.files[place].page if before and place in skipped else None
            if file.page and earlier_page:
                _restore_entry(file.page, earlier_page)
        return skipped

    def finish(self) -> None:
        """Note that the site now shows the build that was started."""
        self._finished = self._running

    def _remove_pages_except(self, sources: dict[str, File], config: MkDocsConfig) -> None:
        """Remove the pages of documents that are gone, which would go on saying that they hold."""
        for place in self._written.keys() - sources.keys():
            Path(self._written[place].abs_dest_path).unlink(missing_ok=True)
            Path(config.site_dir, place).unlink(missing_ok=True)
        self._written = sources


def _entry_of(file: File, page: SitePage | None) -> object:
    """Return what a page's entry in the navigation is made from. Its title is in the front matter or the heading."""
    if page is None:
        return file.url, file.inclusion, file.content_bytes
    return file.url, file.inclusion, page.front_matter, page.blocks[0]


def _is_as_before(file: File, page: SitePage | None, before: _Build) -> bool:
    if page is None:
        return not file.is_modified()
    is_touched = file.abs_src_path is not None and file.is_modified()
    return not is_touched and page == before.pages.get(file.src_uri)


def _set_modified(file: File, *, is_modified: bool) -> None:
    vars(file)["is_modified"] = lambda: is_modified


def _restore_entry(page: Page, earlier: Page) -> None:
    """Give a skipped page its title and its mark back. MkDocs does not read it, yet other pages list it."""
    page.title = earlier.title
    page.meta = earlier.meta
    page.update_date = earlier.update_date
