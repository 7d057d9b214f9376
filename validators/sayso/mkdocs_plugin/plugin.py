"""What Sayso does at each step of a MkDocs build."""

import re
from html import escape, unescape
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from sayso.base.config import FILE_NAME
from sayso.base.errors import SaysoError
from sayso.documents.checking.run import check
from sayso.git import remote
from sayso.markdown.portable import without_fence_options
from sayso.mkdocs_plugin.additions import with_additions, with_placeholders
from sayso.mkdocs_plugin.findings import DeadLinkWarnings, log_findings
from sayso.mkdocs_plugin.navigation import mark_navigation
from sayso.mkdocs_plugin.search_index import SiteSearch
from sayso.project.project import Project
from sayso.publish.site.content import STYLESHEET, fixed_files, site_pages
from sayso.publish.site.description import page_description
from sayso.publish.site.layout import UNPUBLISHED_PAGE, Layout
from sayso.publish.site.llms_txt import LLMS_TXT, llms_txt
from sayso.publish.site.overviews.all_overviews import OVERVIEW_TITLES
from sayso.publish.site.overviews.topics import TOPICS_PAGE
from sayso.publish.site.theme_keys import STATUSES
from sayso.publish.site.urls import source_url
from sayso.renderers.mkdocs.config import PLUGIN_EXTENSIONS

_OVERVIEW_SECTION = "Overview"
_DEFAULT_FONT = {"text": "Roboto", "code": "Roboto Mono"}
_HIGHLIGHTING_EXTENSIONS = {"pymdownx.highlight", "pymdownx.superfences", "codehilite"}
_EDIT_URI = re.compile(r"(?:-/)?(?:edit|blob|src)/(?P<branch>[^/]+)/.*")
_GUESSED_EDIT_URIS = ("edit/master/docs/", "src/default/docs/")


class Options(base.Config):  # type: ignore[no-untyped-call]
    """The plugin's options in mkdocs.yml. `publish` names folders to publish besides `docs_dir`."""

    publish = config_options.ListOfItems(config_options.Type(str), default=[])


class SaysoPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """Decorates each page with its role and owner, adds the overviews, and warns of what `sayso check` finds."""

    def on_config(self, config: MkDocsConfig) -> None:
        """Add Sayso's styles, and keep the extensions that it may add from changing anything else."""
        self._configured_extensions = list(config.markdown_extensions)
        if _HIGHLIGHTING_EXTENSIONS.isdisjoint(self._configured_extensions):
            config.mdx_configs["pymdownx.highlight"] = {"use_pygments": False}  # or nested fences would turn it on
        if "pymdownx.tilde" not in self._configured_extensions:
            config.mdx_configs["pymdownx.tilde"] = {"subscript": False}
        config.extra_css.insert(0, STYLESHEET)
        config.extra["status"] = STATUSES | dict(config.extra.get("status") or {})
        if config.theme.get("font") == _DEFAULT_FONT:  # Material would fetch these from Google
            config.theme["font"] = False

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Check the project, make its pages, and add the files that MkDocs does not find by itself."""
        try:
            project = Project(Path(config.config_file_path).parent)
            report = check(project)
            other_folders = [project.path_of(folder) for folder in self.config.publish]
            docs_folder = project.path_of(config.docs_dir)
            self._layout = Layout(
                project,
                docs_folder,
                other_folders,
                _source_url(project, config),
                directory_urls=config.use_directory_urls,
            )
        except SaysoError as error:
            raise PluginError(f"sayso: {error.message} {error.fix}") from error
        for folder in other_folders:
            if not project.tree.is_folder(folder):
                raise PluginError(f"sayso: `publish` names {folder}, which is no folder. Correct it in mkdocs.yml.")
        log_findings(report, self._layout)
        self._dead_link_warnings = DeadLinkWarnings(self._layout, config)

        self._pages = site_pages(self._layout, report, config.extra["status"])
        self._add_generated_files(files, config)
        self._add_files_outside_docs(files, config)
        if config.nav and TOPICS_PAGE not in str(config.nav):
            config.nav.append({_OVERVIEW_SECTION: list(OVERVIEW_TITLES)})
        self._files = files
        self._search = SiteSearch(self._layout, files, config)
        return files

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Rename the section of the overviews, which an automatic navigation calls after their folder."""
        for item in nav:
            if isinstance(item, Section) and item.title == "Sayso":
                item.title = _OVERVIEW_SECTION
        self._nav = nav

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        """Give MkDocs the decorated page in place of the file."""
        site_page = self._pages.get(page.file.src_uri)
        if site_page is None:
            return None
        return with_placeholders(site_page)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Drop a template that the theme lacks, and choose the page's Markdown extensions."""
        self._dead_link_warnings.set_for(page.file.src_uri)
        template = str(page.meta.get("template"))
        if not any(Path(folder, template).is_file() for folder in config.theme.dirs):
            page.meta.pop("template", None)
        extensions = self._configured_extensions + _extensions_needed_by(markdown)
        config.markdown_extensions = list(dict.fromkeys(extensions))
        if "pymdownx.superfences" in self._configured_extensions:
            return markdown
        return without_fence_options(markdown)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Give the page a description, and put in what Sayso adds to it."""
        has_site_description = page.is_homepage and config.site_description
        if not has_site_description:
            page.meta.setdefault("description", page_description(html) or _fallback_description(page, config))
        site_page = self._pages.get(page.file.src_uri)
        if site_page is None:
            return html
        html = self._search.with_anchors(html, page)
        return with_additions(html, site_page, page.file, files)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Mark the entries of the navigation, whose titles are known by now."""
        mark_navigation(self._nav, self._layout)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Write the Markdown of each page that was built into the site, and the `llms.txt` that lists them."""
        layout = self._layout
        built = {file.src_uri for file in self._files.documentation_pages()}
        layout.pages = [path for path in layout.pages if layout.places[path] in built]
        texts = {place: page.text() for place, page in self._pages.items() if place in built}
        if not self._files.get_file_from_path(LLMS_TXT):
            texts[LLMS_TXT] = llms_txt(
                layout, config.site_name, summary=config.site_description or "", base_url=config.site_url or ""
            )
        for place, text in texts.items():
            file = Path(config.site_dir, place)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode(errors="replace"))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        """Rebuild also when Sayso's settings or the other published folders change."""
        project = self._layout.project
        other_folders = [project.folder / folder for folder in self.config.publish]
        for path in (project.root / FILE_NAME, *other_folders):
            if path.exists():
                server.watch(str(path))

    def _add_generated_files(self, files: Files, config: MkDocsConfig) -> None:
        texts = {place: page.text() for place, page in self._pages.items()} | fixed_files()
        places_with_source = set(self._layout.places.values())
        for place, text in texts.items():
            if place in places_with_source or files.get_file_from_path(place):
                continue
            inclusion = InclusionLevel.NOT_IN_NAV if place == UNPUBLISHED_PAGE else InclusionLevel.UNDEFINED
            files.append(File.generated(config, place, content=text, inclusion=inclusion))

    def _add_files_outside_docs(self, files: Files, config: MkDocsConfig) -> None:
        tree = self._layout.project.tree
        locations = {place: tree.location(path) for path, place in self._layout.places.items()}
        for place, location in locations.items():
            if not files.get_file_from_path(place) and not Path(config.docs_dir, place).exists():
                files.append(File.generated(config, place, abs_src_path=location))


def _extensions_needed_by(markdown: str) -> list[str]:
    """Return only the extensions whose syntax a page has, since an extension slows every page that it is on."""
    needed = [name for name, syntax in PLUGIN_EXTENSIONS.items() if re.search(syntax, markdown)]
    if "pymdownx.superfences" in needed:
        needed.insert(0, "pymdownx.highlight")
    return needed


def _fallback_description(page: Page, config: MkDocsConfig) -> str:
    title = unescape(str(page.title))
    return f"{escape(title)}, in {escape(config.site_name)}."


def _source_url(project: Project, config: MkDocsConfig) -> str | None:
    """Return where the repository shows its files, on the branch that `edit_uri` names."""
    repository = config.repo_url or remote.origin_url(project.root)
    match = _EDIT_URI.fullmatch(config.edit_uri or "")
    # Without a setting, MkDocs guesses `master`. The host knows its default branch better.
    if not match or config.edit_uri in _GUESSED_EDIT_URIS:
        return source_url(repository)
    return source_url(repository, match["branch"])
