"""What can be read off a Docusaurus configuration without running it."""

import re
from dataclasses import dataclass

from sayso.base.files import read_text
from sayso.base.paths import child, parent
from sayso.filetree import Tree

_COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)
_DOCS_OPTIONS = re.compile(r"\bdocs['\"]?\s*:\s*\{(.*?)(?:\b(?:blog|theme|pages)['\"]?\s*:|\Z)", re.DOTALL)


@dataclass(frozen=True)
class DocusaurusConfig:
    home: str
    docs: str
    docs_route: str = "/docs"
    base_url: str = "/"
    trailing_slash: bool = False
    static: tuple[str, ...] = ("static",)
    has_plugins: bool = True  # which may add routes anywhere
    generates_docs: bool = False  # a plugin adds routes among those of the docs


def read_config(tree: Tree, file: str) -> DocusaurusConfig:
    """Raises `Unreadable`."""
    home = parent(file)
    source = _COMMENT.sub("", read_text(tree.location(file)).text)
    options = " ".join(_DOCS_OPTIONS.findall(source))  # the theme has a `docs` table too
    docs = tree.join(home, _text("path", options, "docs"))
    static = re.search(r"staticDirectories\s*:\s*\[([^\]]*)", source)
    return DocusaurusConfig(
        home,
        docs if docs is not None and tree.is_folder(docs) else child(home, "docs"),
        docs_route=f"/{_text('routeBasePath', options, 'docs').strip('/')}".rstrip("/"),
        base_url=_text("baseUrl", source, "/"),
        trailing_slash=bool(re.search(r"trailingSlash\s*:\s*true", source)),
        static=tuple(re.findall(r"['\"]([^'\"]+)['\"]", static[1])) if static else ("static",),
        has_plugins=bool(re.search(r"\b(?:plugins|themes)['\"]?\s*:\s*(?!\s|\[\s*\])", source)),
        generates_docs=bool(re.search(r"redirects|openapi|typedoc|content-docs['\"]\s*,|remote-content", source)),
    )


def _text(key: str, source: str, default: str) -> str:
    found = re.search(rf"\b{key}['\"]?\s*:\s*['\"`]([^'\"`$]*)['\"`]", source)
    return found[1] if found else default
