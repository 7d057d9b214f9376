"""Which document a reference names: by path, by stem or by number."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from sayso.base.paths import basename, is_within, parent, stem
from sayso.documents.knowledge.vocabulary import fold
from sayso.filetree import Tree

_SERIES = ("adr", "madr", "rfc", "rfd", "dr", "decision", "record", "proposal")
# A date, as log4brains names its records, is no number; nor is the 3 of `s3-backups`.
_PREFIX = rf"{'|'.join(_SERIES)}|[a-z][ei]p|[a-z]+(?=[-_ ]?\d{{3}})"
_NUMBERED = re.compile(rf"(?!\d{{4}}-\d\d-\d\d)(?:({_PREFIX})[-_ ]?)?(\d{{1,6}})(?:[-_ ]|\.(?!\d)|$)")
_NUMBER = re.compile(r"([a-z]*)[-_ ]?#?(\d{1,6})")
_IN_A_REPOSITORY = re.compile(r"https?://[^#?]*?/(?:blob|tree)/[^/]+/([^#?]+)")


class Number(NamedTuple):
    series: str  # the folder
    prefix: str
    value: int


def name_of(path: str) -> tuple[str, str]:
    """The folder and the name of a record. One that is a folder with a README goes by that folder's name."""
    if stem(path).lower() in ("readme", "index", "skill") and parent(path):
        return parent(parent(path)), fold(basename(parent(path)))
    return parent(path), fold(stem(path))


def number_of(path: str) -> Number | None:
    series, name = name_of(path)
    found = _NUMBERED.match(name)
    return Number(series, found[1] or "", int(found[2])) if found else None


def is_index(path: str) -> bool:
    """Whether it is the page that lists a series, rather than one of its records."""
    return stem(path).lower() in ("readme", "index", "_index") and not number_of(path)


class Lookup:
    def __init__(self, tree: Tree, paths: Collection[str], governed: Collection[str]) -> None:
        self._tree, self._paths, self._governed = tree, paths, governed

    def find(self, reference: str, source: str) -> list[str]:
        """What `reference` may mean in the document `source`. More than one means that it is ambiguous."""
        if path := self.by_path(reference, source):
            return [path]
        name, series = fold(unquote(reference)), name_of(source)[0]
        if "/" in name:
            return []
        name = re.sub(r"\.mdx?$", "", name)
        number = _NUMBER.fullmatch(name)
        by_number = self._nearest(int(number[2]), source, series, number[1]) if number else []
        return by_number or self._nearest(name, source, series)

    def anywhere(self, name: str) -> list[str]:
        """What a stem or number on the command line may mean. Governed documents come first."""
        found = self.find(name, "")
        return [path for path in found if path in self._governed] or found

    def by_path(self, reference: str, source: str) -> str | None:
        if url := _IN_A_REPOSITORY.match(reference):
            reference = f"/{url[1]}"
        written = unquote(reference if reference.endswith(".md") else reference.partition("#")[0]).replace("\\", "/")
        if not written or written.isdigit():
            return None
        for start in (parent(source), "") if "/" in written else (parent(source),):
            path = self._tree.join(start, written)
            for candidate in (path, f"{path}.md", f"{path}/README.md", f"{path}/index.md") if path else ():
                if candidate in self._paths:
                    return candidate
        return None

    def _nearest(self, key: str | int, source: str, series: str, prefix: str | None = None) -> list[str]:
        def fitting(paths: list[str]) -> list[str]:
            return [path for path in paths if not prefix or _is_in_series(path, prefix)]

        places = self._index.get(key, {})
        if own := fitting(places.get(series, [])):
            return own
        others = fitting([path for paths in places.values() for path in paths])
        if source in self._governed and (governed := [path for path in others if path in self._governed]):
            return governed
        # A distant folder's number 3 belongs to another series.
        return others if prefix is None else [path for path in others if is_within(name_of(path)[0], parent(series))]

    @cached_property
    def _index(self) -> dict[str | int, dict[str, list[str]]]:
        """By name or number, then by folder."""
        index: dict[str | int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path in self._paths:
            series, name = name_of(path)
            index[name][series].append(path)
            if number := number_of(path):
                index[number.value][series].append(path)
        return index


def _is_in_series(path: str, prefix: str) -> bool:
    """`RFC 2119` is not `pep-2119.md`, and `PR 7` is not `0007-logging.md`."""
    number = number_of(path)
    if number and number.prefix:
        return prefix in (number.prefix, "decision", "record")
    return prefix in _SERIES or any(part in (prefix, f"{prefix}s") for part in re.split(r"\W+", path.lower()))
