"""The references that are not in Markdown: menus, `header_pages`, `redirect_to`, and the tags in templates."""

import re
from collections.abc import Iterable, Iterator

from sayso.base.paths import child, is_markdown, parent
from sayso.markdown.page import Link
from sayso.renderers.includes import ComposingLinkSite
from sayso.renderers.jekyll import liquid
from sayso.renderers.jekyll.config import JekyllConfig
from sayso.renderers.jekyll.routes import SiteFiles
from sayso.renderers.site import LinkSite
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import Reference

_MENU_FILE = re.compile(r"(?:nav|menu|sidebar|toc|header|footer)[^/]*(?:/[^/]+)?\.ya?ml$", re.IGNORECASE)

_VALUE = r"""["']?(?P<target>[^\s"'#\[{|>&*!][^\s"']*+)["']?[ \t]*+(?:#.*)?"""
_MENU_ENTRY = re.compile(rf"[ \t-]*+(?:url|link|href|path|permalink): ++{_VALUE}")
_ITEM = re.compile(rf" *+- ++{_VALUE}")


def references_outside_markdown(site: ComposingLinkSite, config: JekyllConfig, files: SiteFiles) -> Iterator[Reference]:
    """Yield each such reference, with its verdict."""
    text_of = site.project.text_or_nothing
    for file in filter(_MENU_FILE.search, site.tree.files_below(config.folder("data"))):
        entries = _judged(site, file, _menu_entries(text_of(file)))
        # A template may put anything before the entries, so they count as routes only if most of them are.
        if sum(entry.verdict.sound for entry in entries) > len(entries) / 2:
            yield from entries
    if parent(config.file) == config.source:
        pages = _values_under("header_pages", text_of(config.file))
        yield from _judged(site, config.file, (link._replace(label="link") for link in pages))
    has_own_redirects = site.tree.is_file(child(config.folder("layouts"), "redirect.html"))
    for file in files.rendered:
        if config.uses("redirect-from") and not has_own_redirects and "redirect_to" in files.settings_of(file):
            yield from _judged(site, file, _values_under("redirect_to", text_of(file)))
    includes = site.tree.files_below(config.folder("includes"))
    layouts = site.tree.files_below(config.folder("layouts"))
    for file in (*files.rendered, *includes, *layouts):
        if not is_markdown(file):
            yield from _judged(site, file, _named_files(text_of(file)))
            yield from _includes(site, file, is_page=file in files.rendered)


def _includes(site: ComposingLinkSite, file: str, *, is_page: bool) -> Iterator[Reference]:
    """Yield the includes of a template, apart from those that the theme may supply."""
    text = site.project.text_or_nothing(file)
    places = liquid.Places(text)
    for tag in liquid.tags(text):
        argument = tag.argument
        if tag.name not in liquid.INCLUDE_TAGS or argument is None or liquid.is_in(argument["path"]):
            continue
        if tag.name == "include_relative" and not is_page:
            continue  # it starts at whichever page uses the template
        line, column = places.of(tag.start + argument.start("path"))
        link = Link.at("include", argument["path"], line=line, column=column)._replace(label=tag.name)
        verdict = site.locate_include(file, file, link)
        if verdict.problem:
            verdict = site.excused(file, link, verdict)
        if not verdict.unchecked:
            yield Reference(page=file, file=file, link=link, verdict=verdict)


def _judged(site: LinkSite, file: str, links: Iterable[Link]) -> list[Reference]:
    return [Reference(page=file, file=file, link=link, verdict=site.judge(file, link)) for link in links]


def _named_files(text: str) -> Iterator[Link]:
    """Yield the argument of each `link` and `post_url`."""
    places = liquid.Places(text)
    for tag in liquid.tags(text):
        address = liquid.address_in(tag.text)
        if address and tag.name in liquid.FILE_TAGS:
            line, column = places.of(tag.start + address.offset)
            yield Link.at("source", address.path, line=line, column=column)._replace(label=tag.name)


def _menu_entries(text: str) -> Iterator[Link]:
    """Yield the internal addresses in a data file."""
    for number, line in enumerate(text.split("\n"), 1):
        yield from _internal(_MENU_ENTRY.fullmatch(line), number)


def _values_under(key: str, text: str) -> Iterator[Link]:
    """Yield the internal address under a key at the top of some YAML, or each one in a list there."""
    is_under_key = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(f"{key}:"):
            is_under_key = True
            yield from _internal(re.fullmatch(rf"{key}: ++{_VALUE}", line), number)
        elif is_under_key and not line.startswith((" ", "- ", "#")):
            return
        elif is_under_key:
            yield from _internal(_ITEM.fullmatch(line), number)


def _internal(match: re.Match[str] | None, line: int) -> Iterator[Link]:
    if match and not is_external(match["target"]) and not liquid.is_in(match["target"]):
        yield Link.at("nav", match["target"], line=line, column=match.start("target") + 1)
