"""A page of the site, as a row of blocks: the author's Markdown, and what Sayso adds to it."""

from collections.abc import Iterable
from typing import NamedTuple

# The overviews repeat every title, and would crowd the documents themselves out of a search.
_OVERVIEW_FRONT_MATTER = "---\nsearch:\n  exclude: true\n---\n\n"


class Addition(NamedTuple):
    """A block that Sayso adds to a page. The site's search passes over it.

    It is CommonMark with tables, and has no heading. So the plugin can render it far more quickly than MkDocs would.
    """

    css_classes: str
    markdown: str
    in_words: str = ""  # Markdown that says what a picture shows; "" if this is no picture

    def __str__(self) -> str:
        # The blank lines make CommonMark read the inside as Markdown, and the attribute makes Python-Markdown do so.
        return f'<div class="{self.css_classes}" data-search-exclude markdown>\n\n{self.markdown}\n\n</div>'


Block = str | Addition


class SitePage(NamedTuple):
    """One page of the site."""

    front_matter: str  # with its fences and the blank line after them
    blocks: list[Block]

    def text(self) -> str:
        """Return the page as one Markdown file."""
        body = "\n\n".join(str(block) for block in self.blocks if block)
        return f"{self.front_matter}{body}\n"

    def without_pictures(self) -> "SitePage":
        """Return the page for a reader of its Markdown, to whom a picture is only a mass of HTML."""
        blocks = list(self.blocks)
        for position, block in enumerate(blocks):
            if isinstance(block, Addition) and block.in_words:
                blocks[position] = block.in_words
        return self._replace(blocks=blocks)


def overview_page(blocks: Iterable[Block]) -> SitePage:
    """Return a page that is generated from the knowledge base as a whole."""
    return SitePage(front_matter=_OVERVIEW_FRONT_MATTER, blocks=list(blocks))
