"""Every document's page facts: from the cache where its content is known, else parsed on every core."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sayso.base import cache
from sayso.base.files import Unreadable
from sayso.base.processes import map_in_parallel
from sayso.filetree import EntryKind, FileTree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, is_read_leniently, unreadable_page
from sayso.renderers.contract import Renderer

Progress = Callable[[int, int], None]  # how many are done, of how many

# A packed page opens with what every run asks of every page, which spares unpacking most of them.
# Its first byte is its state:
_ORDINARY = b"."
_REMARKABLE = b"!"
_UNREADABLE = b"?"
# Then follow:
_HAS_LINKS = slice(1, 2)  # "1" or "0"
_EXTERNAL_COUNT = slice(2, 10)
_PAGE_JSON = slice(10, None)

_REMARKABLE_KEYS = frozenset({"kind", "pins"})
_SYMLINK_FAULTS = {
    EntryKind.DANGLING: "is a symlink to nothing, or part of a loop",
    EntryKind.OUTSIDE: "is a symlink that leads out of the repository, where Sayso does not read",
    EntryKind.IGNORED: "is a symlink to a file that git ignores",
}


class _ParseJob(NamedTuple):
    location: str
    path: str
    dialect: Dialect


class Pages(Mapping[str, Page]):
    """The pages of a project's documents by path, in order. A page is unpacked when it is first asked for."""

    def __init__(self, tree: FileTree, documents: Mapping[str, Renderer], progress: Progress) -> None:
        self._packed = dict.fromkeys(documents, b"")
        self._unpacked: dict[str, Page] = {}
        self.keys_by_path = _keys(tree, documents)  # without the files that have no id
        store = cache.Store("pages")
        stored = store.get_many(self.keys_by_path.values())
        unknown = self._take_stored(tree, stored)
        store.put_many(self._parse(tree, documents, unknown, progress))

    def __getitem__(self, path: str) -> Page:
        if path not in self._unpacked:
            self._unpacked[path] = Page.unpack(self._packed[path][_PAGE_JSON])
        return self._unpacked[path]

    def __contains__(self, path: object) -> bool:
        return path in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    def is_readable(self, path: str) -> bool:
        """Return False for a document that could not be read, and True for any other path."""
        return not self._packed.get(path, b"").startswith(_UNREADABLE)

    @property
    def external_link_count(self) -> int:
        """How many links lead to other hosts."""
        return sum(int(packed[_EXTERNAL_COUNT]) for packed in self._packed.values())

    def with_links(self) -> list[str]:
        """Return the pages that have a link which is not to another host, or that include a file."""
        return [path for path, packed in self._packed.items() if packed[_HAS_LINKS] == b"1"]

    @cached_property
    def remarkable(self) -> dict[str, Page]:
        """The pages that have a defect, a suppression, a kind or pins."""
        return {path: self[path] for path, packed in self._packed.items() if not packed.startswith(_ORDINARY)}

    def _take_stored(self, tree: FileTree, stored: dict[str, bytes]) -> list[str]:
        """Take the stored pages, and return the paths of the others."""
        unknown = []
        for path in self._packed:
            packed = stored.get(self.keys_by_path.get(path, ""))
            if packed:
                self._packed[path] = packed
                continue
            refusal = _symlink_refusal(tree, path) if path in tree.symlinks else None
            if refusal:
                self._packed[path] = _pack(refusal)
            else:
                unknown.append(path)
        return unknown

    def _parse(
        self, tree: FileTree, documents: Mapping[str, Renderer], paths: list[str], progress: Progress
    ) -> dict[str, bytes]:
        """Parse these pages, and return those that are worth storing, by key."""
        if not paths:
            return {}
        import sayso.markdown.parse  # noqa: F401 (once, rather than in each worker)

        jobs = [_ParseJob(tree.location(path), path, documents[path].dialect) for path in paths]
        results = zip(map_in_parallel(_parse_and_pack, jobs), paths, strict=True)
        fresh = {}
        for done, (packed, path) in enumerate(results, 1):
            self._packed[path] = packed
            # Whether a file may be read depends on who asks, so that answer is not kept.
            if path in self.keys_by_path and not packed.startswith(_UNREADABLE) and tree.is_unchanged(path):
                fresh[self.keys_by_path[path]] = packed
            progress(done, len(paths))
        return fresh


def _keys(tree: FileTree, documents: Mapping[str, Renderer]) -> dict[str, str]:
    """Return for each document all that its page is derived from: its bytes, and the way in which they are read."""
    return {
        path: f"{content_id} {documents[path].key} {is_read_leniently(path):d}"
        for path, content_id in tree.content_ids(documents).items()
        if content_id
    }


def load_uncached(tree: FileTree, path: str, dialect: Dialect) -> Page:
    """Return the page of a file that is no document of the project, or of a document in another dialect."""
    refusal = _symlink_refusal(tree, path)
    if refusal:
        return refusal
    packed = _parse_and_pack(_ParseJob(location=tree.location(path), path=path, dialect=dialect))
    return Page.unpack(packed[_PAGE_JSON])


def _symlink_refusal(tree: FileTree, path: str) -> Page | None:
    """Return an unreadable page if the path is a symlink that must not be followed."""
    reason = _SYMLINK_FAULTS.get(tree.find(path).kind)
    if reason is None:
        return None
    return unreadable_page(Unreadable(reason, "Point it at a file in the repository, or remove it."))


def _parse_and_pack(job: _ParseJob) -> bytes:
    from sayso.markdown.parse import parse_file

    return _pack(parse_file(job.location, job.path, job.dialect))


def _pack(page: Page) -> bytes:
    if page.defects:
        state = _UNREADABLE if page.has_defect("unreadable") else _REMARKABLE
    elif page.suppressions or not _REMARKABLE_KEYS.isdisjoint(map(str.lower, page.meta)):
        state = _REMARKABLE
    else:
        state = _ORDINARY
    has_links = b"1" if page.links or page.includes else b"0"
    return b"%b%b%8d%b" % (state, has_links, page.external, cache.pack(page))
