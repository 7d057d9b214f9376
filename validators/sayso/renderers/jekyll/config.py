"""Reading `_config.yml`, and telling Jekyll's from those of other tools."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.base.files import Unreadable
from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.markdown import inert_yaml
from sayso.renderers.contract import StatedSettings
from sayso.renderers.jekyll import plugins

_KEYS_OF_HEXO_AND_JUPYTER_BOOK = frozenset({"source_dir", "public_dir", "new_post_name", "execute", "sphinx"})
_FOLDERS_OF_A_SITE = frozenset({"_layouts", "_posts", "_includes", "_data"})
# Jupyter Book, Hexo and its themes, a site that turns Jekyll off, and generators that often succeed GitHub Pages.
_SIGNS_OF_ANOTHER_TOOL = frozenset(
    {"_toc.yml", "scaffolds", "layout", ".nojekyll", "conf.py", "mkdocs.yml", ".vitepress", "_sidebar.md"}
)
_FRONT_MATTER_START = re.compile(r"---[ \t]*\n")


@dataclass(frozen=True, kw_only=True)
class JekyllConfig:
    """The settings of one site, and what the files around them say about how it is built."""

    source: str
    file: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()  # the gems that are turned on
    has_theme: bool = False  # one whose files are not in the repository
    # GitHub Pages serves a project under the repository's name, without a word in the configuration.
    may_have_base_path: bool = False
    # The repository has only picked a theme for GitHub Pages, and people read its files on GitHub.
    is_only_a_theme: bool = False

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return value if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        return texts_in(self.values.get(name))

    def table(self, name: str) -> Mapping[str, Any]:
        return table_in(self.values.get(name))

    def uses(self, plugin: str) -> bool:
        """Return whether a plugin such as "readme-index" is loaded, and not turned off by its own table."""
        options = self.table(plugin.replace("-", "_"))
        return f"jekyll-{plugin}" in self.plugins and options.get("enabled") is not False

    def folder(self, kind: str) -> str:
        """Return the path of the folder of "includes", "layouts", "data" or "plugins"."""
        name = self.text(f"{kind}_dir") or f"_{kind}"
        return child(self.source, name.removeprefix("./").strip("/"))

    def advice(self, reason: str, setting: str) -> str:
        """Return the sentence that goes with a link which a setting would settle."""
        if not self.file:
            return f"{reason} Add a `_config.yml` that sets {setting}."
        return f'{reason} State {setting} in sayso.toml, under `[generator."{self.file}"]`.'


def texts_in(value: object) -> list[str]:
    """Return the texts and numbers in a value that is one of them, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if type(item) in (str, int, float)]


def table_in(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def has_front_matter(text: str) -> bool:
    return _FRONT_MATTER_START.match(text) is not None


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> JekyllConfig | None:
    """Return the site that a file configures, or None if it is another tool's. Raises `Unreadable` or `ParseError`."""
    home = parent(file)
    if _belongs_to_another_tool(tree, home):
        return None
    values = inert_yaml.load(tree.read(file).text, configuration=True).value or {}
    if not isinstance(values, dict):
        raise Unreadable("holds no table of settings", "Write each setting as `name: value`.")
    if not _KEYS_OF_HEXO_AND_JUPYTER_BOOK.isdisjoint(values):
        return None

    config = JekyllConfig(source=home, file=file, values={**values, **stated.get(file, {})})
    source = tree.join(home, config.text("source").lstrip("/"))
    if source is None or not tree.is_folder(source):
        return None
    config = replace(config, source=source, has_theme=bool(config.text("theme") or config.text("remote_theme")))
    has_own_domain = tree.is_file(child(source, "CNAME")) or re.search(r"//(?!.*github\.io)", config.text("url")[:200])
    return replace(
        config,
        plugins=plugins.loaded_plugins(tree, config),
        may_have_base_path=not config.text("baseurl") and not has_own_domain and "baseurl" not in stated.get(file, {}),
        is_only_a_theme=_is_only_a_theme(tree, config),
    )


def _belongs_to_another_tool(tree: FileTree, home: str) -> bool:
    names = tree.names_in(home)
    if not _FOLDERS_OF_A_SITE.isdisjoint(names) or "Gemfile" in names:
        return False
    if not _SIGNS_OF_ANOTHER_TOOL.isdisjoint(names) or tree.is_file(child(parent(home), "mkdocs.yml")):
        return True
    return '"hexo"' in plugins.text_or_nothing(tree, child(home, "package.json"))


def _is_only_a_theme(tree: FileTree, config: JekyllConfig) -> bool:
    if tree.to_top(config.source) or not config.has_theme or "collections" in config.values:
        return False
    if tree.is_folder(child(config.source, "_posts")):
        return False
    indexes = [child(config.source, f"index.{ending}") for ending in ("md", "markdown", "html")]
    return not any(has_front_matter(plugins.text_or_nothing(tree, index)) for index in indexes)
