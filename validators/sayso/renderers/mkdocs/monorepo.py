"""The plugin monorepo, which merges the sites that `nav` includes into one, each under its `site_name`."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import parent
from sayso.filetree import FileTree
from sayso.renderers.mkdocs import wildcards
from sayso.renderers.mkdocs.settings import Entry, read_settings, text_of
from sayso.renderers.mkdocs.slugs import slugify

INCLUDE = "!include "
INCLUDE_ALL = "*include "

_NAME_THAT_IS_A_PATH = re.compile(r"[\w./-]+", re.ASCII)


class SubSite(NamedTuple):
    """A site whose pages become a folder of another. Of its configuration only these values count."""

    file: str
    docs: str
    place: str  # of that folder, from the top of the merged site
    nav: list[Entry]


def included_files(tree: FileTree, home: str, entry: str) -> list[str]:
    """Return the configuration files that an entry of `nav` includes. One that it names in full need not exist."""
    if entry.startswith(INCLUDE_ALL):
        return wildcards.matches(tree, home, entry.removeprefix(INCLUDE_ALL))
    if not entry.startswith(INCLUDE):
        return []
    file = tree.join(home, entry.removeprefix(INCLUDE))
    return [] if file is None else [file]


def sub_sites(tree: FileTree, home: str, nav: list[Entry]) -> Iterator[SubSite]:
    """Yield the sites that a navigation includes, as far as they can be read."""
    for entry in nav:
        for file in included_files(tree, home, entry.text):
            try:
                settings = read_settings(tree, file)
            except (Unreadable, ParseError):
                continue
            docs = tree.join(parent(file), text_of(settings.values.get("docs_dir"), "docs"))
            place = _place_for(str(settings.values.get("site_name", "")))
            if docs is not None and place:
                yield SubSite(file=file, docs=docs, place=place, nav=list(settings.entries("nav")))


def _place_for(site_name: str) -> str:
    if _NAME_THAT_IS_A_PATH.fullmatch(site_name):
        return posixpath.normpath(site_name).strip("/")
    words = re.sub(r"[\W_]", " ", site_name)
    return slugify(words, "ascii", "-")
