"""The `RendererKind` for site generators that Sayso can recognise, but whose rules it does not know."""

from typing import TYPE_CHECKING

from sayso.base.paths import basename, child, parent
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite


def _scripts(stem: str) -> list[str]:
    return [f"{stem}.{ending}" for ending in ("js", "ts", "mjs", "cjs", "mts")]


# For each sign of a generator, the folder beside it that holds the pages. "" is the sign's own folder.
_PAGES_FOLDERS = {
    **dict.fromkeys(_scripts("astro.config"), "src"),
    **dict.fromkeys(_scripts("eleventy.config"), ""),
    **dict.fromkeys(_scripts("gatsby-config"), ""),
    **dict.fromkeys(_scripts("next.config"), "content"),
    **dict.fromkeys(_scripts("nuxt.config"), "content"),
    **dict.fromkeys(("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml"), "content"),
    "_index.md": "",  # Hugo
    "_config.yml": "",  # Jekyll
    "_quarto.yml": "",
    "_sidebar.md": "",  # Docsify
    "_Sidebar.md": "",  # a GitHub wiki
    ".eleventy.js": "",
    ".gitbook.yaml": "",
    ".vitepress": "",
    ".vuepress": "",
    "book.toml": "src",  # mdBook
    "conf.py": "",  # Sphinx
    "docfx.json": "",
    "mint.json": "",  # Mintlify
    "myst.yml": "",
    "pelicanconf.py": "content",
    "zensical.toml": "docs",
}
# Many programs have a `conf.py`. Sphinx's has one of these beside it.
_SPHINX_INDEXES = frozenset({"index.md", "index.rst"})

NAME = "generic"
SIGNS = frozenset(_PAGES_FOLDERS)


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    if tree.find(sign).kind not in (EntryKind.FILE, EntryKind.FOLDER):
        return []
    home = parent(sign)
    name = basename(sign)
    if name == "conf.py" and _SPHINX_INDEXES.isdisjoint(tree.listing(home)):
        return []
    pages_folder = child(home, _PAGES_FOLDERS[name]).rstrip("/")
    if not tree.is_folder(pages_folder):
        return []
    return [default(pages_folder)]


def default(folder: str) -> Renderer:
    from sayso.renderers.generic.syntax import GenericDialect

    return Renderer(name=NAME, title="an unknown generator", folder=folder, dialect=GenericDialect(), is_fallback=True)


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.generic.links import GenericLinkSite

    return GenericLinkSite(project, renderer)
