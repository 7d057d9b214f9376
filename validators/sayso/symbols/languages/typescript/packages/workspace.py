"""The packages of a project: which one holds a file, which are published, and where their names lead."""

from collections.abc import Collection, Iterator
from functools import cached_property

from sayso.base.paths import basename, parent, relative
from sayso.symbols.language import Manifests
from sayso.symbols.languages.typescript.packages.builds import BuildTracer
from sayso.symbols.languages.typescript.packages.configs import Configs
from sayso.symbols.languages.typescript.packages.entries import Offer, find_offer
from sayso.symbols.languages.typescript.packages.files import is_side_package, joined, module_files
from sayso.symbols.languages.typescript.packages.manifests import Package, best_pattern, match_pattern, read_package

_MANIFEST_NAME = "package.json"


class Workspace:
    """The packages in one version of a project."""

    def __init__(self, files: Collection[str], manifests: Manifests) -> None:
        self._files = files
        self.configs = Configs(manifests)
        self._offers: dict[str, Offer] = {}
        packages = [read_package(path, manifests[path]) for path in manifests if basename(path) == _MANIFEST_NAME]
        self._by_folder = {package.folder: package for package in packages if package}

    def owner(self, path: str) -> Package | None:
        """Return the innermost package that holds a file."""
        while path:
            path = parent(path)
            if path in self._by_folder:
                return self._by_folder[path]
        return None

    def offer(self, package: Package) -> Offer:
        if package.folder not in self._offers:
            self._offers[package.folder] = find_offer(package, self._tracer(package), self._files)
        return self._offers[package.folder]

    def is_published(self, package: Package) -> bool:
        """Tell whether a package has users outside the project."""
        if package.is_private:
            # A root that says what it exports is published from its build folder, with another manifest.
            return not package.folder and package.has_exports
        is_listed_with_packages = basename(parent(package.folder)) == "packages" and bool(package.subpaths)
        folder = parent(package.folder) if is_listed_with_packages else package.folder
        return not is_side_package(folder)

    @cached_property
    def offers_a_library(self) -> bool:
        """Whether some published package has an entry. If none has, the project's code is its own user."""
        return any(self.is_published(package) and self.offer(package).entries for package in self._by_folder.values())

    def locate(self, address: str, file: str) -> str | None:
        """Return the project's file that an address names, if the address is an alias, a package or a built file."""
        return next(self._files_for(address, file), None)

    def _files_for(self, address: str, file: str) -> Iterator[str]:
        owner = self.owner(file)
        if address.startswith("."):
            if owner:
                yield from self._tracer(owner).sources(relative(joined(parent(file), address), owner.folder))
            return
        for path in self.configs.aliased_paths(address, file):
            yield from module_files(path, self._files)
        pattern = best_pattern(owner.imports, address) if owner else None
        if owner and pattern:
            star = match_pattern(pattern, address) or ""
            for target in owner.imports[pattern]:
                yield from self._tracer(owner).sources(target.path.replace("*", star))
        for package in self._by_folder.values():
            if address == package.name or address.startswith(f"{package.name}/"):
                yield from (entry.variants[""][0] for entry in self.offer(package).entries if entry.name == address)

    def _tracer(self, package: Package) -> BuildTracer:
        return BuildTracer(package, self._files, self.configs)
