"""The settings of a Jekyll site. A value of the wrong type counts as absent."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sayso.base.paths import child
from sayso.renderers.settings import where_to_state

_FRONT_MATTER_START = re.compile(r"---[ \t]*\n")


@dataclass(frozen=True, kw_only=True)
class JekyllConfig:
    """The settings of one site, and what the files around them say about how it is built."""

    source: str
    file: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()  # the gems that are turned on
    has_theme: bool = False  # one whose files are not in the repository
    # Whatever the configuration says, GitHub Pages serves a project below its name, or at the top of its own domain.
    may_have_base_path: bool = False
    may_lack_base_path: bool = False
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
        return f"{reason} State {setting} {where_to_state(self.file)}."


def texts_in(value: object) -> list[str]:
    """Return the texts and numbers in a value that is one of them, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if type(item) in (str, int, float)]


def table_in(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def has_front_matter(text: str) -> bool:
    return _FRONT_MATTER_START.match(text) is not None
