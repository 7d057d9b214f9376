"""Every document's page facts: from the cache where the file is unchanged, else parsed on every core."""

import os
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

from sayso import cache, markdown
from sayso.files import Unreadable
from sayso.markdown.dialects import Dialect
from sayso.markdown.page import Page, unreadable
from sayso.processes import map_in_parallel
from sayso.project.renderers import Renderer
from sayso.project.tree import Kind, Tree

Progress = Callable[[int, int], None]  # how many are done, of how many

_SYMLINK_FAULTS = {
    Kind.DANGLING: "is a symlink to nothing, or part of a loop",
    Kind.OUTSIDE: "is a symlink that leads out of the repository, where Sayso does not read",
    Kind.IGNORED: "is a symlink to a file that git ignores",
}


def load(tree: Tree, documents: Mapping[str, Renderer], progress: Progress | None = None) -> dict[str, Page]:
    store = cache.Store(cache.folder_for(tree.root) / "pages.sqlite")
    stored, code = store.load(), parser_stamp()
    pages: dict[str, Page] = {}
    stale: dict[str, str | None] = {}
    for path, renderer in documents.items():
        if path in tree.symlinks and (refusal := _refusal(tree, path)):
            pages[path] = refusal
            continue
        # The stamp is taken before the file is read: an edit in between only costs another parse.
        stamp = cache.stamp(tree.location(path))
        key = stamp and f"{stamp} {code} {renderer.key}"
        stored_key, packed = stored.pop(path, ("", b""))
        if key == stored_key:
            pages[path] = Page.unpack(packed)
        else:
            stale[path] = key

    fresh = {}
    if stale:
        import sayso.markdown.parse  # noqa: F401 (once, rather than in each worker)

        jobs = [(tree.location(path), path, documents[path].dialect) for path in stale]
        for done, (packed, path) in enumerate(zip(map_in_parallel(_parse, jobs), stale, strict=True), 1):
            page = pages[path] = Page.unpack(packed)
            # Whether a file may be read depends on who asks, so that answer is not kept.
            if (key := stale[path]) and not page.has("unreadable"):
                fresh[path] = key, packed
            if progress:
                progress(done, len(stale))
    if fresh or stored:
        store.save(fresh, gone=stored)
    return {path: pages[path] for path in documents}


def load_one(tree: Tree, path: str, dialect: Dialect) -> Page:
    """A page that is no document of the project, and so is not cached."""
    return _refusal(tree, path) or Page.unpack(_parse((tree.location(path), path, dialect)))


def parser_stamp() -> str:
    package = Path(markdown.__file__).parent
    pyromark = find_spec("pyromark")
    installed = os.stat(pyromark.origin).st_mtime_ns if pyromark and pyromark.origin else 0
    return f"{cache.code_stamp(package, package / 'dialects', package.parent)}{installed:x}"


def _refusal(tree: Tree, path: str) -> Page | None:
    reason = _SYMLINK_FAULTS.get(tree.find(path).kind)
    return unreadable(Unreadable(reason, "Point it at a file in the repository, or remove it.")) if reason else None


def _parse(job: tuple[str, str, Dialect]) -> bytes:
    from sayso.markdown.parse import parse_file

    return parse_file(*job).pack()
