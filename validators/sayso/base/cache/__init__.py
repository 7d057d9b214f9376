"""The cache keeps what was derived from some content. Losing any of it changes no answer."""

from sayso.base.cache.code import code_stamp
from sayso.base.cache.folders import folder_for, make_private
from sayso.base.cache.limit import switched_off
from sayso.base.cache.packing import digest, pack
from sayso.base.cache.stamps import stamp, stamp_of_all
from sayso.base.cache.store import Store
from sayso.base.cache.table import Table, TableEntries

__all__ = [
    "Store",
    "Table",
    "TableEntries",
    "code_stamp",
    "digest",
    "folder_for",
    "make_private",
    "pack",
    "stamp",
    "stamp_of_all",
    "switched_off",
]
