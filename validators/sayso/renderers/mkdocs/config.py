"""What `mkdocs.yml` says about a site. The file is data here: no tag, plugin or hook in it runs."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from sayso.base.globs import Globs
from sayso.base.paths import basename, child, parent
from sayso.base.values import as_list
from sayso.filetree import FileTree
from sayso.renderers.contract import Renderer
from sayso.renderers.mkdocs import monorepo
from sayso.renderers.mkdocs.directives import IncludeTags, include_tags
from sayso.renderers.mkdocs.settings import Entry, is_on, named_options, read_settings, table, text_of
from sayso.renderers.mkdocs.slugs import style_of
from sayso.renderers.mkdocs.syntax import MkDocsDialect

PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
# The extensions that Sayso's own plugin turns on, each with a pattern that finds its syntax.
PLUGIN_EXTENSIONS = {
    "footnotes": r"\[\^",
    "md_in_html": "markdown",
    "pymdownx.superfences": r"```(?<=[ \t>]```)|~~~(?<=[ \t>]~~~)",  # looking back is far quicker
    "pymdownx.tasklist": r"\[[ xX]\]",
    "pymdownx.tilde": "~~",
}
# Where that plugin puts the pages that it generates.
GENERATED_FOLDER = "sayso"

_EXTENSIONS_IN_EXTRA = ("attr_list", "def_list", "footnotes", "md_in_html")
# What a folder is taken to use when it is declared to be MkDocs and has no configuration.
_USUAL_EXTENSIONS = (*_EXTENSIONS_IN_EXTRA, "admonition", "pymdownx.details", "pymdownx.snippets", "pymdownx.tabbed")
# What Backstage's plugin turns on, as far as it bears on links.
_TECHDOCS_EXTENSIONS = (*_USUAL_EXTENSIONS, "mdx_truly_sane_lists", "pymdownx.emoji", "pymdownx.superfences")
_TEMPLATING_PLUGINS = (
    "macros",
    "mkdocstrings",
    "include",
    "markdownextradata",
    "mkdocs-click",
    "mkdocs-typer",
    "table-reader",
)
_FOLLOWED_INCLUDERS = ("include-markdown", "markdown_include.include")
_NAV_FILES_BY_PLUGIN = {"awesome-nav": ".nav.yml", "awesome-pages": ".pages"}
_ALWAYS_EXCLUDED = (".*", "/templates/")


@dataclass(kw_only=True)
class MkDocsConfig:
    """The configuration of one MkDocs site."""

    docs: str
    home: str = ""  # the folder of the configuration, where MkDocs is run
    settings: Mapping[str, Any] = field(default_factory=lambda: {"markdown_extensions": list(_USUAL_EXTENSIONS)})
    file: str = ""
    nav: list[Entry] = field(default_factory=list)
    redirect_targets: list[Entry] = field(default_factory=list)
    bases: list[Entry] = field(default_factory=list)  # what each `INHERIT` says
    sub_sites: list[monorepo.SubSite] = field(default_factory=list)

    @cached_property
    def extensions(self) -> dict[str, dict[str, Any]]:
        """The options of each Markdown extension that is on, whether it is listed or implied."""
        listed = dict(named_options(self.settings.get("markdown_extensions"), prefix="markdown.extensions."))
        implied: list[str] = []
        if "extra" in listed or "pymdownx.extra" in listed:
            implied += _EXTENSIONS_IN_EXTRA
        if "pymdownx.extra" in listed:
            implied.append("pymdownx.superfences")
        if "techdocs-core" in self.plugins:
            implied += _TECHDOCS_EXTENSIONS
        if "sayso" in self.plugins:
            implied += PLUGIN_EXTENSIONS
        return {name: {} for name in implied} | listed

    @cached_property
    def plugins(self) -> dict[str, dict[str, Any]]:
        """The options of each plugin."""
        return dict(named_options(self.settings.get("plugins"), prefix="material/"))

    @cached_property
    def directory_urls(self) -> bool:
        """Whether `a.md` is served at `a/` rather than at `a.html`."""
        if not is_on(self.settings.get("use_directory_urls"), default=True):
            return False
        is_always_offline = "offline" in self.plugins and "enabled" not in self.plugins["offline"]
        return not is_always_offline

    @cached_property
    def base_path(self) -> str | None:
        """Where on its host the site is served, if it says."""
        url = self.text("site_url")
        if not url:
            return None
        try:
            return urlsplit(url).path.rstrip("/") + "/"
        except ValueError:
            return None

    @cached_property
    def absolute_links_are_files(self) -> bool:
        """Whether MkDocs reads `/a.md` as a path from `docs_dir`, and rewrites it."""
        validation = table(self.settings.get("validation"))
        link_validation = validation | table(validation.get("links"))
        return link_validation.get("absolute_links") == "relative_to_docs"

    @cached_property
    def slug_style(self) -> str | None:
        """The name of the slug style, or None for a function that Sayso does not know."""
        return style_of(self.extensions.get("toc", {}).get("slugify"), default="ascii")

    @cached_property
    def dialect(self) -> MkDocsDialect:
        return MkDocsDialect(
            math="pymdownx.arithmatex" in self.extensions,
            extensions=tuple(sorted(self.extensions)),
            slug_style=self.slug_style or "lower",
            separator=str(self.extensions.get("toc", {}).get("separator") or "-"),
            templates=self.has_hooks or self._has_templates,
            include_tags=self._include_tags,
            portable="sayso" in self.plugins,
        )

    @property
    def is_monorepo(self) -> bool:
        return "monorepo" in self.plugins or "techdocs-core" in self.plugins

    @property
    def nav_file_names(self) -> list[str]:
        """The names of the files in which a folder sets its own navigation."""
        in_use = [plugin for plugin in _NAV_FILES_BY_PLUGIN if plugin in self.plugins]
        return [text_of(self.plugins[plugin].get("filename"), _NAV_FILES_BY_PLUGIN[plugin]) for plugin in in_use]

    @property
    def has_entries(self) -> bool:
        """Whether the configuration, or a navigation file, may name other files."""
        return bool(self.nav or self.redirect_targets or self.bases or self.nav_file_names)

    @property
    def has_hooks(self) -> bool:
        """Whether the site runs code of its own, which may add anything."""
        return bool(self.settings.get("hooks"))

    @property
    def also_published(self) -> list[str]:
        """The folders beyond `docs_dir` that Sayso's plugin publishes."""
        folders = self.plugins.get("sayso", {}).get("publish")
        if not isinstance(folders, list):
            return []
        return [posixpath.normpath(child(self.home, str(name))) for name in folders]

    def text(self, key: str) -> str:
        """Return a setting that is text, or "" if it is anything else."""
        return text_of(self.settings.get(key))

    def uses(self, *names: str) -> bool:
        """Return whether a plugin or extension has one of these in its name."""
        in_use = (*self.plugins, *self.extensions)
        return any(name in used for used in in_use for name in names)

    def place_of(self, path: str) -> str | None:
        """Return a path from the top of `docs_dir`, with the sub-sites merged in, or None if it is not there."""
        for folder, place in self._places:
            if path.startswith(folder) and not path.startswith("../", len(folder)):
                return place + path.removeprefix(folder)
        return None

    def paths_at(self, place: str) -> list[str]:
        """Return the paths that would be at a place of the merged `docs_dir`. Of those that exist, the first wins."""
        paths = [child(self.docs, place).rstrip("/")]
        for site in self.sub_sites:
            if f"{place}/".startswith(f"{site.place}/"):
                paths.insert(0, (site.docs + place.removeprefix(site.place)).lstrip("/"))
        return paths

    def publishes(self, path: str) -> bool:
        """Return whether a file is in `docs_dir`, and neither excluded nor a draft."""
        place = self.place_of(path)
        if place is None or self._excluded.match(place):
            return False
        return not any(fnmatchcase(place, glob) for glob in self._globs_of_exclude_plugin)

    @cached_property
    def _places(self) -> list[tuple[str, str]]:
        """Each folder of pages with its place on the site, innermost first. Both have a closing slash."""
        places = [(child(site.docs, ""), f"{site.place}/") for site in self.sub_sites]
        places.append((child(self.docs, ""), ""))
        return sorted(places, reverse=True)

    @property
    def _has_templates(self) -> bool:
        in_use = [name for name in (*self.plugins, *self.extensions) if name not in _FOLLOWED_INCLUDERS]
        return any(word in name for name in in_use for word in _TEMPLATING_PLUGINS)

    @property
    def _include_tags(self) -> IncludeTags | None:
        if "include-markdown" not in self.plugins:
            return None
        return include_tags(self.plugins["include-markdown"])

    @cached_property
    def _globs_of_exclude_plugin(self) -> list[str]:
        globs = as_list(self.plugins.get("exclude", {}).get("glob"))
        return [glob for glob in globs if isinstance(glob, str)]

    @cached_property
    def _excluded(self) -> Globs:
        patterns = list(_ALWAYS_EXCLUDED)
        for key in ("exclude_docs", "draft_docs"):
            for line in self.text(key).split("\n"):
                pattern, _, _comment = line.partition(" #")
                patterns.append(pattern)
        return Globs(patterns)


