"""Rendering what Sayso adds to a page with pyromark, since MkDocs would take as long for it as for the page itself."""

import posixpath
import re
from collections.abc import Iterable
from html import escape, unescape
from itertools import groupby
from urllib.parse import unquote

import pyromark
from mkdocs.structure.files import Files
from mkdocs.utils import get_relative_url

from sayso.base.paths import is_markdown, parent
from sayso.publish.site.pages import Addition, Block, SitePage

_PLACEHOLDER = re.compile(r'<div data-sayso-addition="(?P<number>\d+)"></div>')
_RELATIVE_LINK = re.compile(r'<a href="(?P<path>[^"#?:]++)(?=["#?])')
_RENDERER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)


def with_placeholders(page: SitePage) -> str:
    """Return the page's text with an empty element for each run of additions. The run at its end needs none."""
    runs = _runs(page)
    blocks: list[Block] = []
    for number, run in enumerate(runs):
        if isinstance(run[0], str):
            blocks += run
        elif number < len(runs) - 1:
            blocks.append(f'<div data-sayso-addition="{number}"></div>')
    return page._replace(blocks=blocks).text()


class AdditionRenderer:
    """Renders additions, and keeps the HTML for the next build."""

    def __init__(self) -> None:
        self._urls: dict[str, str] = {}  # by place
        self._rendered: dict[str, dict[Addition, str]] = {}  # by place

    def start(self, files: Files) -> None:
        """Begin a build of these files."""
        urls = {file.src_uri: file.url for file in files if file.is_documentation_page()}
        if urls != self._urls:
            self._rendered = {}
        self._urls = urls

    def rendered(self, page: SitePage, place: str) -> dict[Addition, str]:
        """Return the HTML of each addition to a page. There is none if MkDocs does not build the page."""
        if place not in self._urls:
            return {}
        earlier = self._rendered.get(place, {})
        return {addition: earlier.get(addition) or self._html(addition, place) for addition in _among(page.blocks)}

    def keep(self, rendered: dict[Addition, str], place: str) -> None:
        """Keep what `rendered` has returned, here or in another process."""
        self._rendered[place] = rendered

    def with_additions(self, html: str, page: SitePage, place: str) -> str:
        """Return the HTML that MkDocs made of `with_placeholders`, with the additions put in."""
        rendered = self.rendered(page, place)
        self.keep(rendered, place)
        runs = ["\n".join(rendered[addition] for addition in _among(run)) for run in _runs(page)]
        by_number = {str(number): run for number, run in enumerate(runs[:-1])}

        def run_at(placeholder: re.Match[str]) -> str:
            return by_number.get(placeholder["number"]) or placeholder[0]  # an author may have written it

        return "\n".join([_PLACEHOLDER.sub(run_at, html), *runs[-1:]])

    def _html(self, addition: Addition, place: str) -> str:
        inside = _RELATIVE_LINK.sub(lambda link: self._link_on_site(link, place), _RENDERER.html(addition.markdown))
        return f'<div class="{addition.css_classes}" data-search-exclude>{inside}</div>'

    def _link_on_site(self, link: re.Match[str], seen_from: str) -> str:
        """Return a link with the URL of the page whose Markdown file it names. Any other stays as it is."""
        path = unquote(unescape(link["path"]), errors="surrogateescape")
        url = self._urls.get(posixpath.normpath(posixpath.join(parent(seen_from), path)))
        if url is None or not is_markdown(path):
            return link[0]
        return f'<a href="{escape(get_relative_url(url, self._urls[seen_from]))}'


def _runs(page: SitePage) -> list[list[Block]]:
    """Return the blocks in runs, which are text and additions by turns."""
    return [list(run) for _, run in groupby(filter(None, page.blocks), key=type)]


def _among(blocks: Iterable[Block]) -> list[Addition]:
    return [block for block in blocks if isinstance(block, Addition)]
