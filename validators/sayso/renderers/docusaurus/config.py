"""What can be read off a Docusaurus configuration without running it."""

import re
from dataclasses import dataclass

from sayso.base.files import read_text
from sayso.base.paths import child, parent
from sayso.filetree import FileTree

_COMMENT = re.compile(r"^[ \t]*//.*$", re.MULTILINE)
# From `docs: {` to the preset's next table.
_DOCS_OPTIONS = re.compile(r"\bdocs['\"]?\s*:\s*\{(.*?)(?:\b(?:blog|theme|pages)['\"]?\s*:|\Z)", re.DOTALL)
_STATIC_DIRECTORIES = re.compile(r"staticDirectories\s*:\s*\[(?P<items>[^\]]*)")
_STRING = re.compile(r"['\"]([^'\"]+)['\"]")
_TRAILING_SLASH = re.compile(r"trailingSlash\s*:\s*true")
_SOME_PLUGINS_OR_THEMES = re.compile(r"\b(?:plugins|themes)['\"]?\s*:\s*(?!\s|\[\s*\])")
_PLUGIN_THAT_ADDS_DOCS = re.compile(r"redirects|openapi|typedoc|content-docs['\"]\s*,|remote-content")


@dataclass(frozen=True, kw_only=True)
class DocusaurusConfig:
    """Where a site keeps its files, and at which routes it serves them."""

    home: str  # the folder of the configuration
    docs: str
    docs_route: str = "/docs"
    base_url: str = "/"
    trailing_slash: bool = False
    static: tuple[str, ...] = ("static",)
    has_plugins: bool = True  # which may add routes anywhere
    generates_docs: bool = False  # a plugin adds routes among those of the docs


def read_config(tree: FileTree, file: str) -> DocusaurusConfig:
    """Return what a `docusaurus.config.*` file says. Raises `Unreadable`."""
    home = parent(file)
    source = _COMMENT.sub("", read_text(tree.location(file)).text)
    docs_options = " ".join(_DOCS_OPTIONS.findall(source))  # the theme has a `docs` table too
    docs = tree.join(home, _string_option(docs_options, "path", default="docs"))
    if docs is None or not tree.is_folder(docs):
        docs = child(home, "docs")
    route_base = _string_option(docs_options, "routeBasePath", default="docs").strip("/")
    return DocusaurusConfig(
        home=home,
        docs=docs,
        docs_route=f"/{route_base}".rstrip("/"),
        base_url=_string_option(source, "baseUrl", default="/"),
        trailing_slash=bool(_TRAILING_SLASH.search(source)),
        static=_static_folders(source),
        has_plugins=bool(_SOME_PLUGINS_OR_THEMES.search(source)),
        generates_docs=bool(_PLUGIN_THAT_ADDS_DOCS.search(source)),
    )


def _static_folders(source: str) -> tuple[str, ...]:
    setting = _STATIC_DIRECTORIES.search(source)
    if not setting:
        return ("static",)
    return tuple(_STRING.findall(setting["items"]))


def _string_option(source: str, key: str, *, default: str) -> str:
    """Return the value of `key`, where that is a plain string literal."""
    option = re.search(rf"\b{key}['\"]?\s*:\s*['\"`](?P<value>[^'\"`$]*)['\"`]", source)
    return option["value"] if option else default
