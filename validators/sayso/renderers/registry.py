"""Which renderer shows which file, detected from the repository."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import basename, child, is_within, parent
from sayso.filetree import Kind, Tree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Defect
from sayso.renderers.generic.syntax import Generic

if TYPE_CHECKING:
    from sayso.renderers.docusaurus.config import DocusaurusSite
    from sayso.renderers.mkdocs.config import MkDocsSite

# People read these on GitHub, wherever they lie.
REPOSITORY_FILES = re.compile(
    r"(?:README|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT|SECURITY|LICENSE|AGENTS|CLAUDE|GEMINI|SKILL)\.md", re.IGNORECASE
)

_SCRIPTS = ("js", "ts", "mjs", "cjs", "mts")
_MKDOCS = ("mkdocs.yml", "mkdocs.yaml")
_DOCUSAURUS = tuple(f"docusaurus.config.{ending}" for ending in _SCRIPTS)
# What gives another generator away, and the folder beside it that holds its pages.
_OTHER_GENERATORS = {
    **dict.fromkeys(("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml", "pelicanconf.py"), "content"),
    **dict.fromkeys(("_index.md", "_config.yml", "_quarto.yml", "docfx.json", "mint.json", "myst.yml"), ""),
    **dict.fromkeys((".vitepress", ".vuepress", ".eleventy.js", ".gitbook.yaml", "_sidebar.md", "_Sidebar.md"), ""),
    **{f"{name}.{ending}": "" for name in ("eleventy.config", "gatsby-config") for ending in _SCRIPTS},
    **{f"{name}.config.{ending}": "content" for name in ("next", "nuxt") for ending in _SCRIPTS},
    **{f"astro.config.{ending}": "src" for ending in _SCRIPTS},
    "book.toml": "src",
    "zensical.toml": "docs",
}
_SIGNS = frozenset((*_MKDOCS, *_DOCUSAURUS, *_OTHER_GENERATORS, ".obsidian", "conf.py"))


@dataclass(frozen=True, eq=False)
class Renderer:
    name: str
    folder: str
    dialect: Dialect
    mkdocs: "MkDocsSite | None" = None
    docusaurus: "DocusaurusSite | None" = None

    @cached_property
    def key(self) -> str:
        return f"{crc32(repr(self.dialect).encode()):x}"


class Renderers:
    def __init__(self, tree: Tree, overrides: Mapping[str, str], is_excluded: Callable[[str], bool]) -> None:
        self._tree = tree
        self.github = Renderer("github", "", Dialect())
        self.defects: dict[str, Defect] = {}  # of the sites' configuration files
        self._generic = Renderer("generic", "", Generic())
        self._claimed: dict[str, Renderer] = {}
        self._inherited: dict[str, Renderer] = {}
        self._overridden = list(overrides)
        for folder in tree.folders:
            signs = {sign for sign in _SIGNS.intersection(tree.listing(folder)) if not is_excluded(child(folder, sign))}
            for renderer in self._detect(folder, signs) if signs else ():
                if renderer.name != "generic" or self._around(renderer.folder) is self.github:
                    self._claimed[renderer.folder] = renderer
        for folder in sorted(overrides):
            self._override(folder, overrides[folder])

    def __iter__(self) -> Iterator[Renderer]:
        return iter(self._claimed.values())

    def of(self, path: str) -> Renderer:
        folder = parent(path)
        renderer = self._inherited.get(folder) or self._inherited.setdefault(folder, self._around(folder))
        if renderer is self.github:
            return self._generic if path.endswith(".mdx") else renderer
        if renderer.name == "obsidian" and "/." in f"/{path.removeprefix(renderer.folder)}":
            return self.github  # Obsidian does not look into dot-folders
        if renderer.mkdocs and not renderer.mkdocs.publishes(path):
            return self.github
        guessed_for_the_root = not folder and renderer.name == "generic" and "" not in self._overridden
        return self.github if guessed_for_the_root and REPOSITORY_FILES.fullmatch(path) else renderer

    def _around(self, folder: str) -> Renderer:
        while folder and folder not in self._claimed:
            if basename(folder) == "..":
                return self.github
            folder = parent(folder)
        return self._claimed.get(folder, self.github)

    def _detect(self, folder: str, signs: set[str]) -> Iterator[Renderer]:
        tree = self._tree
        if ".obsidian" in signs:  # often ignored by git, and a sign all the same
            yield _default("obsidian", folder)
        for sign in sorted(signs):
            file = child(folder, sign)
            if tree.find(file).kind not in (Kind.FILE, Kind.FOLDER):
                continue
            try:
                if sign in _MKDOCS and tree.is_file(file):
                    yield _mkdocs(tree, file)
                elif sign in _DOCUSAURUS:
                    yield from _docusaurus(tree, file)
            except (Unreadable, ParseError) as error:
                problem = error.reason if isinstance(error, Unreadable) else f"is not valid YAML: {error.message}"
                self.defects[file] = Defect("unreadable", error.line, f"The file {problem}.", error.fix)
                yield _default("generic", child(folder, "docs"))
            pages = _OTHER_GENERATORS.get(sign)
            if sign == "conf.py" and {"index.md", "index.rst"} & tree.listing(folder).keys():
                pages = ""
            if pages is not None and tree.is_folder(content := child(folder, pages).rstrip("/")):
                yield _default("generic", content)

    def _override(self, folder: str, name: str) -> None:
        """A detected site of that very kind stays, since it brings its configuration."""
        self._claimed = {
            at: renderer for at, renderer in self._claimed.items() if renderer.name == name or not is_within(at, folder)
        }
        if self._around(folder).name != name:
            self._claimed[folder] = self.github if name == "github" else _default(name, folder)


def _mkdocs(tree: Tree, file: str) -> Renderer:
    from sayso.renderers.mkdocs import config as mkdocs_site

    site = mkdocs_site.read(tree, file)
    return Renderer("mkdocs", site.docs, site.dialect, mkdocs=site)


def _docusaurus(tree: Tree, file: str) -> Iterator[Renderer]:
    from sayso.renderers.docusaurus import config as docusaurus_site
    from sayso.renderers.docusaurus.syntax import Mdx

    site = docusaurus_site.read(tree, file)
    for folder in (site.docs, *(child(site.home, name) for name in ("blog", "src/pages", "versioned_docs", "i18n"))):
        yield Renderer("docusaurus", folder, Mdx(), docusaurus=site)


def _default(name: str, folder: str) -> Renderer:
    """The renderer for a folder that comes with no configuration."""
    if name == "mkdocs":
        from sayso.renderers.mkdocs.config import MkDocsSite

        site = MkDocsSite(folder)
        return Renderer(name, folder, site.dialect, mkdocs=site)
    if name == "docusaurus":
        from sayso.renderers.docusaurus.config import DocusaurusSite
        from sayso.renderers.docusaurus.syntax import Mdx

        return Renderer(name, folder, Mdx(), docusaurus=DocusaurusSite(parent(folder), folder, generates_docs=True))
    if name == "obsidian":
        from sayso.renderers.obsidian.syntax import Obsidian

        return Renderer(name, folder, Obsidian())
    return Renderer(name, folder, Generic())
