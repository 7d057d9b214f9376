"""Tracing the built files that a manifest names, such as dist/index.js, to their sources."""

import re
from collections.abc import Collection, Iterator

from sayso.base.paths import basename, child, is_within, parent
from sayso.symbols.languages.typescript.packages.configs import Configs
from sayso.symbols.languages.typescript.packages.files import (
    SOURCE_FOLDERS,
    is_declarations,
    is_script,
    joined,
    module_files,
    without_suffix,
)
from sayso.symbols.languages.typescript.packages.manifests import Package

_BUILD_FOLDER = re.compile(
    r"""
    [._]? (?: dist | distribution | build | built | out | output | lib | bundles? | compiled | target | release | pkg
            | f?esm?\d* | esnext | cjs | mjs | commonjs | umd | module | modern | legacy | main | node | browser
            | types | typings | dts | declarations | development | production | dev | prod | src )
    (?: [-_.].* )?
    """,
    re.VERBOSE,
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")


class BuildTracer:
    """Finds the sources of one package's targets."""

    def __init__(self, package: Package, files: Collection[str], configs: Configs) -> None:
        self._package = package
        self._files = files
        self._output_folder = configs.option(package.folder, "outDir")
        self._source_folders = [*filter(None, [configs.option(package.folder, "rootDir")]), *SOURCE_FOLDERS, ""]

    def sources(self, target: str) -> list[str]:
        """Return the file that a target is or is built from, and any declarations or script beside it."""
        for candidate in self.candidates(target):
            found = module_files(candidate, self._files)
            if found:
                return _with_companion(found, named=joined(self._package.folder, target))
        return []

    def guess(self, subpath: str) -> list[str]:
        """Return the source that is named after a subpath, for a bundle whose own name leads nowhere."""
        names = [subpath]
        if subpath == ".":
            names = ["index", "main", basename(self._package.name)]
        candidates = [child(folder, name) for name in names for folder in self._source_folders]
        for candidate in [*candidates, f"{subpath}/src"]:
            found = module_files(joined(self._package.folder, candidate), self._files)
            if found:
                return _with_companion(found, named="")
        return []

    def is_built_file_by_file(self, target: str) -> bool:
        """Tell whether the compiler itself writes the folder of a target. A bundler leaves most sources no file."""
        return bool(self._output_folder) and is_within(target, self._output_folder.partition("/")[0])

    def candidates(self, target: str) -> Iterator[str]:
        """Yield the paths that a target's source may have, the likeliest first."""
        for path in self._relative_candidates(joined("", target)):
            yield joined(self._package.folder, path)

    def _relative_candidates(self, target: str) -> Iterator[str]:
        inner_paths = list(self._below_build_folders(target))
        # A build may be committed. Its sources say more, and are never behind.
        if not target.startswith("src/"):
            yield from (child(folder, path) for path in inner_paths for folder in self._source_folders[:-2])
        yield target
        folder, is_nested, inner = target.partition("/dist/")  # each entry may have a source folder of its own
        if is_nested:
            yield f"{folder}/src/{inner}"
        for path in [*inner_paths, target]:
            yield from (child(folder, path) for folder in self._source_folders)
        if "*" in target:
            return
        for path in [*inner_paths, target]:
            # A bundle is called `index.esm.js`, or after its package.
            stem = basename(without_suffix(path)).partition(".")[0]
            yield from (child(folder, child(parent(path), stem)) for folder in self._source_folders)
            if _letters(stem) == _letters(basename(self._package.name)):
                yield from (child(folder, child(parent(path), "index")) for folder in self._source_folders)

    def _below_build_folders(self, target: str) -> Iterator[str]:
        """Yield a target's path from each of the build folders that it starts with."""
        if self._output_folder and is_within(target, self._output_folder):
            target = target.removeprefix(self._output_folder).lstrip("/") or "index"
            yield target
        while target:
            folder, _, target = target.partition("/")
            if not _BUILD_FOLDER.fullmatch(folder) or (not target and "." in folder):
                return
            yield target or "index"


def _with_companion(found: list[str], named: str) -> list[str]:
    """Of the files that share a stem, return the TypeScript source, or else one of declarations and one script."""
    ranked = sorted(found, key=lambda path: path != named)
    declarations = [path for path in ranked if is_declarations(path)]
    scripts = [path for path in ranked if is_script(path)]
    sources = [path for path in ranked if path not in declarations and path not in scripts]
    return sources[:1] or declarations[:1] + scripts[:1]


def _letters(name: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", name).lower()
