"""Which Python names autodoc cannot document, since the repository's sources never spell them."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from sayso.base.paths import basename, child, is_within, parent
from sayso.renderers.sphinx.documents import SphinxDocuments

_WORD = re.compile(r"\w+")
_CLASS = re.compile(r"(?m)^[ \t]*+class (\w++)([^:]{0,500})")
_BASE = re.compile(r"(?<!\w)(\w++)(?![.=])")
_STAR_IMPORT = re.compile(r"(?m)^[ \t]*+from (\w++)[\w.]*+ import \*")
_INHERITED_MEMBERS = re.compile(r"(?<!no-)inherited[-_]members")
_COMPILED_ENDINGS = (".pyx", ".c", ".cc", ".cpp", ".rs", ".so", ".pyd")
# What some classes from elsewhere pass on. `autodoc_traits` shows inherited settings without being asked.
_LOG_SETTINGS = ("log_datefmt", "log_format", "log_level", "logging_config")
_KNOWN_BASES = {
    "object": (),
    "ABC": (),
    "Configurable": ("config", "parent"),
    "LoggingConfigurable": ("config", "parent", "log"),
    "Application": ("config", "parent", "log", "show_config", "show_config_json", *_LOG_SETTINGS),
}


class PythonNames:
    """Reads the sources on the first question. All of them count, since one package may export another's names."""

    def __init__(self, site: SphinxDocuments) -> None:
        self._site = site
        self._tree = site.tree

    def missing_part(self, dotted_name: str) -> str | None:
        """Return the part of a name that the repository's module or class before it cannot have."""
        parts = _WORD.findall(dotted_name)
        is_own = parts[0] in self._packages or parts[0] in self._bases
        if not is_own or self._has_compiled_code:
            return None
        for owner, part in pairwise(parts):
            if owner not in self._bases and owner not in self._modules:
                return None  # it is imported from elsewhere, or is a value
            if not self.is_spelt(part):
                may_exist = self._may_inherit(owner, part) or self._may_gain(parts[0], part)
                return None if may_exist else part
        return None

    def is_spelt(self, word: str) -> bool:
        """Return whether the sources or a directive have a word, or Python itself may supply it."""
        return word in self._words or word.lower() in self._declared or word.startswith("__")

    def _may_inherit(self, owner: str, member: str) -> bool:
        """Return whether the site may show a member that a class has from another project."""
        if owner not in self._bases or not self._shows_inherited_members:
            return False
        lineage = [owner]
        for name in lineage:
            lineage += self._bases.get(name, set()).difference(lineage)
        foreign = [name for name in lineage if name not in self._bases or name in self._bases[name]]
        return any(name not in _KNOWN_BASES or member in _KNOWN_BASES[name] for name in foreign)

    def _may_gain(self, package: str, name: str) -> bool:
        """Return whether a package may get a name from `import *`, or from a module that the build writes."""
        for folder in self._packages.get(package, ()):
            if self._tree.is_meant_to_be_absent(child(folder, f"{name}.py")):
                return True
            for path, text in self._sources.items():
                if is_within(path, folder) and not self._packages.keys() >= set(_STAR_IMPORT.findall(text)):
                    return True
        return False

    @cached_property
    def _sources(self) -> dict[str, str]:
        paths = [path for path in self._tree.files if path.endswith((".py", ".pyi"))]
        return {path: self._site.project.text_or_nothing(path) for path in paths}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the outermost packages, by name."""
        folders = {parent(path) for path in self._tree.files if basename(path) == "__init__.py"}
        packages = defaultdict(list)
        for folder in folders:
            if parent(folder) not in folders:
                packages[basename(folder)].append(folder)
        return dict(packages)

    @cached_property
    def _modules(self) -> set[str]:
        return set(_WORD.findall(" ".join(self._sources)))

    @cached_property
    def _words(self) -> set[str]:
        return self._modules.union(*(set(_WORD.findall(text)) for text in self._sources.values()))

    @cached_property
    def _declared(self) -> set[str]:
        return set(_WORD.findall(" ".join(self._site.objects)))

    @cached_property
    def _bases(self) -> dict[str, set[str]]:
        """The names of each class's bases."""
        bases = defaultdict(set)
        for text in self._sources.values():
            for name, heading in _CLASS.findall(text):
                bases[name].update(_BASE.findall(heading))
        return dict(bases)

    @cached_property
    def _has_compiled_code(self) -> bool:
        return any(path.endswith(_COMPILED_ENDINGS) for path in self._tree.files)

    @cached_property
    def _shows_inherited_members(self) -> bool:
        config = self._site.config
        if "autodoc_traits" in config.extensions:
            return True
        paths = [path for path in self._tree.files_below(config.folder) if path.endswith((".py", ".rst", ".md"))]
        return any(_INHERITED_MEMBERS.search(self._site.project.text_or_nothing(path)) for path in paths)
