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
from sayso.filetree import Tree
from sayso.markdown import inert_yaml
from sayso.markdown.page import Link
from sayso.renderers.contract import Renderer
from sayso.renderers.mkdocs.syntax import MkDocs

# What Sayso's own plugin turns on, and where it puts the pages that it generates.
# What the plugin turns on, each with a pattern that finds its syntax.
PLUGIN_EXTENSIONS = {
    "footnotes": r"\[\^",
    "md_in_html": "markdown",
    "pymdownx.superfences": r"[ \t>](?:```|~~~)",
    "pymdownx.tasklist": r"\[[ xX]\]",
    "pymdownx.tilde": "~~",
}
GENERATED_FOLDER = "sayso"

_EXTRA = ("attr_list", "def_list", "footnotes", "md_in_html")
# What a folder is taken to use when it is declared to be MkDocs and has no configuration.
_USUAL = (*_EXTRA, "admonition", "pymdownx.details", "pymdownx.snippets", "pymdownx.tabbed")
_TEMPLATING = ("macros", "mkdocstrings", "include", "markdownextradata", "mkdocs-click", "mkdocs-typer", "table-reader")
_MAX_INHERITANCE = 16


@dataclass
class MkDocsSite:
    docs: str
    home: str = ""  # the folder of the configuration, where MkDocs is run
    settings: Mapping[str, Any] = field(default_factory=lambda: {"markdown_extensions": list(_USUAL)})
    file: str = ""
    nav: list[Link] = field(default_factory=list)

    @cached_property
    def extensions(self) -> dict[str, dict[str, Any]]:
        named = _by_name(self.settings.get("markdown_extensions"), "markdown.extensions.")
        bundled = _EXTRA if "extra" in named or "pymdownx.extra" in named else ()
        return {name: {} for name in (*bundled, *(PLUGIN_EXTENSIONS if "sayso" in self.plugins else ()))} | named

    @cached_property
    def plugins(self) -> dict[str, dict[str, Any]]:
        return _by_name(self.settings.get("plugins"), "material/")

    @cached_property
    def directory_urls(self) -> bool:
        return _plain(self.settings.get("use_directory_urls")) not in (False, "no", "off") and (
            "offline" not in self.plugins or "enabled" in self.plugins["offline"]
        )

    @cached_property
    def base_path(self) -> str | None:
        """Where on its host the site is served, if it says."""
        try:
            return urlsplit(url).path.rstrip("/") + "/" if (url := self.text("site_url")) else None
        except ValueError:
            return None

    @cached_property
    def absolute_links_are_files(self) -> bool:
        validation = _table(self.settings.get("validation"))
        return (validation | _table(validation.get("links"))).get("absolute_links") == "relative_to_docs"

    @cached_property
    def snippet_folders(self) -> list[str]:
        """From `home`."""
        bases = self.extensions.get("pymdownx.snippets", {}).get("base_path", ".")
        docs = self.text("docs_dir") or "docs"
        folders = [str(_plain(base) or docs) for base in (bases if isinstance(bases, list) else [bases])]
        return [folder.replace("$config_dir", ".").replace("$docs_dir", docs) for folder in folders]

    @cached_property
    def appended(self) -> list[str]:
        names = self.extensions.get("pymdownx.snippets", {}).get("auto_append")
        return [str(name) for name in names] if isinstance(names, list) else []

    @cached_property
    def slugify(self) -> str | None:
        """The name of the slug style, or None for a function that Sayso does not know."""
        setting = _table(self.extensions.get("toc", {}).get("slugify"))
        function = str(setting.get(inert_yaml.TAG, ".toc.slugify"))
        if function.endswith("pymdownx.slugs.slugify"):
            return str(_table(_table(setting.get("value")).get("kwds")).get("case", "none"))
        styles = {".toc.slugify": "ascii", ".toc.slugify_unicode": "unicode", "pymdownx.slugs.uslugify": "lower"}
        return next((style for ending, style in styles.items() if function.endswith(ending)), None)

    @cached_property
    def dialect(self) -> MkDocs:
        return MkDocs(
            math="pymdownx.arithmatex" in self.extensions,
            extensions=tuple(sorted(self.extensions)),
            slugify=self.slugify or "lower",
            separator=str(self.extensions.get("toc", {}).get("separator") or "-"),
            templates=self.uses(*_TEMPLATING) or bool(self.settings.get("hooks")),
        )

    @property
    def also_published(self) -> list[str]:
        """The folders beyond `docs_dir` that Sayso's plugin publishes."""
        folders = self.plugins.get("sayso", {}).get("publish")
        return [
            posixpath.normpath(child(self.home, str(name))) for name in (folders if isinstance(folders, list) else ())
        ]

    def text(self, key: str) -> str:
        value = _plain(self.settings.get(key))
        return value if isinstance(value, str) else ""

    def uses(self, *names: str) -> bool:
        """Whether a plugin or extension has one of these in its name."""
        return any(name in used for used in (*self.plugins, *self.extensions) for name in names)

    def publishes(self, path: str) -> bool:
        inside = path.removeprefix(child(self.docs, ""))
        return (inside != path or not self.docs) and not inside.startswith("../") and not self._excluded.match(inside)

    @cached_property
    def _excluded(self) -> Globs:
        lines = [line for key in ("exclude_docs", "draft_docs") for line in self.text(key).split("\n")]
        return Globs([".*", "/templates/", *(line.partition(" #")[0] for line in lines)])


