"""Rendering what Sayso adds to a page with pyromark, since MkDocs would take as long for it as for the page itself."""

import re
from html import escape, unescape
from urllib.parse import unquote, urljoin, urlsplit

import pyromark
from mkdocs.structure.files import File, Files

from sayso.base.paths import is_markdown
from sayso.publish.site.pages import Addition, SitePage
from sayso.publish.site.urls import quote_path

_PLACEHOLDER = re.compile(r'<div data-sayso-addition="(?P<position>\d+)"></div>')
_LINK = re.compile(r'<a href="(?P<target>[^"]*)"')
_RENDERER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)


def with_placeholders(page: SitePage) -> str:
    """Return the page's text with an empty element in place of each addition."""
    blocks = list(page.blocks)
    for position, block in enumerate(blocks):
        if isinstance(block, Addition):
            blocks[position] = f'<div data-sayso-addition="{position}"></div>'
    return page._replace(blocks=blocks).text()


def with_additions(html: str, page: SitePage, file: File, files: Files) -> str:
    """Return the page's HTML with each addition in the place of its placeholder."""
    additions = {str(position): block for position, block in enumerate(page.blocks) if isinstance(block, Addition)}

    def addition_at(placeholder: re.Match[str]) -> str:
        addition = additions.get(placeholder["position"])
        if addition is None:  # the author wrote it
            return placeholder[0]
        inside = _LINK.sub(link_on_site, _RENDERER.html(addition.markdown))
        return f'<div class="{addition.css_classes}" data-search-exclude>{inside}</div>'

    def link_on_site(link: re.Match[str]) -> str:
        return f'<a href="{escape(_url_on_site(unescape(link["target"]), file, files))}"'

    return _PLACEHOLDER.sub(addition_at, html)


def _url_on_site(target: str, seen_from: File, files: Files) -> str:
    """Return the URL of the page whose Markdown file a link names. Any other link stays as it is."""
    parts = urlsplit(target)
    if parts.scheme or not is_markdown(parts.path):
        return target
    place = unquote(urljoin(quote_path(seen_from.src_uri), parts.path), errors="surrogateescape")
    file = files.get_file_from_path(place)
    if file is None:
        return target
    return parts._replace(path=file.url_relative_to(seen_from)).geturl()
