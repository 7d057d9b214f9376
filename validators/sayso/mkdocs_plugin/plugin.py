"""What Sayso does at each step of a MkDocs build."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from sayso.base.errors import SaysoError
from sayso.base.findings import Report
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import build_report
from sayso.mkdocs_plugin import navigation, site_files, theme
from sayso.mkdocs_plugin.additions import AdditionRenderer, with_placeholders
from sayso.mkdocs_plugin.blog_posts import decorate_posts
from sayso.mkdocs_plugin.dirty_builds import DirtyBuilds
from sayso.mkdocs_plugin.extensions import PageExtensions
from sayso.mkdocs_plugin.findings import DeadLinkWarnings, log_findings
from sayso.mkdocs_plugin.options import Options, layout_of, paths_to_watch
from sayso.mkdocs_plugin.pages_ahead import PagesAhead
from sayso.mkdocs_plugin.search_index import SiteSearch
from sayso.mkdocs_plugin.unjudged import UnjudgedPages
from sayso.project.project import Project
from sayso.publish.site.content import site_pages
from sayso.publish.site.document_pages import DocumentPages
from sayso.publish.site.late_marks import places_with_snippets, with_late_marks
from sayso.publish.site.pages import SitePage

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

_AFTER_OTHER_PLUGINS = -100

log = get_plugin_logger("sayso")


class SaysoPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """Decorates each page with its role and owner, adds the overviews, and warns of what `sayso check` finds."""

    def __init__(self) -> None:
        self._documents = DocumentPages()
        self._additions = AdditionRenderer()
        self._search = SiteSearch()
        self._dirty_builds: DirtyBuilds | None = None
        self._is_single_build = False
        self._pages: Mapping[str, SitePage] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Note the kind of build. Since this method exists, `mkdocs serve` keeps the plugin from build to build."""
        self._dirty_builds = DirtyBuilds() if dirty else None
        self._is_single_build = command != "serve" and not dirty

    def on_config(self, config: MkDocsConfig) -> None:
        """Set up the theme."""
        theme.set_up_theme(config)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Read the project, see to its pages, and add the files that MkDocs does not find by itself."""
        with _errors_for_mkdocs(), _without_garbage_collection():
            context = CheckContext(Project(Path(config.config_file_path).parent))
            self._layout = layout_of(context.knowledge, self.config, files, config)
            if self._is_single_build:
                generated = self._start_pages(context, files, config)
            else:
                generated = self._make_pages(context, config)
        self._unjudged = UnjudgedPages(self._layout)
        self._dead_link_warnings = DeadLinkWarnings(self._layout, self._unjudged.templates, config)
        site_files.add_files(files, self._layout, generated, config)
        navigation.add_overviews(config)
        return files

    @event_priority(_AFTER_OTHER_PLUGINS)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Prepare for the pages, whose files and addresses are settled by now."""
        navigation.name_overview_section(nav)
        self._extensions = PageExtensions(config)  # only now has every plugin added the extensions that it needs
        self._nav = nav
        self._files = files
        self._skipped: set[str] = set()
        if self._dirty_builds:
            self._skipped = self._dirty_builds.start(files, self._pages, config)
        self._additions.start(files)
        self._posts = decorate_posts(files, self._pages)
        self._search.start(self._layout, files, self._skipped, config)

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        """Give MkDocs the decorated page in place of the file."""
        site_page = self._pages.get(page.file.src_uri)
        if site_page is None:
            return None
        return with_placeholders(site_page)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Set MkDocs up for the page that it renders next."""
        self._dead_link_warnings.set_for(page.file.src_uri)
        theme.drop_unknown_template(page, config)
        return self._extensions.prepare(markdown)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Give the page a description, and put in what Sayso adds to it."""
        theme.describe(page, html, config)
        place = page.file.src_uri
        if place not in self._pages:
            return self._unjudged.with_notice(html, page)
        html = self._search.with_anchors(html, page)
        return self._additions.with_additions(html, self._posts.get(place) or self._pages[place], place)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Mark the entries of the navigation, whose titles are known by now."""
        if isinstance(self._pages, PagesAhead):
            with _errors_for_mkdocs():
                self._pages.finish(files, self._nav)
        navigation.mark_navigation(self._nav, self._layout)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Write what language models read."""
        site_files.write_markdown(self._files, self._pages, self._skipped, config)
        site_files.write_llms_txt(self._files, self._layout, config)
        if self._dirty_builds:
            self._dirty_builds.finish()

    def on_build_error(self, *, error: Exception) -> None:
        """End the work on pages that will not be read."""
        if isinstance(self._pages, PagesAhead):
            self._pages.abandon()

    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Any) -> None:
        """Rebuild also when something changes outside `docs_dir`."""
        for path in paths_to_watch(self._layout, self.config):
            server.watch(str(path))

    def _start_pages(self, context: CheckContext, files: Files, config: MkDocsConfig) -> Mapping[str, SitePage]:
        """Have the pages made while MkDocs renders, and return stand-ins for the overviews."""
        self._pages = PagesAhead(
            context,
            self._layout,
            files=files,
            statuses=config.extra["status"],
            additions=self._additions,
            take_report=self._log_findings,
        )
        return self._pages.stand_ins

    def _make_pages(self, context: CheckContext, config: MkDocsConfig) -> Mapping[str, SitePage]:
        """Make and return every page now, and in this process, which keeps them for the next build."""
        report = build_report(context)
        self._log_findings(report)
        pages = site_pages(self._layout, report, config.extra["status"], self._documents)
        self._pages = with_late_marks(pages, self._layout, places_with_snippets(self._layout))
        log.info(f"Decorated {self._documents.made_anew} of {len(self._layout.pages)} documents.")
        return self._pages

    def _log_findings(self, report: Report) -> None:
        log_findings(report, self._layout, only_of_site=self.config.warn_of == "site")


@contextmanager
def _errors_for_mkdocs() -> Iterator[None]:
    """Turn Sayso's errors into the kind that MkDocs shows without a traceback."""
    try:
        yield
    except SaysoError as error:
        raise PluginError(f"sayso: {error.message} {error.fix}") from error


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the collector. Reading a project makes many objects and few cycles, so it would only take time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
