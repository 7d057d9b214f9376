"""What `book.toml` and `SUMMARY.md` say about a book."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sayso.base.paths import child, is_within, parent
from sayso.filetree import FileTree
from sayso.markdown.page import Link
from sayso.renderers.contract import StatedSettings
from sayso.renderers.mdbook.syntax import BookDialect
from sayso.renderers.reading import parse_toml
from sayso.renderers.routes import normal_route
from sayso.renderers.settings import GeneratorSettings

# These add no page and rewrite no link, and any anchor that they add is known to the dialect.
_KNOWN_PREPROCESSORS = re.compile(
    "links|index|admonish|alerts|catppuccin|d2|emojicodes|footnote|gettext|graphviz|katex|kroki.*|last-changed|"
    "linkcheck.?|mermaid|open-on-gh|pagetoc|pikchr|plantuml|quiz|svgbob.?|tabs|toc"
)
_TEXT_ENTRY = re.compile(r"""[ \t]*+["']?(?P<key>[^"'=]++)["']?[ \t]*+=[ \t]*+["'](?P<value>[^"']++)""")


class Redirect(NamedTuple):
    """One entry of `[output.html.redirect]`."""

    route: str
    anchor: str  # only a link with this anchor is led on, if there is one
    to: str
    link: Link | None  # where `to` is written


@dataclass(frozen=True, kw_only=True)
class BookConfig:
    """The settings that decide where a book's links lead."""

    source: str
    file: str = ""
    dialect: BookDialect = field(default_factory=BookDialect)
    base_path: str | None = None  # where on its host the book is served, if it says so
    readme_is_index: bool = True
    has_other_outputs: bool = False  # such as a PDF
    redirects: tuple[Redirect, ...] = ()
    unknown_preprocessors: tuple[str, ...] = ()
    own_files: tuple[str, ...] = ()  # of a book that has no folder to itself

    @property
    def summary(self) -> str:
        return child(self.source, "SUMMARY.md")


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> BookConfig | None:
    """Return a book's settings, or None if the file is no book's. Raises `Unreadable`."""
    text = tree.read(file).text
    document = parse_toml(text)
    book = _table(document, "book")
    html = _table(document, "output", "html")
    configured = _table(document, "preprocessor")
    values = {"src": book.get("src"), "site-url": html.get("site-url"), "preprocessors": list(configured)}
    settings = GeneratorSettings(file, values, stated)

    source = tree.join(parent(file), settings.get("src", "src"))
    if source is None or not tree.is_folder(source) or _belongs_to_another_book(tree, source, file):
        return None
    if "book" not in document and not tree.is_file(child(source, "SUMMARY.md")):
        return None

    has_default_preprocessors = _table(document, "build").get("use-default-preprocessors") is not False
    unknown = [name for name in settings.texts("preprocessors") if not _KNOWN_PREPROCESSORS.fullmatch(name)]
    return BookConfig(
        source=source,
        file=file,
        dialect=BookDialect(
            math="katex" in configured,
            admonish="admonish" in configured,
            smart_punctuation=html.get("smart-punctuation", html.get("curly-quotes")) is not False,
        ),
        base_path=_base_path(settings.get("site-url", ""), has_own_host="cname" in html),
        readme_is_index=has_default_preprocessors or "index" in configured,
        has_other_outputs=any(not name.startswith(("html", "linkcheck")) for name in _table(document, "output")),
        redirects=tuple(_redirects(_table(html, "redirect"), text)),
        unknown_preprocessors=tuple(unknown),
    )


def listed_chapters(tree: FileTree, config: BookConfig) -> list[str]:
    """Return the files that the summary lists, in its order. They need not exist."""
    from sayso.markdown.parse import parse_text

    text = tree.text_or_nothing(config.summary)
    links = parse_text(text, config.summary, config.dialect).links
    paths = [link.target.replace("%20", " ") for link in links if link.kind == "link" and link.target]
    files = [tree.join(config.source, path) for path in paths]
    return [file for file in files if file]


def _table(table: Mapping[str, Any], *keys: str) -> Mapping[str, Any]:
    for key in keys:
        value = table.get(key)
        table = value if isinstance(value, dict) else {}
    return table


def _belongs_to_another_book(tree: FileTree, source: str, file: str) -> bool:
    """Return whether this is a second edition, such as one for print, of the book that lies beside the sources."""
    is_borrowed = not is_within(source, parent(file))
    return is_borrowed and tree.is_file(child(parent(source), "book.toml"))


def _base_path(site_url: str, *, has_own_host: bool) -> str | None:
    if not site_url:
        return "/" if has_own_host else None
    try:
        return normal_route(f"{urlsplit(site_url).path}/")
    except ValueError:
        return None


def _redirects(table: Mapping[str, Any], text: str) -> Iterator[Redirect]:
    links = {}
    for number, line in enumerate(text.split("\n"), 1):
        entry = _TEXT_ENTRY.match(line)
        if entry and table.get(entry["key"]) == entry["value"]:
            links[entry["key"]] = Link.at("nav", entry["value"], line=number, column=entry.start("value") + 1)
    for key, to in table.items():
        if isinstance(to, str):
            path, _, anchor = key.partition("#")
            yield Redirect(route=normal_route(path), anchor=anchor, to=to, link=links.get(key))
