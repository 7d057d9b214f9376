"""The links in a site's configuration: the entries of its menus, and the destinations of its redirects."""

import re
from collections.abc import Iterator, Mapping

from sayso.filetree import FileTree
from sayso.markdown.page import Link
from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.mounts import text_of
from sayso.renderers.hugo.options import Options, read_options
from sayso.renderers.hugo.redirects import Redirect

# A link's label is one of these, and for a menu's entry then a space and its language.
PAGE_REF = "pageRef"
URL = "url"
REDIRECT = "to"

_SETTING = re.compile(r"""\b(?P<key>pageRef|url|to)["']?[ \t]*+[=:][ \t]*+["']?(?P<target>[^\s"',}]++)""", re.IGNORECASE)
_RULE = re.compile(r"^[ \t]*+/\S*+[ \t]++(?P<target>/\S*+)")
_NOT_A_ROUTE = re.compile(r"[A-Za-z][\w+.-]*:|//|#")


def menu_links(tree: FileTree, config: HugoConfig) -> Iterator[tuple[str, Link]]:
    """Yield the link of each menu entry, with its file. An entry's place is found by its text."""
    for file in config.files:
        options = read_options(tree, file)
        tables = {**options.table("languages").named_tables(), "": options}
        labels: dict[tuple[str, str], str] = {}
        for language, table in tables.items():
            for key, target in _destinations(table):
                labels.setdefault((key.lower(), target), f"{key} {language or config.default_language}")
        yield from _located(file, text_of(tree, file), labels)


def redirect_links(tree: FileTree, redirects: list[Redirect]) -> Iterator[tuple[str, Link]]:
    """Yield the destination of each redirect that names one route, with its file."""
    for file in dict.fromkeys(rule.file for rule in redirects):
        labels = {(REDIRECT, rule.destination): REDIRECT for rule in redirects if rule.file == file and rule.is_literal}
        yield from _located(file, text_of(tree, file), labels)


def _destinations(options: Options) -> Iterator[tuple[str, str]]:
    for menus in (options.table("menu"), options.table("menus")):
        for name in menus.values:
            for entry in menus.tables(name):
                key = URL if entry.text(URL) else PAGE_REF
                if entry.text(key) and not _NOT_A_ROUTE.match(entry.text(key)):
                    yield key, entry.text(key)


def _located(file: str, text: str, labels: Mapping[tuple[str, str], str]) -> Iterator[tuple[str, Link]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("#"):
            continue
        for match in (*_SETTING.finditer(line), *_RULE.finditer(line)):
            label = labels.get((match.groupdict().get("key", REDIRECT).lower(), match["target"]))
            if label:
                link = Link.at("nav", match["target"], line=number, column=match.start("target") + 1)
                yield file, link._replace(label=label)
