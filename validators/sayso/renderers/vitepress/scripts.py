"""A configuration together with the files of the repository that it imports."""

import re

from sayso.base.files import Unreadable
from sayso.base.paths import parent
from sayso.filetree import FileTree
from sayso.renderers.javascript import Script, Value
from sayso.renderers.javascript_tokens import Located

ENDINGS = (".js", ".ts", ".mjs", ".mts")

_MAX_FILES = 100
_IMPORT = re.compile(r"""^import\s(?P<names>[\w$\s,{}]{1,1000}?)\sfrom\s*['"](?P<module>\.[^'"\n]*)""", re.MULTILINE)


class Scripts:
    """The scripts that were loaded so far. In each, an imported name has the value that its own file gives it."""

    def __init__(self, tree: FileTree) -> None:
        self.texts: dict[str, str] = {}  # by file
        self._tree = tree
        self._scripts: dict[str, Script] = {}
        self._files_by_text: dict[int, str] = {}

    def load(self, file: str) -> Script:
        """Return the script in a file. Raises `Unreadable`."""
        if file in self._scripts:
            return self._scripts[file]
        text = self._tree.read(file).text
        script = Script(text)
        self._scripts[file] = script
        self.texts[file] = text
        for statement in _IMPORT.finditer(text):
            script.bind(self._imported(statement, file))
        for value in script.everything():
            if isinstance(value, Located):
                self._files_by_text.setdefault(id(value), file)
        return script

    def file_of(self, text: Located) -> str | None:
        """Return the file in which a text is written."""
        return self._files_by_text.get(id(text))

    def _imported(self, statement: re.Match[str], importer: str) -> dict[str, Value]:
        """Return the value of each name that an `import` brings in."""
        file = find_module(self._tree, self._tree.join(parent(importer), statement["module"]))
        if file is None or len(self._scripts) >= _MAX_FILES:
            return {}
        try:
            module = self.load(file)
        except Unreadable:
            return {}
        default_name, _, named = statement["names"].partition("{")
        values: dict[str, Value] = {}
        if default_name.strip():
            values[default_name.strip(", \n")] = module.json if file.endswith(".json") else module.exported
        for entry in named.replace("}", "").split(","):
            words = entry.split()  # `name`, or `name as alias`
            if words:
                values[words[-1]] = module.declared(words[0])
        return values


def find_module(tree: FileTree, path: str | None) -> str | None:
    """Return the file that an import of this path reads. TypeScript names its own files with `.js`."""
    if path is None:
        return None
    if path.endswith((*ENDINGS, ".json")) and tree.is_file(path):
        return path
    stem = path.removesuffix(".js").removesuffix(".mjs")
    candidates = [f"{name}{ending}" for name in (stem, f"{stem}/index") for ending in ENDINGS]
    return next(filter(tree.is_file, candidates), None)