def config_of(renderer: Renderer) -> MkDocsSite | None:
    """Return the renderer's configuration, if the renderer is MkDocs."""
    return renderer.config if isinstance(renderer.config, MkDocsSite) else None


def url_of(place: str, *, directory_urls: bool = True) -> str:
    """Where MkDocs serves a file of `docs_dir`, from the top of the site."""
    if not place.lower().endswith((".md", ".markdown", ".mdown", ".mkd")):
        return place
    stem = posixpath.splitext(place)[0]
    if basename(stem) in ("index", "README"):
        return child(parent(stem), "" if directory_urls else "index.html")
    return f"{stem}/" if directory_urls else f"{stem}.html"


def read_config(tree: Tree, file: str) -> MkDocsSite:
    """Raises `Unreadable` or `ParseError`."""
    own = _load(tree, file)
    settings, source = own.value, file
    for _ in range(_MAX_INHERITANCE):
        base = tree.join(parent(source), str(settings.pop("INHERIT"))) if "INHERIT" in settings else None
        if base is None or not tree.is_file(base):
            break
        settings, source = _merged(_load(tree, base).value, settings), base
    home = parent(file)
    docs = tree.join(home, str(_plain(settings.get("docs_dir")) or "docs"))
    nav = list(_nav_links(own.value.get("nav"), "nav", own.lines))
    return MkDocsSite(child(home, "docs") if docs is None else docs, home, settings, file, nav)


def _load(tree: Tree, file: str) -> inert_yaml.Yaml:
    loaded = inert_yaml.load(read_text(tree.location(file)).text, configuration=True)
    if loaded.value is not None and not isinstance(loaded.value, dict):
        raise ParseError("it is not a set of keys", 1, "Start with `site_name: ...`.")
    return loaded._replace(value=loaded.value or {})


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in own if isinstance(own[key], dict) and isinstance(base.get(key), dict)}
    return base | own | {key: _merged(base[key], own[key]) for key in both}


def _nav_links(entry: Any, path: str, lines: dict[str, int]) -> Iterator[Link]:
    if isinstance(entry, str):
        line = lines.get(path, 1)
        yield Link("link", entry, line, 1, line, 1, entry)
    elif isinstance(entry, list) or (isinstance(entry, dict) and inert_yaml.TAG not in entry):
        for key, item in enumerate(entry) if isinstance(entry, list) else entry.items():
            yield from _nav_links(item, f"{path}/{key}", lines)


def _by_name(entries: Any, prefix: str) -> dict[str, dict[str, Any]]:
    """Extensions and plugins come as a list of names, a list of one-key tables, or one table."""
    named: dict[str, Any] = {}
    for entry in entries if isinstance(entries, list) else [entries or {}]:
        named |= entry if isinstance(entry, dict) else {str(entry): None}
    return {name.removeprefix(prefix): _table(options) for name, options in named.items()}


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _plain(value: Any) -> Any:
    """A tagged value without its tag. For `!ENV` that is the default: the answer must not depend on the machine."""
    if not isinstance(value, dict) or inert_yaml.TAG not in value:
        return value
    if value[inert_yaml.TAG] == "!ENV":
        return value["value"][-1] if isinstance(value["value"], list) and len(value["value"]) > 1 else None
    return value["value"]
