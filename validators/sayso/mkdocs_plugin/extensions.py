"""The Markdown extensions that GitHub's syntax needs. Each slows every page that it is on, so few pages get any."""

import re

from mkdocs.config.defaults import MkDocsConfig

from sayso.markdown.portable import without_fence_options
from sayso.renderers.mkdocs.config import PLUGIN_EXTENSIONS

_HIGHLIGHTING_EXTENSIONS = {"pymdownx.highlight", "pymdownx.superfences", "codehilite"}


class PageExtensions:
    """Chooses the extensions of each page."""

    def __init__(self, config: MkDocsConfig) -> None:
        """Keep the extensions that may be added from changing anything but their own syntax."""
        self._config = config
        self._configured = list(config.markdown_extensions)
        self._optional = {
            name: re.compile(syntax) for name, syntax in PLUGIN_EXTENSIONS.items() if name not in self._configured
        }
        if _HIGHLIGHTING_EXTENSIONS.isdisjoint(self._configured):
            config.mdx_configs["pymdownx.highlight"] = {"use_pygments": False}  # or nested fences would turn it on
        if "pymdownx.tilde" not in self._configured:
            config.mdx_configs["pymdownx.tilde"] = {"subscript": False}

    def prepare(self, markdown: str) -> str:
        """Set the extensions for the page that MkDocs renders next, and return its text as they can read it."""
        needed = [name for name, syntax in self._optional.items() if syntax.search(markdown)]
        if "pymdownx.superfences" in needed and "pymdownx.highlight" not in self._configured:
            needed.insert(0, "pymdownx.highlight")
        self._config.markdown_extensions = self._configured + needed
        if "pymdownx.superfences" in self._configured:
            return markdown
        return without_fence_options(markdown)
