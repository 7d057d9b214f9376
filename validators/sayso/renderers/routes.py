"""The table from each route of a built site to its source file."""

import posixpath
from collections.abc import Iterator

from sayso.base.paths import basename, child, is_within
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_INDEX = "index.html"
_MAX_REDIRECTS = 8
REDIRECTED = "redirected"  # the `detail` of a sound verdict that was reached through a redirect


class RouteTable:
    """What a static file server finds at each route.

    A route starts with `/` at the top of the site, whatever base path the site is served under. It is decoded.
    One that ends in `/` is a folder with an `index.html`, and is found without its slash too.
    """

    def __init__(self, tree: FileTree, *, adds_html: bool = False) -> None:
        """A host that `adds_html` serves `/a.html` at `/a` too."""
        self._tree = tree
        self.adds_html = adds_html
        self._served: dict[str, LinkVerdict] = {}  # this and the next two are by the name of the built file
        self._withheld: dict[str, LinkVerdict] = {}
        self._redirects: dict[str, str] = {}
        self._folders: list[tuple[str, str]] = []
        self._unknown: list[tuple[str, LinkVerdict]] = []

    def add_page(self, route: str, file: str) -> None:
        """Note that a file is served at a route. The first file that claims a route keeps it."""
        self._served.setdefault(_built_file(route), LinkVerdict(file, style=LinkStyle.ROUTE))

    def add_generated(self, route: str) -> None:
        """Note a route that is certain to exist, and has no source file. A page's claim to it comes first."""
        self.add_redirect(route, "")

    def add_redirect(self, route: str, to: str) -> None:
        """Note that a route leads on to another. One that leaves the table is sound, and its anchors are unknown."""
        self._redirects.setdefault(_built_file(route), to)

    def add_withheld(self, route: str, file: str, reason: str) -> None:
        """Note where a file would be served if the build did not leave it out. A `reason` is like "is a draft"."""
        verdict = LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, style=LinkStyle.ROUTE, detail=reason)
        self._withheld.setdefault(_built_file(route), verdict)

    def add_folder(self, route: str, folder: str) -> None:
        """Note that all files of a folder are copied to below a route."""
        self._folders.append((route.strip("/"), folder))

    def add_unknown(self, route: str, advice: str) -> None:
        """Note that the build may add routes at and below this one. The `advice` names what would settle that."""
        verdict = LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=advice)
        self._unknown.append((route.strip("/"), verdict))

    def find(self, route: str) -> LinkVerdict | None:
        """Return the verdict on a route, or None if nothing is there."""
        return self.find_served(route) or self._find_absent(route)

    def find_served(self, route: str) -> LinkVerdict | None:
        """Return the sound verdict on a route that is known to be served, or else None."""
        verdict = self._find_file(route)
        if verdict:
            return verdict
        destination = self._find_redirect(route)
        if destination is None:
            return None
        for _ in range(_MAX_REDIRECTS):
            if not destination or not destination.startswith("/"):
                break
            verdict = self._find_file(destination)
            if verdict:
                return verdict._replace(detail=REDIRECTED)
            destination = self._find_redirect(destination)
        return LinkVerdict(style=LinkStyle.ROUTE)

    def route_of_copied(self, file: str) -> str | None:
        """Return the route of a file in one of the copied folders, or None if it is in none. It need not exist."""
        holders = [(route, folder) for route, folder in self._folders if is_within(file, folder)]
        if not holders:
            return None
        route, folder = max(holders, key=lambda holder: len(holder[1]))
        return "/" + child(route, file.removeprefix(folder).lstrip("/"))

    def copied_to(self, route: str) -> Iterator[str]:
        """Yield each path from which a file would be copied to this route."""
        path = route.lstrip("/")
        for start, folder in self._folders:
            if is_within(path, start):
                yield child(folder, path.removeprefix(start).lstrip("/")).rstrip("/")

    def _find_file(self, route: str) -> LinkVerdict | None:
        for name in self._built_files_at(route):
            if name in self._served:
                return self._served[name]
            for file in self.copied_to(name):
                if self._tree.is_file(file):
                    return LinkVerdict(file, style=LinkStyle.ROUTE)
        return None

    def _find_redirect(self, route: str) -> str | None:
        for name in self._built_files_at(route):
            if name in self._redirects:
                return self._redirects[name]
        return None

    def _find_absent(self, route: str) -> LinkVerdict | None:
        """Return what is known of a route at which nothing is known to be served."""
        for name in self._built_files_at(route):
            if name in self._withheld:
                return self._withheld[name]
        for start, verdict in self._unknown:
            if is_within(route.strip("/"), start):
                return verdict
        for file in self.copied_to(route):
            kind = self._tree.find(file).kind
            if kind is EntryKind.IGNORED:
                return LinkVerdict(file, problem=LinkProblem.IGNORED, style=LinkStyle.ROUTE)
            if kind is EntryKind.MISSING and self._is_built(file, route):
                return LinkVerdict(file, problem=LinkProblem.MISSING, style=LinkStyle.ROUTE, detail=route)
        return None

    def _is_built(self, file: str, route: str) -> bool:
        """Return whether git would ignore a copied file. A bare `cache/` in .gitignore says nothing of `/a/cache/`."""
        if not self._tree.is_meant_to_be_absent(file):
            return False
        path = route.strip("/")
        copied_folder = file.removesuffix(path)
        return "." in basename(path) or not self._tree.is_meant_to_be_absent(f"{copied_folder}_/{path}")

    def _built_files_at(self, route: str) -> list[str]:
        """Return the names that a server tries for a route, in order."""
        path = route.strip("/")
        names = [child(path, _INDEX)]
        is_folder = route.endswith("/")
        if path and not (is_folder and path.endswith(".html")):
            names.insert(0, path)
        if self.adds_html and not is_folder:
            names.insert(1, f"{path}.html")
        return names


def normal_route(path: str) -> str:
    """Return a rooted path without `.`, `..` and doubled slashes. As in a browser, nothing leads above the top."""
    route = posixpath.normpath(f"/{path.lstrip('/')}")
    if route != "/" and path.endswith(("/", "/.", "/..")):
        return f"{route}/"
    return route


def _built_file(route: str) -> str:
    path = normal_route(route)
    if path.endswith("/"):
        path += _INDEX
    return path.removeprefix("/")
