"""The parts of the content that a script makes before the build, so that the repository lacks their pages."""

import re
from collections.abc import Iterator

from sayso.base.paths import child, is_within, relative
from sayso.filetree import FileTree
from sayso.renderers.hugo.mounts import text_of

_SCRIPT_FOLDERS = ("hack", "scripts", "script", "bin")
_SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs")
_DOWNLOAD = re.compile(r"\b(?:curl|wget|git clone|urlopen|requests\.get)\b")


def imported_paths(tree: FileTree, home: str, content_folder: str) -> Iterator[str]:
    """Yield each path from the top of a content folder that a script seems to fill.

    That is one that is absent, or a folder below the top sections if the script downloads something.
    """
    if not is_within(content_folder, home) or content_folder == home:
        return
    mention = re.compile(rf"(?<![\w-]){re.escape(relative(content_folder, home))}/(?P<path>[\w/-]++(?:\.md)?)")
    for script in _scripts(tree, home):
        text = text_of(tree, script)
        downloads = _DOWNLOAD.search(text)
        for match in mention.finditer(text):
            path = match["path"].strip("/")
            file = child(content_folder, path)
            is_absent = not tree.is_file(file) and not tree.is_folder(file)
            if is_absent or (downloads and "/" in path and tree.is_folder(file)):
                yield path.removesuffix(".md")


def _scripts(tree: FileTree, home: str) -> Iterator[str]:
    yield child(home, "Makefile")
    for folder in (home, *(child(home, name) for name in _SCRIPT_FOLDERS)):
        yield from (child(folder, name) for name in tree.names_in(folder) if name.endswith(_SCRIPT_ENDINGS))
