"""Having another core make a row of items, while this one is still using the earlier ones."""

import gc
import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from sayso.base.forking import meanwhile

Item = TypeVar("Item")


def made_ahead(make: Callable[[], Iterable[Item]]) -> Generator[Item, None, None]:
    """Yield the items of `make`, which a forked process runs from the moment that the first is asked for.

    If that process cannot start or finish, `make` runs here and raises its errors here. So it must always yield the
    same items, and nothing may depend on what else it changes. Closing the generator ends the process.
    """
    delivered = 0
    successes: list[bytes] = []
    # The items go through a file and only their sizes through the pipe, which would soon be full and halt the maker.
    with suppress(OSError), TemporaryFile() as spool:
        reading_end, writing_end = os.pipe()
        with open(reading_end, "rb") as sizes_in, open(writing_end, "wb", buffering=0) as sizes_out:

            def send_all() -> bytes:
                sizes_in.close()  # so that sending fails once nobody listens
                gc.disable()  # collecting would copy the memory that both processes share
                _send(make(), spool, sizes_out)
                return b""

            with meanwhile(send_all, successes.append), sizes_in:
                sizes_out.close()
                for item in _received(spool, sizes_in):
                    yield item
                    delivered += 1
    if not successes:
        yield from islice(make(), delivered, None)


def _send(items: Iterable[object], spool: IO[bytes], sizes: IO[bytes]) -> None:
    for item in items:
        size = spool.write(pickle.dumps(item))
        spool.flush()
        sizes.write(b"%d\n" % size)


def _received(spool: IO[bytes], sizes: Iterable[bytes]) -> Iterator[Any]:
    offset = 0  # the file's own position is shared with the writer
    for size in map(int, sizes):
        yield pickle.loads(os.pread(spool.fileno(), size, offset))
        offset += size
