"""Every document's page facts: from the cache where the file is unchanged, else parsed on every core."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from sayso.base import cache
from sayso.base.files import Unreadable
from sayso.base.processes import map_in_parallel
from sayso.filetree import Kind, Tree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, unreadable
from sayso.renderers.contract import Renderer

Progress = Callable[[int, int], None]  # how many are done, of how many

# A stored page opens with what every run asks of every page, which spares unpacking most of them:
# its state, whether it has links, and how many of them are external.
_ORDINARY, _REMARKABLE, _UNREADABLE = b".", b"!", b"?"
_LINKING, _EXTERNAL, _PAGE = slice(1, 2), slice(2, 10), slice(10, None)
_SYMLINK_FAULTS = {
    Kind.DANGLING: "is a symlink to nothing, or part of a loop",
    Kind.OUTSIDE: "is a symlink that leads out of the repository, where Sayso does not read",
    Kind.IGNORED: "is a symlink to a file that git ignores",
}


class Pages(Mapping[str, Page]):
    """By path, in order. A page is unpacked when it is first asked for."""

    def __init__(self, tree: Tree, documents: Mapping[str, Renderer], progress: Progress, *, cached: bool) -> None:
        self._packed = dict.fromkeys(documents, b"")
        self._unpacked: dict[str, Page] = {}
        store = cache.Store(tree.root, "pages")
        stored, code = store.load(), cache.package_stamp()
        stale: dict[str, str | None] = {}
        for path, renderer in documents.items():
            if path in tree.symlinks and (refusal := _refusal(tree, path)):
                self._packed[path] = _pack(refusal)
                continue
            stamp = tree.stamp(path)
            key = stamp and f"{stamp} {code} {renderer.key}"
            stored_key, self._packed[path] = stored.get(path, ("", b""))
            if key != stored_key:
                stale[path] = key

        jobs = [(tree.location(path), path, documents[path].dialect) for path in stale]
        worth_saving = False
        for done, (packed, path) in enumerate(zip(_parse_all(jobs), stale, strict=True), 1):
            self._packed[path] = packed
            # Whether a file may be read depends on who asks, so that answer is not kept.
            if (key := stale[path]) and not packed.startswith(_UNREADABLE):
                stored[path], worth_saving = (key, packed), True
            progress(done, len(stale))
        if worth_saving and cached:
            store.save({path: entry for path, entry in stored.items() if path in documents})

    def __getitem__(self, path: str) -> Page:
        if path not in self._unpacked:
            self._unpacked[path] = Page.unpack(self._packed[path][_PAGE])
        return self._unpacked[path]

    def __contains__(self, path: object) -> bool:
        return path in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    def is_readable(self, path: str) -> bool:
        return not self._packed.get(path, b"").startswith(_UNREADABLE)

    @property
    def external(self) -> int:
        """How many links lead to other hosts."""
        return sum(int(packed[_EXTERNAL]) for packed in self._packed.values())

    def linking(self) -> list[str]:
        """The pages that have any other link."""
        return [path for path, packed in self._packed.items() if packed[_LINKING] == b"1"]

    @cached_property
    def remarkable(self) -> dict[str, Page]:
        """The pages that have a defect, a suppression, a kind or pins."""
        return {path: self[path] for path, packed in self._packed.items() if not packed.startswith(_ORDINARY)}


def load_one(tree: Tree, path: str, dialect: Dialect) -> Page:
    """A page that is no document of the project, and so is not cached."""
    return _refusal(tree, path) or Page.unpack(_parse((tree.location(path), path, dialect))[_PAGE])


def _refusal(tree: Tree, path: str) -> Page | None:
    reason = _SYMLINK_FAULTS.get(tree.find(path).kind)
    return unreadable(Unreadable(reason, "Point it at a file in the repository, or remove it.")) if reason else None


def _parse_all(jobs: list[tuple[str, str, Dialect]]) -> Iterator[bytes]:
    if jobs:
        import sayso.markdown.parse  # noqa: F401 (once, rather than in each worker)

        yield from map_in_parallel(_parse, jobs)


def _parse(job: tuple[str, str, Dialect]) -> bytes:
    from sayso.markdown.parse import parse_file

    return _pack(parse_file(*job))


def _pack(page: Page) -> bytes:
    is_remarkable = page.defects or page.suppressions or {"kind", "pins"} & {*map(str.lower, page.meta)}
    state = _UNREADABLE if page.has("unreadable") else _REMARKABLE if is_remarkable else _ORDINARY
    return b"%b%d%8d%b" % (state, bool(page.links or page.includes), page.external, cache.pack(page))
