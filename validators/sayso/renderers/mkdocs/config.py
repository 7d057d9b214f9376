"""What `mkdocs.yml` says about a site. The file is data here: no tag, plugin or hook in it runs."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from sayso.base.errors import ParseError
from sayso.base.files import read_text
from sayso.base.globs import Globs
from sayso.base.paths import basename, child, parent
from sayso.filetree import FileTree
from sayso.markdown import inert_yaml
from sayso.markdown.page import Link
from sayso.renderers.contract import Renderer
from sayso.renderers.mkdocs.syntax import MkDocsDialect

# The extensions that Sayso's own plugin turns on, each with a pattern that finds its syntax.
PLUGIN_EXTENSIONS = {
    "footnotes": r"\[\^",
    "md_in_html": "markdown",
    "pymdownx.superfences": r"[ \t>](?:```|~~~)",
    "pymdownx.tasklist": r"\[[ xX]\]",
    "pymdownx.tilde": "~~",
}
# Where that plugin puts the pages that it generates.
GENERATED_FOLDER = "sayso"

_EXTENSIONS_IN_EXTRA = ("attr_list", "def_list", "footnotes", "md_in_html")
# What a folder is taken to use when it is declared to be MkDocs and has no configuration.
_USUAL_EXTENSIONS = (*_EXTENSIONS_IN_EXTRA, "admonition", "pymdownx.details", "pymdownx.snippets", "pymdownx.tabbed")
_TEMPLATING_PLUGINS = (
    "macros",
    "mkdocstrings",
    "include",
    "markdownextradata",
    "mkdocs-click",
    "mkdocs-typer",
    "table-reader",
)
# By the end of a slugify function's name, the style of its slugs.
_SLUG_STYLES = {".toc.slugify": "ascii", ".toc.slugify_unicode": "unicode", "pymdownx.slugs.uslugify": "lower"}
_ALWAYS_EXCLUDED = (".*", "/templates/")
_PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkd")
_MAX_INHERITANCE = 16


@dataclass(kw_only=True)
class MkDocsConfig:
    """The configuration of one MkDocs site."""

    docs: str
    home: str = ""  # the folder of the configuration, where MkDocs is run
    settings: Mapping[str, Any] = field(default_factory=lambda: {"markdown_extensions": list(_USUAL_EXTENSIONS)})
    file: str = ""
    nav: list[Link] = field(default_factory=list)

    @cached_property
    def extensions(self) -> dict[str, dict[str, Any]]:
        """The options of each Markdown extension that is on, whether it is listed or implied."""
        listed = _options_by_name(self.settings.get("markdown_extensions"), prefix="markdown.extensions.")
        implied: list[str] = []
        if "extra" in listed or "pymdownx.extra" in listed:
            implied += _EXTENSIONS_IN_EXTRA
        if "sayso" in self.plugins:
            implied += PLUGIN_EXTENSIONS
        return {name: {} for name in implied} | listed

    @cached_property
    def plugins(self) -> dict[str, dict[str, Any]]:
        """The options of each plugin."""
        return _options_by_name(self.settings.get("plugins"), prefix="material/")

    @cached_property
    def directory_urls(self) -> bool:
        """Whether `a.md` is served at `a/` rather than at `a.html`."""
        if _untagged(self.settings.get("use_directory_urls")) in (False, "no", "off"):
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
        validation = _table(self.settings.get("validation"))
        link_validation = validation | _table(validation.get("links"))
        return link_validation.get("absolute_links") == "relative_to_docs"

    @cached_property
    def snippet_folders(self) -> list[str]:
        """The folders in which snippets are looked for, from `home`."""
        bases = self.extensions.get("pymdownx.snippets", {}).get("base_path", ".")
        docs = self.text("docs_dir") or "docs"
        folders = [str(_untagged(base) or docs) for base in _as_list(bases)]
        return [folder.replace("$config_dir", ".").replace("$docs_dir", docs) for folder in folders]

    @cached_property
    def appended_snippets(self) -> list[str]:
        """The snippets that are added to the end of every page."""
        names = self.extensions.get("pymdownx.snippets", {}).get("auto_append")
        if not isinstance(names, list):
            return []
        return [str(name) for name in names]

    @cached_property
    def slug_style(self) -> str | None:
        """The name of the slug style, or None for a function that Sayso does not know."""
        setting = _table(self.extensions.get("toc", {}).get("slugify"))
        function = str(setting.get(inert_yaml.TAG, ".toc.slugify"))
        if function.endswith("pymdownx.slugs.slugify"):
            call = _table(setting.get("value"))
            keywords = _table(call.get("kwds"))
            return str(keywords.get("case", "none"))
        for ending, style in _SLUG_STYLES.items():
            if function.endswith(ending):
                return style
        return None

    @cached_property
    def dialect(self) -> MkDocsDialect:
        return MkDocsDialect(
            math="pymdownx.arithmatex" in self.extensions,
            extensions=tuple(sorted(self.extensions)),
            slug_style=self.slug_style or "lower",
            separator=str(self.extensions.get("toc", {}).get("separator") or "-"),
            templates=self.uses(*_TEMPLATING_PLUGINS) or self.has_hooks,
        )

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
        value = _untagged(self.settings.get(key))
        return value if isinstance(value, str) else ""

    def uses(self, *names: str) -> bool:
        """Return whether a plugin or extension has one of these in its name."""
        in_use = (*self.plugins, *self.extensions)
        return any(name in used for used in in_use for name in names)

    def publishes(self, path: str) -> bool:
        """Return whether a file is in `docs_dir`, and neither excluded nor a draft."""
        prefix = child(self.docs, "")
        if not path.startswith(prefix):
            return False
        inside = path.removeprefix(prefix)
        return not inside.startswith("../") and not self._excluded.match(inside)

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
    if not place.lower().endswith(_PAGE_ENDINGS):
        return place
    stem, _ = posixpath.splitext(place)
    if basename(stem) in ("index", "README"):
        return child(parent(stem), "" if directory_urls else "index.html")
    return f"{stem}/" if directory_urls else f"{stem}.html"


def read_config(tree: FileTree, file: str) -> MkDocsConfig:
    """Return what a `mkdocs.yml` says, with what it inherits. Raises `Unreadable` or `ParseError`."""
    own = _load(tree, file)
    settings = _with_inherited(tree, file, own.value)
    home = parent(file)
    docs = tree.join(home, str(_untagged(settings.get("docs_dir")) or "docs"))
    if docs is None:
        docs = child(home, "docs")
    nav = list(_nav_links(own.value.get("nav"), "nav", own.lines))
    return MkDocsConfig(docs=docs, home=home, settings=settings, file=file, nav=nav)


def _load(tree: FileTree, file: str) -> inert_yaml.Yaml:
    loaded = inert_yaml.load(read_text(tree.location(file)).text, configuration=True)
    if loaded.value is not None and not isinstance(loaded.value, dict):
        raise ParseError("it is not a set of keys", 1, "Start with `site_name: ...`.")
    return loaded._replace(value=loaded.value or {})


def _with_inherited(tree: FileTree, file: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Follow the chain of `INHERIT` keys that starts in the settings of `file`."""
    for _ in range(_MAX_INHERITANCE):
        if "INHERIT" not in settings:
            break
        base_file = tree.join(parent(file), str(settings.pop("INHERIT")))
        if base_file is None or not tree.is_file(base_file):
            break
        settings = _merged(_load(tree, base_file).value, settings)
        file = base_file
    return settings


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Return `base` overlaid with `own`. Tables are merged, and everything else is replaced."""
    merged = base | own
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
    return merged


def _nav_links(entry: Any, key_path: str, lines: dict[str, int]) -> Iterator[Link]:
    if isinstance(entry, str):
        yield Link.on_line("link", entry, lines.get(key_path, 1))
    elif isinstance(entry, list):
        for index, item in enumerate(entry):
            yield from _nav_links(item, f"{key_path}/{index}", lines)
    elif isinstance(entry, dict) and inert_yaml.TAG not in entry:
        for title, item in entry.items():
            yield from _nav_links(item, f"{key_path}/{title}", lines)


def _options_by_name(entries: Any, *, prefix: str) -> dict[str, dict[str, Any]]:
    """Extensions and plugins come as a list of names, a list of one-key tables, or one table."""
    named: dict[str, Any] = {}
    for entry in _as_list(entries or []):
        if isinstance(entry, dict):
            named.update(entry)
        else:
            named[str(entry)] = None
    return {name.removeprefix(prefix): _table(options) for name, options in named.items()}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _untagged(value: Any) -> Any:
    """Return a value without its YAML tag."""
    if not isinstance(value, dict) or inert_yaml.TAG not in value:
        return value
    content = value["value"]
    if value[inert_yaml.TAG] != "!ENV":
        return content
    # `!ENV [NAME, default]` gives its default: the answer must not depend on the machine.
    has_default = isinstance(content, list) and len(content) > 1
    return content[-1] if has_default else None
