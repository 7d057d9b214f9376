"""Every document's page facts: from the cache where its content is known, else parsed on every core."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from sayso.base import cache
from sayso.base.files import Unreadable, read_bytes
from sayso.base.processes import map_batches_in_parallel
from sayso.filetree import EntryKind, FileTree
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, unreadable_page
from sayso.project import packed_page
from sayso.project.packed_page import EXTERNAL_COUNT, HAS_LINKS, MAY_CITE_CODE, ORDINARY, SUMMARY, UNREADABLE
from sayso.project.page_notes import PageNotes
from sayso.project.page_reading import STORE_KIND, PageReader, ReadPages
from sayso.renderers.contract import Renderer

Progress = Callable[[int, int], None]  # how many are done, of how many

_COST_OF_A_SINGLE_FETCH = 40  # in pages that are fetched together
_SYMLINK_FAULTS = {
    EntryKind.DANGLING: "is a symlink to nothing, or part of a loop",
    EntryKind.OUTSIDE: "is a symlink that leads out of the repository, where Sayso does not read",
    EntryKind.IGNORED: "is a symlink to a file that git ignores",
}


class Pages(Mapping[str, Page]):
    """The pages of a project's documents by path, in order.

    At first only a summary of each is at hand. The page is fetched and unpacked when it is first asked for.
    """

    def __init__(self, tree: FileTree, documents: Mapping[str, Renderer], notes: PageNotes, progress: Progress) -> None:
        self._tree = tree
        self._documents = documents
        self._store = cache.Store(STORE_KIND)
        self._summaries = dict.fromkeys(documents, b"")
        self._packed: dict[str, bytes] = {}
        self._unpacked: dict[str, Page] = {}
        self._single_fetches = 0
        self._keys: dict[str, str] = {}
        self.keys_by_path: dict[str, str] = {}  # without the files that have no id, such as those just changed
        self._refuse_symlinks()
        self._summarise([path for path in documents if path not in self._packed], notes, progress)

    def __getitem__(self, path: str) -> Page:
        if path not in self._unpacked:
            if path not in self._packed:
                self._fetch_on_demand(path)
            self._unpacked[path] = packed_page.unpack(self._packed[path])
        return self._unpacked[path]

    def __contains__(self, path: object) -> bool:
        return path in self._summaries

    def __iter__(self) -> Iterator[str]:
        return iter(self._summaries)

    def __len__(self) -> int:
        return len(self._summaries)

    def fetch(self, paths: Iterable[str]) -> None:
        """Fetch pages that are about to be asked for. Together is quicker, and workers that start later share them."""
        keys = {path: self._keys[path] for path in paths if path not in self._packed}
        stored = self._store.get_many(keys.values())
        self._packed.update({path: stored[key] for path, key in keys.items() if key in stored})
        lost = [path for path in keys if path not in self._packed]
        for pages in self._read(lost, looks_up=False):
            self._packed.update(pages.packed)

    def is_readable(self, path: str) -> bool:
        """Return False for a document that could not be read, and True for any other path."""
        return not self._summaries.get(path, b"").startswith(UNREADABLE)

    @property
    def external_link_count(self) -> int:
        """How many links lead to other hosts."""
        return sum(int(summary[EXTERNAL_COUNT]) for summary in self._summaries.values())

    def count_citing_code(self) -> int:
        """Return how many pages have what looks like a path, a symbol or a command."""
        return sum(summary[MAY_CITE_CODE] == b"1" for summary in self._summaries.values())

    def with_links(self) -> list[str]:
        """Return the pages that have a link which is not to another host, or that include a file."""
        return [path for path, summary in self._summaries.items() if summary[HAS_LINKS] == b"1"]

    @cached_property
    def remarkable(self) -> dict[str, Page]:
        """The pages that have a defect, a suppression, a kind or pins."""
        paths = [path for path, summary in self._summaries.items() if not summary.startswith(ORDINARY)]
        self.fetch(paths)
        return {path: self[path] for path in paths}

    def _refuse_symlinks(self) -> None:
        for path in self._tree.symlinks & self._documents.keys():
            refusal = _symlink_refusal(self._tree, path)
            if refusal:
                self._packed[path] = packed_page.pack(refusal)
                self._summaries[path] = self._packed[path][SUMMARY]

    def _summarise(self, paths: list[str], notes: PageNotes, progress: Progress) -> None:
        """Take the summaries of unchanged files from this checkout's last run, and read the other files."""
        noted = notes.paths
        stamps = self._stamps_of([path for path in paths if path in noted])
        summaries, self._keys = notes.take(stamps)
        self._summaries.update(summaries)
        self.keys_by_path.update(self._keys)

        unknown = [path for path in paths if path not in summaries]
        done = 0
        for pages in self._read(unknown, looks_up=True):
            self._take_read(pages)
            done += len(pages.summaries)
            progress(done, len(unknown))

        lasting = [path for path in unknown if path in self.keys_by_path and self.is_readable(path)]
        notes.save(self._stamps_of(lasting), summaries=self._summaries, keys=self._keys)

    def _stamps_of(self, paths: Iterable[str]) -> dict[str, str]:
        """Return for each document a text that changes with its file and with the way in which that is read."""
        stamp = self._tree.contents.stamp
        return {path: f"{stamp(path)} {self._documents[path].key}" for path in paths}

    def _take_read(self, pages: ReadPages) -> None:
        self._summaries.update(pages.summaries)
        self._packed.update(pages.packed)
        self._keys.update(pages.keys)
        self.keys_by_path.update({path: pages.keys[path] for path in pages.stamps_and_ids})
        self._tree.contents.learn(pages.stamps_and_ids)

    def _fetch_on_demand(self, path: str) -> None:
        """Fetch one page, or all of them once the single ones have cost as much as that does."""
        self._single_fetches += 1
        if path in self and self._single_fetches * _COST_OF_A_SINGLE_FETCH > len(self):
            self.fetch(self)
        else:
            self.fetch([path])

    def _read(self, paths: list[str], *, looks_up: bool) -> Iterator[ReadPages]:
        """Read these documents on every core, and store what had to be parsed."""
        renderers = {self._documents[path] for path in paths}
        reader = PageReader(
            opened_at=self._tree.contents.opened_at,
            dialects={renderer.key: renderer.dialect for renderer in renderers},
            looks_up=looks_up,
        )
        jobs = [(path, self._tree.location(path), self._documents[path].key) for path in paths]
        to_store = {}
        for pages in map_batches_in_parallel(reader.read, jobs):
            to_store.update(pages.to_store)
            yield pages
        # A write for each batch would cost five times as much, and lock the workers out.
        self._store.put_many(to_store)


def load_uncached(tree: FileTree, path: str, dialect: Dialect) -> Page:
    """Return the page of a file that is no document of the project, or of a document in another dialect."""
    from sayso.markdown.parse import parse_file

    refusal = _symlink_refusal(tree, path)
    if refusal:
        return refusal
    tree.files_read.add(path)
    try:
        page = parse_file(read_bytes(tree.location(path)), path, dialect)
    except Unreadable as error:
        return unreadable_page(error)
    return packed_page.unpack(packed_page.pack(page))  # so that it is just as a cached one would be


def _symlink_refusal(tree: FileTree, path: str) -> Page | None:
    """Return an unreadable page if the path is a symlink that must not be followed."""
    reason = _SYMLINK_FAULTS.get(tree.find(path).kind)
    if reason is None:
        return None
    return unreadable_page(Unreadable(reason, "Point it at a file in the repository, or remove it."))
