"""Reading a built page as a browser would."""

import json
import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from w3lib.encoding import html_body_declared_encoding

from sayso.base.files import Unreadable, decode

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_OPEN_ELEMENTS = 10_000
_STRETCH_LENGTH = 10_000  # in characters; too short to open half of those elements

_DOCUMENT_TAG = re.compile(r"<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_NESTING_TAG = re.compile(
    r"<(/?)(?:div|section|article|nav|aside|ul|ol|dl|blockquote|span|font|b|i|em|strong)[\s>]", re.IGNORECASE
)
_ERROR_PAGE_PATH = re.compile(r"(?:^|/)(?:40[134]|50[023x])(?:/index)?\.html?$")
_SEARCH_PAGE_PATH = re.compile(r"(?:^|/)search(?:/index)?\.html?$")
_TEMPLATE_PLACEHOLDER = re.compile(r"\{[{%]|<[%?]|\$\{")
_TEMPLATE_STATEMENT = re.compile(r"^[ \t]*\{%", re.MULTILINE)
_SRCSET_URL = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+[^,]*)?")
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?(?P<url>[^"']+)""", re.IGNORECASE)
_NOINDEX = re.compile(r"\bnoindex\b|(?:^|,)\s*none\b", re.IGNORECASE)
_RELATIONS_THAT_LOAD_NOTHING = {"canonical", "preconnect", "dns-prefetch"}
_ROBOT_NAMES = ("robots", "googlebot", "bingbot")
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_ASIDES = "nav,aside,dialog,footer,[role=navigation],[role=complementary],[role=dialog],[role=search]"

_Attributes = dict[str, str | None]


class SkippedLevel(NamedTuple):
    """A heading that is more than one level below the heading before it."""

    previous_level: int
    level: int
    heading: str


class Page(NamedTuple):
    """The facts about an HTML file that the rules need."""

    is_whole_document: bool  # a fragment, which another page loads, is not
    has_search_results: bool  # it has an element for a script to list results in
    language: str
    title: str
    description: str
    canonicals: list[str]
    noindex: bool
    redirect: str
    base: str
    main_heading_count: int
    skipped_levels: list[SkippedLevel]
    links: list[str]  # each once
    anchors: frozenset[str]
    images_without_text: list[str]  # their sources
    json_ld_errors: list[str]


class _Heading(NamedTuple):
    level: int
    node: "LexborNode"


def load_parser() -> None:
    """Import the HTML parser now, so that each worker process need not."""
    import selectolax.lexbor  # noqa: F401


def is_error_page(path: str) -> bool:
    return bool(_ERROR_PAGE_PATH.search(path))


def is_search_page(path: str, page: Page) -> bool:
    return page.has_search_results and bool(_SEARCH_PAGE_PATH.search(path))


def is_template(text: str, page: Page) -> bool:
    """Tell whether a page has placeholders that a template engine has yet to fill."""
    values = (*page.links, *page.canonicals, page.title, page.language)
    return any(map(_TEMPLATE_PLACEHOLDER.search, values)) or bool(_TEMPLATE_STATEMENT.search(text))


def is_too_deep(text: str) -> bool:
    """Tell whether a page leaves too many elements open. The parser's time grows with the square of the depth."""
    if _estimated_depth(text) < MAX_OPEN_ELEMENTS // 2:  # this is quick, and clears nearly every page
        return False
    depth = 0
    for is_closing in _NESTING_TAG.findall(text):
        if is_closing:
            depth = max(0, depth - 1)
        else:
            depth += 1
        if depth >= MAX_OPEN_ELEMENTS:
            return True
    return False


def _estimated_depth(text: str) -> int:
    """Return the most tags that are open at the end of any stretch of the text."""
    depth = 0
    deepest = 0
    for start in range(0, len(text), _STRETCH_LENGTH):
        end = start + _STRETCH_LENGTH
        closing = text.count("</", start, end + 1)
        opening = text.count("<", start, end) - closing
        depth = max(0, depth + opening - closing)
        deepest = max(deepest, depth)
    return deepest


def decoded(content: bytes) -> str:
    """Return the text of any file. One that is not Unicode is read in the encoding that it declares, else Latin-1."""
    try:
        file = decode(content)
    except Unreadable:
        encoding = html_body_declared_encoding(content) or "latin-1"
        if encoding == "replacement":  # a browser shows nothing of such a page, but its leaks are still there
            encoding = "latin-1"
        return content.decode(encoding, "replace")
    if file.mark or file.encoding == "utf-8":
        return file.verbatim
    # A binary file can pass for UTF-16 without a mark, so its bytes are searched for leaks as well.
    return f"{file.verbatim}\n{content.decode('latin-1')}"


def read_page(text: str, *, with_all_text: bool) -> tuple[Page, str]:
    """Return the facts about a page, and text without markup to search for leaks.

    That is all of the page's text if asked for. Otherwise it is only the code blocks, which highlighting splits.
    """
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(text)
    page = _page_facts(tree, text)
    if with_all_text and tree.root:
        return page, tree.root.text()
    if "<pre" not in text:
        return page, ""
    return page, "\n".join(node.text() for node in tree.css("pre:not(pre pre)"))


def _page_facts(tree: "LexborHTMLParser", text: str) -> Page:
    metas = [node.attributes for node in tree.tags("meta")]
    redirect = _redirect(metas)
    outline = _outline(tree)
    links, canonicals = _links_and_canonicals(tree)
    links += [image for image in _meta_contents(metas, "property", "og:image") if image]
    if redirect:
        links.append(redirect)
    return Page(
        is_whole_document=bool(_DOCUMENT_TAG.search(text)),
        has_search_results="search-results" in text and bool(tree.css_first("#search-results,#mkdocs-search-results")),
        language=_language(tree),
        title=_title(tree),
        description=_on_one_line(_first(_meta_contents(metas, "name", "description"))),
        canonicals=canonicals,
        noindex=any(map(_NOINDEX.search, _meta_contents(metas, "name", *_ROBOT_NAMES))),
        redirect=redirect,
        base=_first(_attribute_values(tree, "base[href]", "href")),
        main_heading_count=[heading.level for heading in outline].count(1),
        skipped_levels=_skipped_levels(outline),
        links=list(dict.fromkeys(links)),
        anchors=frozenset(_attribute_values(tree, "[id]", "id") + _attribute_values(tree, "a[name]", "name")),
        images_without_text=_images_without_text(tree),
        json_ld_errors=_json_ld_errors(tree),
    )


def _language(tree: "LexborHTMLParser") -> str:
    if not tree.root:
        return ""
    return (tree.root.attributes.get("lang") or "").strip()


def _title(tree: "LexborHTMLParser") -> str:
    for node in tree.tags("title"):
        if node.parent and node.parent.tag in ("head", "body"):  # an SVG may have a title too
            return _on_one_line(node.text())
    return ""


def _redirect(metas: list[_Attributes]) -> str:
    for content in _meta_contents(metas, "http-equiv", "refresh"):
        match = _REFRESH.match(content)
        if match:
            return match["url"]
    return ""


def _outline(tree: "LexborHTMLParser") -> list[_Heading]:
    """Return the headings, without those in a theme's menus and dialogs, unless the only main heading is there."""
    headings = [_Heading(int(str(node.tag).removeprefix("h")), node) for node in tree.css(_HEADINGS)]
    levels = [heading.level for heading in headings]
    if levels.count(1) == 1 and all(level <= previous + 1 for previous, level in pairwise(levels)):
        return headings  # they are faultless as they are

    in_asides: set[int] = set()
    for aside in tree.css(_ASIDES):
        if aside.mem_id not in in_asides:  # one inside another has been searched with it
            in_asides.update(node.mem_id for node in aside.css(f"{_HEADINGS},{_ASIDES}"))
    in_content = [heading for heading in headings if heading.node.mem_id not in in_asides]
    if any(heading.level == 1 for heading in in_content):
        return in_content
    return [heading for heading in headings if heading.level == 1 or heading.node.mem_id not in in_asides]


def _skipped_levels(outline: list[_Heading]) -> list[SkippedLevel]:
    return [
        SkippedLevel(previous_level=previous.level, level=heading.level, heading=_on_one_line(heading.node.text()))
        for previous, heading in pairwise(outline)
        if heading.level > previous.level + 1
    ]


def _links_and_canonicals(tree: "LexborHTMLParser") -> tuple[list[str], list[str]]:
    links = _attribute_values(tree, "a[href],area[href]", "href") + _attribute_values(tree, "[src]", "src")
    canonicals = []
    for node in tree.tags("link"):
        attributes = node.attributes
        relations = (attributes.get("rel") or "").lower().split()
        address = attributes.get("href") or ""
        if "canonical" in relations:
            canonicals.append(address.strip())
        if _RELATIONS_THAT_LOAD_NOTHING.isdisjoint(relations):
            links.append(address)
    for node in tree.css("[srcset],video[poster],object[data]"):
        attributes = node.attributes
        links += _SRCSET_URL.findall(attributes.get("srcset") or "")
        links.append(attributes.get("poster") or attributes.get("data") or "")
    return [link for link in links if link and not link.startswith("data:")], canonicals


def _images_without_text(tree: "LexborHTMLParser") -> list[str]:
    images = [node.attributes for node in tree.css("img:not([alt])")]
    return [image.get("src") or "" for image in images if _needs_text(image)]


def _needs_text(image: _Attributes) -> bool:
    is_decoration = image.get("role") in ("presentation", "none") or image.get("aria-hidden") == "true"
    has_label = image.get("aria-label") or image.get("aria-labelledby")
    return not is_decoration and not has_label


def _json_ld_errors(tree: "LexborHTMLParser") -> list[str]:
    errors = []
    for node in tree.css('script[type="application/ld+json"]'):
        data = node.text()
        try:
            json.loads(data, strict=False)
        except (ValueError, RecursionError) as error:
            errors.append(str(error))
    return errors


def _meta_contents(metas: list[_Attributes], attribute: str, *names: str) -> list[str]:
    """Return the `content` of each `<meta>` whose attribute has one of these names as its value."""
    return [meta.get("content") or "" for meta in metas if (meta.get(attribute) or "").lower() in names]


def _attribute_values(tree: "LexborHTMLParser", selector: str, attribute: str) -> list[str]:
    return [node.attrs.get(attribute) or "" for node in tree.css(selector)]


def _first(values: list[str]) -> str:
    return values[0] if values else ""


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
