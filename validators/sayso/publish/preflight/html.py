"""What a built page says, as a browser would read it."""

import json
import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from w3lib.encoding import html_body_declared_encoding

from sayso.base.files import Unreadable, decode

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_WHOLE = re.compile(r"<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_SOURCE_SET = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+[^,]*)?")
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_NO_FILE = {"canonical", "preconnect", "dns-prefetch"}
_ROBOTS = ("robots", "googlebot", "bingbot")
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_ASIDES = "nav,aside,dialog,footer,[role=navigation],[role=complementary],[role=dialog],[role=search]"
_PLACEHOLDER = re.compile(r"\{[{%]|<[%?]|\$\{")
_BLOCKS = re.compile(r"<(/?)(?:div|section|article|ul|ol|dl|blockquote|span|font|b|i|em|strong)[\s>]", re.IGNORECASE)


class Page(NamedTuple):
    is_whole: bool  # a fragment, which another page loads, is not
    is_search: bool  # it has a place for a script to list results in
    language: str
    title: str
    description: str
    canonicals: list[str]
    noindex: bool
    redirect: str
    base: str
    main_headings: int
    skips: list[tuple[int, int, str]]  # from which level to which, and the heading
    links: list[str]  # each once
    anchors: frozenset[str]
    undescribed: list[str]  # the sources of images without text
    bad_data: list[str]  # what is wrong with each block of JSON-LD


def prepare() -> None:
    import selectolax.lexbor  # noqa: F401 (once, rather than in each worker)


def is_error_page(path: str) -> bool:
    return bool(re.search(r"(?:^|/)(?:40[134]|50[023x])(?:/index)?\.html?$", path))


def is_search_page(path: str, page: Page) -> bool:
    return page.is_search and bool(re.search(r"(?:^|/)search(?:/index)?\.html?$", path))


def is_template(text: str, page: Page) -> bool:
    parts = (*page.links, *page.canonicals, page.title, page.language)
    return any(map(_PLACEHOLDER.search, parts)) or bool(re.search(r"(?m)^[ \t]*\{%", text))


def is_too_deep(text: str) -> bool:
    """The parser's time grows with the square of the depth."""
    if text.count("<") - 2 * text.count("</") < 10_000:
        return False
    ends = _BLOCKS.findall(text)
    return len(ends) - 2 * ends.count("/") >= 10_000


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


def read(text: str, *, with_text: bool) -> tuple[Page, str]:
    """The page, and if asked for, its text without markup. Else only its code, which highlighting splits."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(text)
    metas = [node.attributes for node in tree.tags("meta")]

    def said(key: str, *names: str) -> list[str]:
        return [meta.get("content") or "" for meta in metas if (meta.get(key) or "").lower() in names]

    titles = (node for node in tree.tags("title") if node.parent and node.parent.tag in ("head", "body"))
    refresh = next(filter(None, map(_REFRESH.match, said("http-equiv", "refresh"))), None)
    links, canonicals = _links(tree)
    headings = _outline(tree)
    page = Page(
        is_whole=bool(_WHOLE.search(text)),
        is_search=bool(tree.css_first("#search-results,#mkdocs-search-results")) if "search-results" in text else False,
        language=((tree.root and tree.root.attributes.get("lang")) or "").strip(),
        title=next((" ".join(node.text().split()) for node in titles), ""),
        description=" ".join(next(iter(said("name", "description")), "").split()),
        canonicals=canonicals,
        noindex=any(re.search(r"(?i)\bnoindex\b|(?:^|,)\s*none\b", words) for words in said("name", *_ROBOTS)),
        redirect=refresh[1] if refresh else "",
        base=next(iter(_values(tree, "base[href]", "href")), ""),
        main_headings=sum(level == 1 for level, _ in headings),
        skips=[
            (before, level, " ".join(node.text().split()))
            for (before, _), (level, node) in pairwise(headings)
            if level > before + 1
        ],
        links=list(
            dict.fromkeys([*links, *filter(None, said("property", "og:image")), *([refresh[1]] if refresh else [])])
        ),
        anchors=frozenset([*_values(tree, "[id]", "id"), *_values(tree, "a[name]", "name")]),
        undescribed=[
            node.attributes.get("src") or "" for node in tree.css("img:not([alt])") if _needs_text(node.attributes)
        ],
        bad_data=[*filter(None, (_fault_in(node.text()) for node in tree.css('script[type="application/ld+json"]')))],
    )
    if with_text and tree.root:
        return page, tree.root.text()
    return page, "\n".join(node.text() for node in tree.css("pre:not(pre pre)")) if "<pre" in text else ""


def _outline(tree: "LexborHTMLParser") -> list[tuple[int, "LexborNode"]]:
    """Without the headings of a theme's menus and dialogs, unless the only main one is there."""
    every = [(int(str(node.tag)[1]), node) for node in tree.css(_HEADINGS)]
    levels = [level for level, _ in every]
    if levels.count(1) == 1 and all(level <= before + 1 for before, level in pairwise(levels)):
        return every
    aside = {node.mem_id for part in tree.css(_ASIDES) for node in part.css(_HEADINGS)}
    has_main = any(level == 1 and node.mem_id not in aside for level, node in every)
    return [(level, node) for level, node in every if node.mem_id not in aside or (level == 1 and not has_main)]


def _values(tree: "LexborHTMLParser", selector: str, attribute: str) -> list[str]:
    return [node.attrs.get(attribute) or "" for node in tree.css(selector)]


def _links(tree: "LexborHTMLParser") -> tuple[list[str], list[str]]:
    links, canonicals = _values(tree, "a[href],area[href]", "href") + _values(tree, "[src]", "src"), []
    for attributes in (node.attributes for node in tree.tags("link")):
        relations, address = set((attributes.get("rel") or "").lower().split()), attributes.get("href") or ""
        canonicals += [address.strip()] * ("canonical" in relations)
        links += [address] * relations.isdisjoint(_NO_FILE)
    for attributes in (node.attributes for node in tree.css("[srcset],video[poster],object[data]")):
        links += [
            *_SOURCE_SET.findall(attributes.get("srcset") or ""),
            attributes.get("poster") or attributes.get("data") or "",
        ]
    return [link for link in links if link and not link.startswith("data:")], canonicals


def _needs_text(attributes: dict[str, str | None]) -> bool:
    is_decoration = attributes.get("role") in ("presentation", "none") or attributes.get("aria-hidden") == "true"
    return not (is_decoration or attributes.get("aria-label") or attributes.get("aria-labelledby"))


def _fault_in(data: str) -> str:
    try:
        json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""
