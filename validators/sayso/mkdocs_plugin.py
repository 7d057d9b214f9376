"""`plugins: [sayso]`. The pages come from `sayso.publishing`; this only hands them to MkDocs."""

import re
from html import escape, unescape
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from sayso.base import config as settings
from sayso.base.errors import SaysoError
from sayso.documents.checking import run as rules
from sayso.git import remote
from sayso.markdown.portable import without_fence_options
from sayso.project.project import Project
from sayso.publish.site import overviews, site
from sayso.publish.site.decoration import STATUSES
from sayso.publish.site.layout import ELSEWHERE, Layout, source_url
from sayso.renderers.mkdocs.config import PLUGIN_EXTENSIONS

_SECTION = "Overview"
_PICTURE = re.compile(r'<p><a href="[^"]*graph\.svg"><img [^>]*></a></p>')
_DEFAULT_FONT = {"text": "Roboto", "code": "Roboto Mono"}

log = get_plugin_logger("sayso")


class Options(base.Config):  # type: ignore[no-untyped-call]
    publish = config_options.ListOfItems(config_options.Type(str), default=[])


class SaysoPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._own_extensions = own = list(config.markdown_extensions)
        if not {"pymdownx.highlight", "pymdownx.superfences", "codehilite"} & {*own}:
            config.mdx_configs["pymdownx.highlight"] = {"use_pygments": False}  # or nested fences would turn it on
        if "pymdownx.tilde" not in own:
            config.mdx_configs["pymdownx.tilde"] = {"subscript": False}
        config.extra_css.insert(0, site.STYLESHEET)
        config.extra["status"] = STATUSES | dict(config.extra.get("status") or {})
        if config.theme.get("font") == _DEFAULT_FONT:  # Material would fetch these from Google
            config.theme["font"] = False

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        try:
            project = Project(Path(config.config_file_path).parent)
            report = rules.check(project)
            also = [project.path_of(folder) for folder in self.config.publish]
            self._layout = layout = Layout(
                project, project.path_of(config.docs_dir), also, _source_url(project, config)
            )
        except SaysoError as error:
            raise PluginError(f"sayso: {error.message} {error.fix}") from error
        for folder in also:
            if not project.tree.is_folder(folder):
                raise PluginError(f"sayso: `publish` names {folder}, which is no folder. Correct it in mkdocs.yml.")
        for finding in report.findings:
            log.warning(f"{finding.path}:{finding.line}: {finding.message} {finding.fix} [{finding.rule}]")

        self._pages = site.pages(layout, report.unchecked, config.extra["status"])
        sources = {place: project.tree.location(path) for path, place in layout.places.items()}
        extras = {site.STYLESHEET: site.stylesheet(), site.MARKER[0]: site.MARKER[1]}
        extras[overviews.PICTURE] = site.picture(layout, lambda place: f"../{_url(place, config)}", standalone=True)
        for place, content in (self._pages | extras).items():
            if place not in sources and not files.get_file_from_path(place):
                inclusion = InclusionLevel.NOT_IN_NAV if place == ELSEWHERE else InclusionLevel.UNDEFINED
                files.append(File.generated(config, place, content=content, inclusion=inclusion))
        for place, location in sources.items():
            if not files.get_file_from_path(place) and not Path(config.docs_dir, place).exists():
                files.append(File.generated(config, place, abs_src_path=location))
        if config.nav and overviews.TOPICS not in str(config.nav):
            config.nav.append({_SECTION: list(overviews.TITLES)})
        self._files = files
        return files

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        for item in nav:
            if isinstance(item, Section) and item.title == "Sayso":
                item.title = _SECTION

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        return self._pages.get(page.file.src_uri)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """An extension slows every page that it is on, so a page gets only those whose syntax it has."""
        if not any(Path(folder, str(page.meta.get("template"))).is_file() for folder in config.theme.dirs):
            page.meta.pop("template", None)
        needed = [name for name, syntax in PLUGIN_EXTENSIONS.items() if re.search(syntax, markdown)]
        if "pymdownx.superfences" in needed:
            needed.insert(0, "pymdownx.highlight")
        config.markdown_extensions = list(dict.fromkeys([*self._own_extensions, *needed]))
        return markdown if "pymdownx.superfences" in self._own_extensions else without_fence_options(markdown)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if not page.is_homepage or not config.site_description:
            page.meta.setdefault(
                "description",
                site.description(html) or f"{escape(unescape(str(page.title)))}, in {escape(config.site_name)}.",
            )
        if page.file.src_uri != overviews.GRAPH:
            return html
        # An image's links cannot be clicked, so the graph goes into its page.
        picture = site.picture(
            self._layout, lambda place: get_relative_url(_url(place, config), page.url), standalone=False
        )
        return _PICTURE.sub(lambda _: f'<div class="sayso-picture">{picture}</div>', html)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        built = {file.src_uri for file in self._files.documentation_pages()}
        self._layout.pages = [path for path in self._layout.pages if self._layout.places[path] in built]
        texts = {place: content for place, content in self._pages.items() if place in built}
        if not self._files.get_file_from_path("llms.txt"):
            texts["llms.txt"] = site.llms_txt(
                self._layout, config.site_name, config.site_description or "", config.site_url or ""
            )
        for place, content in texts.items():
            Path(config.site_dir, place).parent.mkdir(parents=True, exist_ok=True)
            Path(config.site_dir, place).write_bytes(content.encode(errors="replace"))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        project = self._layout.project
        for path in (project.root / settings.FILE_NAME, *(project.folder / folder for folder in self.config.publish)):
            if path.exists():
                server.watch(str(path))


def _url(place: str, config: MkDocsConfig) -> str:
    return File(place, None, config.site_dir, config.use_directory_urls).url


def _source_url(project: Project, config: MkDocsConfig) -> str | None:
    # Without a setting, MkDocs guesses `master`. The host knows its default branch better.
    branch = re.fullmatch(r"(?:-/)?(?:edit|blob|src)/([^/]+)/.*", config.edit_uri or "")
    is_guess = config.edit_uri in ("edit/master/docs/", "src/default/docs/")
    return source_url(
        config.repo_url or remote.origin_url(project.root), branch[1] if branch and not is_guess else "HEAD"
    )
