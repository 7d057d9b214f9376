"""How `ref`, `relref` and render hooks find a page or a resource by its place in the content."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sayso.base.paths import basename, child, parent, relative
from sayso.renderers.hugo.content import Content, Node, is_page_file, key_of
from sayso.renderers.verdicts import LinkStyle


class Found(NamedTuple):
    node: Node
    style: LinkStyle


class Lookup:
    """Finds content from the page `here`, whose language is the one that is searched."""

    def __init__(self, content: Content) -> None:
        self._content = content

    def page(self, here: Node, name: str) -> Found | None:
        """Return the page that `GetPage` finds: beside this one, or else from the top."""
        for key, style in self._keys(here, name):
            node = self._content.pages.get((here.language, key))
            if node:
                return Found(node=node, style=style)
        return None

    def loosely(self, here: Node, name: str) -> Found | None:
        """Return the page that a site's own template may find, as one does that drops `.md` or starts at the file."""
        from_file = "/" + _joined(parent(here.name), name)
        found = self.page(here, name.removesuffix(".md"))
        if found or name.startswith("/"):
            return found
        found = self.page(here, from_file)
        return found._replace(style=LinkStyle.RELATIVE) if found else None

    def namesakes(self, here: Node, name: str) -> list[Node]:
        """Return the pages that a bare name may stand for in a `ref`, wherever they are."""
        name = name.rstrip("/")
        if "/" in name or name.startswith("."):
            return []
        return self._content.named(here.language, self._content.split_name(_as_file(name))[0])

    def resource(self, here: Node, name: str) -> Found | None:
        """Return the resource at a path from a page's folder. Translations share their resources."""
        key = key_of(_joined(parent(here.name), name))
        if name.startswith("/"):
            key = key_of(_joined("", name))
        nodes = sorted(self._resources.get(key, []), key=lambda node: node.language != here.language)
        if not nodes:
            return None
        return Found(node=nodes[0], style=LinkStyle.ROOTED if name.startswith("/") else LinkStyle.RELATIVE)

    def own_resource(self, here: Node, name: str) -> Found | None:
        """Return the resource at a path if it belongs to this page, as `Resources.Get` does."""
        found = self.resource(here, name)
        if found and found.style is LinkStyle.RELATIVE and self._content.owner_of(found.node).key == here.key:
            return found
        return None

    def spell(self, here: Node, target: Node, like: str, style: LinkStyle) -> str:
        """Return a name for `target` that has the start and the ending of `like`."""
        path = self.with_ending_of(like, target)
        if style is LinkStyle.NAME and len(self.namesakes(here, basename(path))) == 1:
            path = basename(path)
        elif style is LinkStyle.RELATIVE:
            path = self._relative(here, target, path, like)
        elif like.startswith("/") or style is LinkStyle.NAME or not self._reaches(here, path, target):
            path = f"/{path}"
        if like.endswith("/") and not path.endswith("/") and target.kind != "resource":
            path += "/"
        return path

    def _relative(self, here: Node, target: Node, path: str, like: str) -> str:
        for start in (parent(here.name), parent(here.path)):
            name = relative(path, start)
            if like.startswith("./") and not name.startswith("."):
                name = f"./{name}"
            if target.kind == "resource" or self._reaches(here, name, target):
                return name
        return f"/{path}"

    def _reaches(self, here: Node, name: str, target: Node) -> bool:
        """Return whether a name finds a page first, which need not exist yet."""
        for key, _ in self._keys(here, name):
            if key == target.key or (here.language, key) in self._content.pages:
                return key == target.key
        return False

    def _keys(self, here: Node, name: str) -> Iterator[tuple[str, LinkStyle]]:
        for path, style in self._places(here, name):
            yield key_of(self._content.split_name(path)[0]), style

    def with_ending_of(self, like: str, target: Node) -> str:
        """Return the path of `target` from the top of the content, as a file's name if `like` is one."""
        if target.kind == "resource":
            return target.name
        if is_page_file(like):
            stem, ending = posixpath.splitext(target.name)
            if self._content.split_name(target.name)[1] and not self._content.split_name(like)[1]:
                stem, _ = posixpath.splitext(stem)
            return stem + ending
        if basename(like) in ("index", "_index") and target.is_index:
            return child(target.path, basename(target.name).partition(".")[0])
        return target.path

    def _places(self, here: Node, name: str) -> Iterator[tuple[str, LinkStyle]]:
        """Yield each file that a name may mean, in Hugo's order."""
        name = name.rstrip("/") or "/"
        names = [name, f"{name}.md"] if "." in basename(name).strip(".") else [_as_file(name)]
        for file in filter(is_page_file, names):
            if not name.startswith("/"):
                is_file_name = file == name
                starts_inside = here.kind == "section" or (is_file_name and name.startswith("../"))
                yield _joined(parent(here.name if starts_inside else here.path), file), LinkStyle.RELATIVE
                if is_file_name:
                    yield _joined(parent(here.name), file), LinkStyle.RELATIVE
            if not name.startswith("."):
                yield _joined("", file), LinkStyle.ROOTED

    @cached_property
    def _resources(self) -> dict[str, list[Node]]:
        by_key: dict[str, list[Node]] = {}
        for node in self._content.resources:
            for key in {node.key, key_of(node.name)}:  # its name may have a language, as `pic.en.svg` has
                by_key.setdefault(key, []).append(node)
        return by_key


def _as_file(name: str) -> str:
    if is_page_file(name):
        return name
    if basename(name) in ("", ".", ".."):
        return f"{name}/_index.md"
    return f"{name}.md"


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath("/" + child(folder, path).lstrip("/")).lstrip("/")
