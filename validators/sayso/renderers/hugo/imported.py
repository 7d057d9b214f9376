"""The pages that a script brings in before the build, so that the repository lacks them."""

import re
from collections.abc import Iterator
from functools import cached_property

from sayso.base.paths import basename, child, parent, relative
from sayso.filetree import FileTree

_SCRIPT_FOLDERS = ("hack", "scripts", "script", "bin")
_SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs")
_DOWNLOAD = re.compile(r"\b(?:curl|wget|git clone|urlopen|requests\.get)\b")
_PATH = re.compile(r"[\w./-]++")
_LIST_NAME = re.compile(r"external|import|remote|source|sync")


class Scripts:
    """The scripts beside a site's configuration, read as mere text."""

    def __init__(self, tree: FileTree, home: str) -> None:
        self._tree = tree
        self._home = home

    def folders_filled_in(self, content_folder: str) -> Iterator[str]:
        """Yield each path from the top of a content folder that a script names, and that has no pages of its own."""
        start = f"{relative(content_folder, self._home)}/"
        for text in self._texts:
            for mention in _PATH.findall(text):
                path = f"/{mention}".partition(f"/{start}")[2].strip("/.")
                file = child(content_folder, path)
                is_empty = all(name.startswith(("_index.", ".")) for name in self._tree.names_in(file))
                if path and is_empty and not self._tree.is_file(file):
                    yield path.removesuffix(".md")

    @cached_property
    def downloaded_names(self) -> set[str]:
        """The name of each page that a downloading script mentions, itself or in a list of sources."""
        texts = [text for text in self._texts if _DOWNLOAD.search(text)]
        mentions = {basename(mention) for text in texts for mention in _PATH.findall(text)}
        for name in mentions.intersection(self._tree.names_in(self._home)):
            if _LIST_NAME.search(name):
                texts += [self._tree.text_or_nothing(file) for file in self._tree.files_below(child(self._home, name))]
        pages = [path.lower() for text in texts for path in _PATH.findall(text) if path.endswith(".md")]
        return {_page_name(page) for page in pages} - {""}

    @cached_property
    def _texts(self) -> list[str]:
        files = [child(self._home, "Makefile")]
        for folder in (self._home, *(child(self._home, name) for name in _SCRIPT_FOLDERS)):
            files += [child(folder, name) for name in self._tree.names_in(folder) if name.endswith(_SCRIPT_ENDINGS)]
        return [self._tree.text_or_nothing(file) for file in files]


def _page_name(file: str) -> str:
    if basename(file) in ("_index.md", "index.md", "readme.md"):
        return basename(parent(file))
    return basename(file).removesuffix(".md")
