"""Telling a site of its own from one that the plugin monorepo makes a part of another."""

from functools import lru_cache

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import child
from sayso.filetree import FileTree
from sayso.renderers.mkdocs.config import read_config


@lru_cache(maxsize=1)
def merged_files(tree: FileTree, names: frozenset[str]) -> set[str]:
    """Return the configuration files that another includes. The configuration files have one of these `names`."""
    files = [child(folder, name) for folder in tree.folders for name in names if name in tree.listing(folder)]
    merged: set[str] = set()
    if len(files) < 2:
        return merged
    for file in files:
        try:
            text = tree.read(file).text
            if "include " in text or "INHERIT" in text:
                merged.update(site.file for site in read_config(tree, file).sub_sites if site.file != file)
        except (Unreadable, ParseError):
            continue  # it is reported when its own site is read
    return merged
