"""The links in a site's configuration: the entries of its menus, its redirects, and the `ref`s in its templates."""

import re
from collections.abc import Iterator, Mapping

from sayso.filetree import FileTree
from sayso.markdown.page import Link
from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.content import Content
from sayso.renderers.hugo.options import Options, read_options
from sayso.renderers.hugo.redirects import Redirect
from sayso.renderers.hugo.templates import without_comments
from sayso.renderers.targets import is_external

# A link's label is one of these, and for a menu's entry then a space and its language.
PAGE_REF = "pageRef"
URL = "url"
REDIRECT = "to"
IN_TEMPLATE = "ref"

_SETTING = re.compile(
    r"""\b(?P<key>pageRef|url|to)["']?[ \t]*+[=:][ \t]*+["']?(?P<target>[^\s"',}]++)""", re.IGNORECASE
)
_RULE = re.compile(r"^[ \t]*+/\S*+[ \t]++(?P<target>/\S*+)")
_REF = re.compile(r'(?:\{\{-?|[(=]) *+(?:(?:rel)?ref|urls\.(?:Rel)?Ref) ++[$.][\w.]*+ ++"(?P<target>[^"#.][^"]*+)"')


def menu_links(tree: FileTree, config: HugoConfig, content: Content) -> Iterator[tuple[str, Link]]:
    """Yield the link of each menu entry, with its file. An entry's place is found by its text."""
    parents = _parents(config, content)
    for file in config.files:
        options = read_options(tree, file)
        tables = {**options.table("languages").named_tables(), "": options}
        labels: dict[tuple[str, str], str] = {}
        for language, table in tables.items():
            for key, target in _destinations(table, parents):
                labels.setdefault((key.lower(), target), f"{key} {language or config.default_language}")
        yield from _located(file, tree.text_or_nothing(file), labels)


def redirect_links(tree: FileTree, redirects: list[Redirect]) -> Iterator[tuple[str, Link]]:
    """Yield the destination of each redirect that names one route, with its file."""
    for file in dict.fromkeys(rule.file for rule in redirects):
        labels = {(REDIRECT, rule.destination): REDIRECT for rule in redirects if rule.file == file and rule.is_literal}
        yield from _located(file, tree.text_or_nothing(file), labels)


def template_links(tree: FileTree, config: HugoConfig) -> Iterator[tuple[str, Link]]:
    """Yield the literal path of each `ref` and `relref` in a template, with its file."""
    for file in config.templates.files:
        text = tree.text_or_nothing(file)
        if not _REF.search(text):
            continue
        for number, line in enumerate(without_comments(text).split("\n"), 1):
            for match in _REF.finditer(line):
                link = Link.at("nav", match["target"], line=number, column=match.start("target") + 1)
                yield file, link._replace(label=f"{IN_TEMPLATE} {config.default_language}")


def _entries(options: Options) -> Iterator[Options]:
    for menus in (options.table("menu"), options.table("menus")):
        for name in menus.values:
            yield from menus.tables(name)


def _parents(config: HugoConfig, content: Content) -> set[str]:
    """Return the entries that have children. Many themes show such an entry as a mere heading."""
    sources = [*config.languages.values(), *map(content.options, content.pages.values())]
    return {entry.text("parent") for options in sources for entry in _entries(options)} - {""}


def _destinations(options: Options, parents: set[str]) -> Iterator[tuple[str, str]]:
    for entry in _entries(options):
        key = URL if entry.text(URL) else PAGE_REF
        target = entry.text(key)
        is_route = target and not is_external(target) and not target.startswith("#")
        if is_route and entry.text("identifier", entry.text("name")) not in parents:
            yield key, target


def _located(file: str, text: str, labels: Mapping[tuple[str, str], str]) -> Iterator[tuple[str, Link]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("#"):
            continue
        for match in (*_SETTING.finditer(line), *_RULE.finditer(line)):
            label = labels.get((match.groupdict().get("key", REDIRECT).lower(), match["target"]))
            if label:
                link = Link.at("nav", match["target"], line=number, column=match.start("target") + 1)
                yield file, link._replace(label=label)
