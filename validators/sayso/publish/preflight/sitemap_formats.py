"""Reading one sitemap in any format of the protocol: XML, an index, text, RSS or Atom, with or without gzip."""

import codecs
import gzip
import io
import re
import zlib
from enum import Enum, auto
from typing import NamedTuple
from xml.etree import ElementTree

from sayso.publish.preflight.urls import is_whole_url

MAX_BYTES = 52_428_800  # once it is unpacked
_GZIP_MARK = b"\x1f\x8b"
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.-]+)""")
_LINE_END = re.compile(r"[\r\n]+")


class UnusableSitemap(Exception):
    """No crawler can read the file. The message completes "The sitemap ..."."""


class SitemapFormat(Enum):
    URLSET = auto()
    INDEX = auto()
    TEXT = auto()
    FEED = auto()


class SitemapFile(NamedTuple):
    """What one file lists. Only the protocol's own two XML formats have a `root`."""

    format: SitemapFormat
    urls: list[str]
    is_utf8: bool
    root: ElementTree.Element | None = None
    has_late_declaration: bool = False


def read_sitemap(content: bytes) -> SitemapFile:
    """Tell the format by the content, since a sitemap may have any name. Raises `UnusableSitemap`."""
    if content.startswith(_GZIP_MARK):
        content = _unpacked(content)
    if len(content) > MAX_BYTES:
        raise UnusableSitemap("is over the limit of 50 MB")
    content = content.removeprefix(codecs.BOM_UTF8)
    text = content.decode("utf-16" if content.startswith(_UTF16_MARKS) else "utf-8", "replace")
    if content[:1].isspace() and content.lstrip().startswith(b"<?xml"):
        # XML forbids this, but some versions of Hugo write it, and the addresses still want checking.
        return _read_xml(content.lstrip())._replace(has_late_declaration=True)
    if text.lstrip().startswith("<"):
        return _read_xml(content)
    lines = [line.strip() for line in _LINE_END.split(text) if line.strip()]
    if lines and not any(map(is_whole_url, lines)):
        raise UnusableSitemap("is not XML, nor a list of whole addresses")
    return SitemapFile(format=SitemapFormat.TEXT, urls=lines, is_utf8=_is_utf8(content))


def namespace_of(element: ElementTree.Element) -> str:
    """Return the start of an element's tag, such as `{https://example.org/ns}`, or "" if it has no namespace."""
    return element.tag[: element.tag.find("}") + 1]


def text_of(element: ElementTree.Element) -> str:
    return (element.text or "").strip()


def _unpacked(content: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnusableSitemap(f"cannot be unpacked: {error}") from error


def _is_utf8(content: bytes) -> bool:
    declared = _DECLARED_ENCODING.match(content)
    if declared and declared[1].lower() not in (b"utf-8", b"utf8", b"us-ascii"):
        return False
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _read_xml(content: bytes) -> SitemapFile:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnusableSitemap(f"is not XML: {error}") from error
    is_utf8 = _is_utf8(content)
    # An extension's elements, such as `image:loc`, have another namespace.
    own = namespace_of(root)
    name = root.tag.removeprefix(own)
    if name == "urlset":
        urls = _texts(root, "url", "loc")
        return SitemapFile(format=SitemapFormat.URLSET, urls=urls, is_utf8=is_utf8, root=root)
    if name == "sitemapindex":
        urls = _texts(root, "sitemap", "loc")
        return SitemapFile(format=SitemapFormat.INDEX, urls=urls, is_utf8=is_utf8, root=root)
    if name == "rss":
        return SitemapFile(format=SitemapFormat.FEED, urls=_texts(root, "channel", "item", "link"), is_utf8=is_utf8)
    if name == "feed":
        links = _descendants(root, "entry", "link")
        urls = [link.get("href", "").strip() for link in links if link.get("rel", "alternate") == "alternate"]
        return SitemapFile(format=SitemapFormat.FEED, urls=urls, is_utf8=is_utf8)
    raise UnusableSitemap(f"starts with `<{name}>`, and not with `<urlset>` or `<sitemapindex>`")


def _descendants(root: ElementTree.Element, *names: str) -> list[ElementTree.Element]:
    """Return the elements at the end of a path of names in the root's own namespace."""
    own = namespace_of(root)
    elements = [root]
    for name in names:
        elements = [child for element in elements for child in element if child.tag == own + name]
    return elements


def _texts(root: ElementTree.Element, *names: str) -> list[str]:
    return [text_of(element) for element in _descendants(root, *names)]
