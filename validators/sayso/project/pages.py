"""Every document's page facts: from the cache where the file is unchanged, else parsed on every core."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sayso.base import cache
from sayso.base.files import Unreadable
from sayso.base.processes import map_in_parallel
from sayso.filetree import EntryKind, FileTree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, unreadable_page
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

    def __init__(self, tree: FileTree, documents: Mapping[str, Renderer], progress: Progress, *, cached: bool) -> None:
        self._packed = dict.fromkeys(documents, b"")
        self._unpacked: dict[str, Page] = {}
        store = cache.CacheStore(tree.root, "pages")
        stored = store.load()
        outdated = self._take_stored(tree, documents, stored)
        fresh = self._parse_outdated(tree, documents, outdated, progress)
        if fresh and cached:
            stored.update(fresh)
            store.save({path: entry for path, entry in stored.items() if path in documents})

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

    def _take_stored(
        self, tree: FileTree, documents: Mapping[str, Renderer], stored: cache.CacheEntries
    ) -> dict[str, str | None]:
        """Take the stored pages that are up to date, and return the other paths, each with its new cache key.

        A file that has only just changed has no key.
        """
        code_stamp = cache.package_stamp()
        outdated: dict[str, str | None] = {}
        for path, renderer in documents.items():
            refusal = _symlink_refusal(tree, path) if path in tree.symlinks else None
            if refusal:
                self._packed[path] = _pack(refusal)
                continue
            file_stamp = tree.stamp(path)
            key = f"{file_stamp} {code_stamp} {renderer.key}" if file_stamp else None
            stored_key, packed = stored.get(path, ("", b""))
            if key == stored_key:
                self._packed[path] = packed
            else:
                outdated[path] = key
        return outdated

    def _parse_outdated(
        self, tree: FileTree, documents: Mapping[str, Renderer], outdated: dict[str, str | None], progress: Progress
    ) -> cache.CacheEntries:
        """Parse the outdated pages, and return those that are worth storing."""
        if not outdated:
            return {}
        import sayso.markdown.parse  # noqa: F401 (once, rather than in each worker)

        jobs = [_ParseJob(tree.location(path), path, documents[path].dialect) for path in outdated]
        results = zip(map_in_parallel(_parse_and_pack, jobs), outdated, strict=True)
        fresh = {}
        for done, (packed, path) in enumerate(results, 1):
            self._packed[path] = packed
            key = outdated[path]
            # Whether a file may be read depends on who asks, so that answer is not kept.
            if key and not packed.startswith(_UNREADABLE):
                fresh[path] = (key, packed)
            progress(done, len(outdated))
        return fresh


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
