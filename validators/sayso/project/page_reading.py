"""A worker's share of the documents: each file is read once, hashed, and parsed if its content is new."""

from collections.abc import Mapping, Sequence

from sayso.base import cache
from sayso.base.content_ids import blob_id
from sayso.base.files import Unreadable, read_bytes
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import is_read_leniently, unreadable_page
from sayso.project import packed_page

STORE_KIND = "pages"

_MAX_WAITING_BYTES = 4_000_000  # of the files that are read, and wait to be looked up together

PageJob = tuple[str, str, str]  # a path, where its bytes are, and the key of its renderer


class ReadPages:
    """What came of reading some documents. All is by path, but for what is to be stored."""

    def __init__(self) -> None:
        self.summaries: dict[str, bytes] = {}
        self.packed: dict[str, bytes] = {}  # without those that the store has, and that may never be asked for
        self.keys: dict[str, str] = {}
        self.stamps_and_ids: dict[str, tuple[str, str]] = {}  # without the files that have only just changed
        self.to_store: dict[str, bytes] = {}  # by key

    def add(self, path: str, packed: bytes) -> None:
        self.summaries[path] = packed[packed_page.SUMMARY]
        self.packed[path] = packed


class PageReader:
    """Reads the documents of one checkout. It is small, so that it can be sent to a worker."""

    def __init__(self, *, opened_at: int, dialects: Mapping[str, Dialect], looks_up: bool) -> None:
        """`dialects` are by their renderer's key.

        Unless it `looks_up` their content in the store, it parses all files.
        """
        self._opened_at = opened_at
        self._dialects = dialects
        self._looks_up = looks_up

    def read(self, jobs: Sequence[PageJob]) -> ReadPages:
        """Return the pages of these documents."""
        pages = ReadPages()
        waiting: dict[PageJob, bytes] = {}
        waiting_bytes = 0
        for job in jobs:
            try:
                waiting[job] = self._read_and_hash(*job, pages)
            except Unreadable as error:
                path, _, _ = job
                pages.add(path, packed_page.pack(unreadable_page(error)))
                continue
            waiting_bytes += len(waiting[job])
            if waiting_bytes > _MAX_WAITING_BYTES:
                self._look_up_or_parse(waiting, pages)
                waiting.clear()
                waiting_bytes = 0
        self._look_up_or_parse(waiting, pages)
        return pages

    def _read_and_hash(self, path: str, location: str, renderer_key: str, pages: ReadPages) -> bytes:
        stamp = cache.stamp(location, self._opened_at)
        content = read_bytes(location)
        content_id = blob_id(content)
        pages.keys[path] = page_key(path, content_id, renderer_key)
        if stamp and stamp == cache.stamp(location, self._opened_at):
            pages.stamps_and_ids[path] = (stamp, content_id)
        return content

    def _look_up_or_parse(self, contents: dict[PageJob, bytes], pages: ReadPages) -> None:
        stored = {}
        if self._looks_up:
            stored = cache.Store(STORE_KIND).get_many([pages.keys[path] for path, _, _ in contents])
        unknown = {}
        for job, content in contents.items():
            path, _, _ = job
            packed = stored.get(pages.keys[path])
            if packed:
                pages.summaries[path] = packed[packed_page.SUMMARY]
            else:
                unknown[job] = content
        if unknown:
            self._parse(unknown, pages)

    def _parse(self, contents: dict[PageJob, bytes], pages: ReadPages) -> None:
        from sayso.markdown.parse import parse_file

        for (path, _, renderer_key), content in contents.items():
            packed = packed_page.pack(parse_file(content, path, self._dialects[renderer_key]))
            pages.add(path, packed)
            # A parser may fail for lack of memory, so that answer is not kept.
            if not packed.startswith(packed_page.UNREADABLE):
                pages.to_store[pages.keys[path]] = packed


def page_key(path: str, content_id: str, renderer_key: str) -> str:
    """Return all that a page is derived from: its bytes, and the way in which they are read."""
    return f"{content_id} {renderer_key} {'lenient' if is_read_leniently(path) else 'strict'}"
