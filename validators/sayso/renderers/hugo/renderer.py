"""Hugo as a `RendererKind`: how a site is detected and set up."""

import re
from typing import TYPE_CHECKING

from sayso.base.paths import basename, child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import ProjectView, Renderer, StatedSettings

if TYPE_CHECKING:
    from sayso.renderers.hugo.config import HugoConfig
    from sayso.renderers.site import LinkSite

NAME = "hugo"
SIGNS = frozenset(f"{name}.{ending}" for name in ("hugo", "config") for ending in ("toml", "yaml", "yml", "json"))

# Many programs have a `config.toml`. Hugo's has a name beside it that starts like one of these.
_NEIGHBOURS = ("content", "layouts", "themes", "archetypes", "static")
_OWN_FOLDERS = ("archetypes", "layouts/_default", "config/_default")
# No other program's `config.*` has these keys at its top. Zola writes `base_url`.
_OWN_KEY = (
    r"""(?im)^(?:[ \t]{0,4}"|\[{0,2})"""
    r"(?:baseURL|contentDir|languageCode|disableKinds|defaultContentLanguage|permalinks|markup|module\.\w+)"
    r""""?[ \t]*[=:\].]"""
)


def detect(tree: FileTree, sign: str, stated: StatedSettings) -> list[Renderer]:
    home = parent(sign)
    if f"/{home}".endswith("/config/_default"):
        home = parent(parent(home))
    elif basename(sign).startswith("config.") and not _may_be_hugos(tree, sign):
        return []
    from sayso.renderers.hugo.config import read_config

    config = read_config(tree, home, sign, stated)
    if config is None:
        return []
    folders = [folder for folder in config.own_content_folders() if tree.is_folder(folder)]
    return [_renderer(folder, config, has_navigation=folder == folders[0]) for folder in folders]


def default(folder: str) -> Renderer:
    from sayso.renderers.hugo.config import assumed_config

    return _renderer(folder, assumed_config(folder), has_navigation=False)


def link_site(project: ProjectView, renderer: Renderer) -> "LinkSite":
    from sayso.renderers.hugo.links import HugoLinkSite

    return HugoLinkSite(project, renderer)


def _may_be_hugos(tree: FileTree, file: str) -> bool:
    """Return whether a `config.*` has Hugo's neighbours, and its keys or a folder that only Hugo has."""
    home = parent(file)
    if not any(name.startswith(_NEIGHBOURS) for name in tree.listing(home)):
        return False
    if any(tree.is_folder(child(home, name)) for name in _OWN_FOLDERS):
        return True
    return re.search(_OWN_KEY, tree.text_or_nothing(file)) is not None


def _renderer(folder: str, config: "HugoConfig", *, has_navigation: bool) -> Renderer:
    from sayso.renderers.hugo.syntax import dialect_for

    return Renderer(
        name=NAME,
        title="Hugo",
        folder=folder,
        dialect=dialect_for(config),
        config=config,
        config_file=config.file,
        shows=config.shows,
        has_navigation=has_navigation,
        site_id=(NAME, config.file or folder),
    )
