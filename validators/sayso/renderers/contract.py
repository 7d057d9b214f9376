"""What a renderer's folder offers to the rest of Sayso, and what it may ask of a project."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from sayso.base.cache import digest
from sayso.base.config import Config
from sayso.base.files import TextFile
from sayso.filetree import FileTree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page

LinkSite_co = TypeVar("LinkSite_co", covariant=True)
# By configuration file, the values that `[generator]` in `sayso.toml` states for it.
StatedSettings = Mapping[str, Mapping[str, Any]]


def _every_file(path: str) -> bool:
    return True


@dataclass(frozen=True, eq=False, kw_only=True)
class Renderer:
    """One renderer, as it is set up for one folder of a project."""

    name: str
    title: str  # as its makers write it
    folder: str
    dialect: Dialect
    # What was read from the site's configuration. Cached verdicts are kept until its `repr` changes.
    config: object = None
    # The file that holds that configuration, where a move of the folder must be followed by hand.
    config_file: str = ""
    # Whether it shows a file of its folder. The others are read on GitHub.
    # What other files say about that must be in `config` too, or cached verdicts would outlive it.
    shows: Callable[[str], bool] = _every_file
    # Whether the configuration holds links of its own, which the link site's `navigation` judges.
    has_navigation: bool = False
    # A fallback never takes a folder away from another renderer.
    is_fallback: bool = False
    # Renderers with the same `site_id` are folders of one site, and share a link site.
    site_id: Hashable = None

    @cached_property
    def key(self) -> str:
        """The key under which pages that were parsed in this renderer's dialect are cached."""
        return digest(repr(self.dialect))


class RendererLookup(Protocol):
    """Which renderer shows which file."""

    @property
    def github(self) -> Renderer: ...

    def of(self, path: str) -> Renderer: ...


class ProjectView(Protocol):
    """The part of a project that a link site reads."""

    @property
    def tree(self) -> FileTree: ...

    @property
    def config(self) -> Config: ...

    @property
    def renderers(self) -> RendererLookup: ...

    @property
    def documents(self) -> Mapping[str, Renderer]: ...

    def page(self, path: str) -> Page: ...

    def page_as(self, path: str, renderer: Renderer) -> Page: ...

    def read(self, path: str) -> TextFile: ...

    def text_or_nothing(self, path: str) -> str: ...


class RendererKind(Protocol[LinkSite_co]):
    """What the module `renderer.py` in a renderer's folder provides.

    Every run imports these modules, so each imports the rest of its folder only in the function that needs it.
    """

    @property
    def NAME(self) -> str:  # noqa: N802 (a module's constant)
        """The value of the setting `dialect` that chooses this renderer."""

    @property
    def SIGNS(self) -> Set[str]:  # noqa: N802 (a module's constant)
        """The names of the files and folders that suggest a site of this kind."""

    def detect(self, tree: FileTree, sign: str, stated: StatedSettings) -> Iterable[Renderer]:
        """Return a renderer for each folder of the site that the path `sign` stands for, if there is such a site.

        Raises `Unreadable` or `ParseError` if the site's configuration is damaged.
        """

    def default(self, folder: str) -> Renderer:
        """Return the renderer for a folder that comes with no configuration."""

    def link_site(self, project: ProjectView, renderer: Renderer) -> LinkSite_co:
        """Return the `site.LinkSite` that follows links as this renderer does."""
