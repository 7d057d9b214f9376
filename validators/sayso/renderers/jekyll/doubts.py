"""Why a link that no file explains may work all the same. Each doubt is as narrow as its evidence."""

import re
from functools import cached_property

from sayso.base.paths import basename, is_markdown, is_within, parent
from sayso.renderers.contract import ProjectView
from sayso.renderers.jekyll.config import JekyllConfig
from sayso.renderers.jekyll.plugins import has_unknown_gem
from sayso.renderers.jekyll.routes import SiteFiles
from sayso.renderers.verdicts import LinkVerdict, UncheckedReason

_RUBY_THAT_ADDS_PAGES = re.compile(r"pages *(?:<<|\.push|\.concat|\+=)|(?:docs|static_files) *<<|File\.write|FileUtils")
_PAGE_NUMBER = re.compile(r"/(?:page-?)?\d{1,3}/?$")
_PROJECT_ON_PAGES = re.compile(r"\.github\.io/([\w.-]+)")


class Doubts:
    """What the plugins, the theme and the host of one site may do."""

    def __init__(self, project: ProjectView, config: JekyllConfig, files: SiteFiles) -> None:
        self._project = project
        self._config = config
        self._files = files

    def about_route(self, route: str) -> LinkVerdict | None:
        """Return the verdict on a missing route that the build may add, or None if it cannot."""
        path = route.strip("/")
        if self.is_asset_of_the_theme(path):
            return _unchecked("The theme may bring this file, and only a build tells.")
        paginates = "paginate" in self._config.values or "pagination" in self._config.values
        if paginates and _PAGE_NUMBER.search(route):
            return _unchecked("Only a build tells how many pages the list of posts has.")
        if "plugin_routes" in self._config.values or is_markdown(path):
            return None
        if self._may_be_from_a_plugin(path) or not self._ignored_folders.isdisjoint(re.split(r"[\W_]", path)):
            return self._until_routes_are_stated("A plugin or a script may add this page.")
        return None

    def about_link_to_markdown(self) -> LinkVerdict | None:
        """Return the verdict on a link to a page's source, if a plugin in the repository deals with such links."""
        if "plugin_routes" in self._config.values or r"\.md" not in self._own_plugins:
            return None
        return self._until_routes_are_stated("A plugin may rewrite this link.")

    def about_base_path(self) -> LinkVerdict:
        """Return the verdict on a link that would hold under another base path than the configured one."""
        return _unchecked(self._config.advice("GitHub Pages may set another base path.", "`baseurl`"))

    def is_unstated_base_path(self, folder: str) -> bool:
        """Return whether the repository says that GitHub Pages serves it below this folder."""
        if not self._config.may_have_base_path or folder in self._files.folders_by_route:
            return False
        return folder in self._repository_names

    def is_asset_of_the_theme(self, route: str) -> bool:
        """Return whether a theme may bring a file that the repository lacks."""
        path = route.strip("/")
        if not self._config.has_theme or not path.startswith("assets/"):
            return False
        return path.endswith((".css", ".js")) or parent(path) not in self._files.folders_by_route

    def _may_be_from_a_plugin(self, path: str) -> bool:
        """A plugin may fill a folder that has no sources, give a folder an index, or add a page that it names."""
        if not has_unknown_gem(self._config) and not _RUBY_THAT_ADDS_PAGES.search(self._own_plugins):
            return False
        folders = self._files.folders_by_route
        if path in folders or (parent(path) not in folders and f"/{parent(path)}/" not in self._routes_of_pages):
            return True
        quoted_name = rf"""["'/]{re.escape(basename(path))}["'/]"""
        return re.search(quoted_name, f"{self._own_plugins}{self._config.values}") is not None

    def _until_routes_are_stated(self, reason: str) -> LinkVerdict:
        return _unchecked(self._config.advice(reason, "the routes that the build adds as `plugin_routes`"))

    @cached_property
    def _routes_of_pages(self) -> set[str]:
        return set(self._files.rendered.values())

    @cached_property
    def _own_plugins(self) -> str:
        """The code of the plugins that are in the repository."""
        files = self._project.tree.files_below(self._config.folder("plugins"))
        return "\n".join(self._project.text_or_nothing(file) for file in files if file.endswith(".rb"))

    @cached_property
    def _ignored_folders(self) -> set[str]:
        """The names of the ignored folders that lie among pages. What a script writes there may have any permalink."""
        tree = self._project.tree
        lines = self._project.text_or_nothing(tree.from_top(".gitignore")).split()
        names = set()
        for line in lines:
            holder = tree.from_top(parent(line.strip("/")))
            is_below_the_top = holder != self._config.source and is_within(holder, self._config.source)
            if is_below_the_top and any(is_within(page, holder) for page in self._files.rendered):
                names.add(basename(line.strip("/")))
        return names

    @cached_property
    def _repository_names(self) -> set[str]:
        readme = self._project.text_or_nothing(self._project.tree.from_top("README.md"))
        names = set(_PROJECT_ON_PAGES.findall(f"{self._config.values}{readme}"))
        names.add(basename(self._config.text("repository")))
        return names - {""}


def _unchecked(advice: str) -> LinkVerdict:
    return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=advice)