def config_of(renderer: Renderer) -> MkDocsConfig | None:
    """Return the renderer's configuration, if the renderer is MkDocs."""
    return renderer.config if isinstance(renderer.config, MkDocsConfig) else None


def url_of(place: str, *, directory_urls: bool = True) -> str:
    """Return where MkDocs serves a file of `docs_dir`, from the top of the site."""
    if not place.lower().endswith(PAGE_ENDINGS):
        return place
    stem, _ = posixpath.splitext(place)
    if basename(stem) in ("index", "README"):
        return child(parent(stem), "" if directory_urls else "index.html")
    return f"{stem}/" if directory_urls else f"{stem}.html"


def read_config(tree: FileTree, file: str) -> MkDocsConfig:
    """Return what a `mkdocs.yml` says, with what it inherits. Raises `Unreadable` or `ParseError`."""
    settings = read_settings(tree, file)
    home = parent(file)
    docs = tree.join(home, text_of(settings.values.get("docs_dir"), "docs"))
    if docs is None:
        docs = child(home, "docs")
    config = MkDocsConfig(
        docs=docs,
        home=home,
        settings=settings.values,
        file=file,
        nav=list(settings.entries("nav")),
        redirect_targets=list(settings.plugin_entries("redirects", "redirect_maps")),
        bases=list(settings.bases()),
    )
    if config.is_monorepo:
        config.sub_sites = list(monorepo.sub_sites(tree, home, config.nav))
    return config
