"""The table of renderers, and which of them shows which file of a project."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base import config
from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import basename, child, is_within, parent
from sayso.filetree import FileTree
from sayso.markdown.page import Defect
from sayso.renderers.contract import Renderer, RendererKind, StatedSettings
from sayso.renderers.docusaurus import renderer as docusaurus
from sayso.renderers.generic import renderer as generic
from sayso.renderers.github import renderer as github
from sayso.renderers.hugo import renderer as hugo
from sayso.renderers.jekyll import renderer as jekyll
from sayso.renderers.mdbook import renderer as mdbook
from sayso.renderers.mintlify import renderer as mintlify
from sayso.renderers.mkdocs import renderer as mkdocs
from sayso.renderers.obsidian import renderer as obsidian
from sayso.renderers.sphinx import renderer as sphinx
from sayso.renderers.starlight import renderer as starlight
from sayso.renderers.vitepress import renderer as vitepress

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

KINDS: "tuple[RendererKind[LinkSite], ...]" = (
    github,
    mkdocs,
    obsidian,
    docusaurus,
    mdbook,
    vitepress,
    starlight,
    hugo,
    jekyll,
    sphinx,
    mintlify,
    generic,
)
KINDS_BY_NAME = {kind.NAME: kind for kind in KINDS}

# People read these on GitHub, wherever they lie.
REPOSITORY_FILES = re.compile(
    r"(?:README|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT|SECURITY|LICENSE|AGENTS|CLAUDE|GEMINI|SKILL)\.md", re.IGNORECASE
)

_ALL_SIGNS = frozenset(sign for kind in KINDS for sign in kind.SIGNS)


class Renderers:
    """The renderers of one project. They are detected from its files, and `overrides` names others by folder."""

    def __init__(
        self, tree: FileTree, overrides: Mapping[str, str], stated: StatedSettings, is_excluded: Callable[[str], bool]
    ) -> None:
        self.github = github.GITHUB
        self.defects: dict[str, Defect] = {}  # of the sites' configuration files
        self._tree = tree
        self._root_is_overridden = "" in overrides
        self._claimed: dict[str, Renderer] = {}  # by the top folder of each site
        self._inherited: dict[str, Renderer] = {}  # by every folder that was asked about

        detected = []
        for folder in tree.folders:
            for name in sorted(_ALL_SIGNS.intersection(tree.listing(folder))):
                sign = child(folder, name)
                if not is_excluded(sign):
                    detected += self._detect(sign, stated)
        for renderer in sorted(detected, key=lambda renderer: renderer.is_fallback):
            self._claim(renderer)
        self._note_unused_settings(stated, detected)
        for folder in sorted(overrides):
            self._override(folder, overrides[folder])

    def __iter__(self) -> Iterator[Renderer]:
        return iter(self._claimed.values())

    def of(self, path: str) -> Renderer:
        """Return the renderer that shows a file."""
        folder = parent(path)
        renderer = self._inherited.get(folder)
        if renderer is None:
            renderer = self._inherited[folder] = self._enclosing(folder)

        if renderer is self.github:
            return self._of_stray_mdx if path.endswith(".mdx") else renderer
        if not renderer.shows(path):
            return self.github
        is_guessed_for_the_root = not folder and renderer.is_fallback and not self._root_is_overridden
        if is_guessed_for_the_root and REPOSITORY_FILES.fullmatch(path):
            return self.github
        return renderer

    def counterpart_of(self, renderer: Renderer) -> Renderer | None:
        """Return the renderer of the same kind and folder as one of another project, such as this before a move."""
        candidate = self._claimed.get(renderer.folder)
        if candidate is None or candidate.name != renderer.name:
            return None
        return candidate

    @cached_property
    def _of_stray_mdx(self) -> Renderer:
        """MDX is written for some site generator, even where none was detected."""
        return generic.default("")

    def _enclosing(self, folder: str) -> Renderer:
        """Return the renderer that has claimed this folder, or the nearest one above it."""
        while folder and folder not in self._claimed:
            if basename(folder) == "..":
                return self.github
            folder = parent(folder)
        return self._claimed.get(folder, self.github)

    def _detect(self, sign: str, stated: StatedSettings) -> list[Renderer]:
        """Return the renderers of the first kind that recognises a sign."""
        for kind in KINDS:
            if basename(sign) not in kind.SIGNS:
                continue
            try:
                renderers = list(kind.detect(self._tree, sign, stated))
            except (Unreadable, ParseError) as error:
                self.defects[sign] = _configuration_defect(error)
                if kind in (mkdocs, docusaurus):
                    return [generic.default(child(parent(sign), "docs"))]
                continue
            if renderers:
                return renderers
        return []

    def _note_unused_settings(self, stated: StatedSettings, detected: list[Renderer]) -> None:
        for file in stated.keys() - {renderer.config_file for renderer in detected}:
            self.defects[config.FILE_NAME] = Defect(
                kind="unreadable",
                line=1,
                message=f"`[generator]` states settings for `{file}`, which configures no site that was detected.",
                fix="Name the generator's configuration file by its path from the root, or remove the table.",
            )

    def _claim(self, renderer: Renderer) -> None:
        if renderer.is_fallback and self._enclosing(renderer.folder) is not self.github:
            return
        self._claimed[renderer.folder] = renderer

    def _override(self, folder: str, name: str) -> None:
        # A detected site of that very kind stays, since it brings its configuration.
        self._claimed = {
            claimed: renderer
            for claimed, renderer in self._claimed.items()
            if renderer.name == name or not is_within(claimed, folder)
        }
        if self._enclosing(folder).name != name:
            self._claimed[folder] = KINDS_BY_NAME[name].default(folder)


def _configuration_defect(error: Unreadable | ParseError) -> Defect:
    problem = error.reason if isinstance(error, Unreadable) else f"is not valid YAML: {error.message}"
    return Defect(kind="unreadable", line=error.line, message=f"The file {problem}.", fix=error.fix)
