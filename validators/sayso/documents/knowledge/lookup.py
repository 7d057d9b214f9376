"""Finding the document that a reference names: by path, by stem or by number."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from sayso.base.paths import basename, is_within, parent, stem
from sayso.documents.knowledge.vocabulary import fold
from sayso.filetree import FileTree

_SERIES_PREFIXES = ("adr", "madr", "rfc", "rfd", "dr", "decision", "record", "proposal")
_NUMBERED_NAME = re.compile(
    rf"""
    (?!\d{{4}}-\d\d-\d\d)               # a date, as log4brains names its records, is no number
    (?:
        (?P<prefix>
            {"|".join(_SERIES_PREFIXES)}
            | [a-z][ei]p                # PEP, KIP and their like
            | [a-z]+(?=[-_ ]?\d{{3}})   # any other word needs three digits: the 3 of `s3-backups` is no number
        )
        [-_ ]?
    )?
    (?P<number>\d{{1,6}})
    (?:[-_ ]|\.(?!\d)|$)
    """,
    re.VERBOSE,
)
_TEMPLATE_NAME = re.compile(
    rf"(?:[\W_]|0|x{{3}}|n{{3}}|yyyy|mm|dd|{'|'.join(_SERIES_PREFIXES)}|design)*template(?:[\W_](?:short|long|full|minimal|bare))?"
)
_REFERENCE_BY_NUMBER = re.compile(r"(?P<prefix>[a-z]*)[-_ ]?#?(?P<number>\d{1,6})")
_NUMBER_IN_LABEL = re.compile(r"\W*(?:(?P<prefix>[a-z]{2,8})[-_ #]{0,2})?(?P<number>\d{1,6})(?![\d]|[.-]\d)")
_URL_OF_REPOSITORY_FILE = re.compile(r"https?://[^#?]*?/(?:blob|tree)/[^/]+/(?P<path>[^#?]+)")


class SeriesNumber(NamedTuple):
    """The place of a decision record in a numbered series."""

    series: str  # the folder
    prefix: str  # such as `adr`, or empty
    value: int


def series_and_name(path: str) -> tuple[str, str]:
    """Return the folder and the folded name of a document. A folder with a README goes by the folder's name."""
    folder = parent(path)
    name = stem(path)
    if folder and name.lower() in ("readme", "index", "skill"):
        return parent(folder), fold(basename(folder))
    return folder, fold(name)


def number_of(path: str) -> SeriesNumber | None:
    """Return the number in a document's name, if it has one."""
    series, name = series_and_name(path)
    match = _NUMBERED_NAME.match(name)
    if not match:
        return None
    return SeriesNumber(series=series, prefix=match["prefix"] or "", value=int(match["number"]))


def is_index(path: str) -> bool:
    """Return whether a document is the one that lists a series, rather than one of its decision records."""
    return stem(path).lower() in ("readme", "index", "_index") and not number_of(path)


def is_template(path: str) -> bool:
    """Return whether a document is the blank form of a series, such as `0000-template.md` or `templates/design.md`."""
    series, name = series_and_name(path)
    return bool(_TEMPLATE_NAME.fullmatch(name)) or basename(series).lower().strip("_.") in ("template", "templates")


class DocumentLookup:
    """Resolves references among the documents at `paths`."""

    def __init__(self, tree: FileTree, paths: Collection[str], governed: Collection[str]) -> None:
        self._tree = tree
        self._paths = paths
        self._governed = governed
        # Many documents may name the same number, which many folders may have.
        self._in_any_folder = cache(self._find_in_any_folder)

    def find(self, reference: str, source: str) -> list[str]:
        """Return the documents that `reference` may mean in the document `source`. Several make it ambiguous."""
        path = self.by_path(reference, source)
        if path:
            return [path]

        name = fold(unquote(reference))
        if "/" in name:
            return []
        name = re.sub(r"\.mdx?$", "", name)
        match = _REFERENCE_BY_NUMBER.fullmatch(name)
        if match:
            numbered = self._nearest(int(match["number"]), source, prefix=match["prefix"])
            if numbered:
                return numbered
        return self._nearest(name, source)

    def behind_stale_link(self, target: str, label: str, source: str) -> list[str]:
        """Return the records that a link which leads nowhere may mean: by its file's name, else by its number.

        The link may be to the published page, or the record may have been moved, renumbered or renamed.
        """
        written = unquote(target).partition("#")[0].rstrip("/")
        _, name = series_and_name(re.sub(r"(?:\.html|\.mdx?)?$", ".md", written, count=1))
        if re.fullmatch(r".*\d.*[a-z]{3}.*", name):
            same_name = self._nearest(name, source)
            series, _ = series_and_name(source)
            same_words = self._by_words.get((series, _without_number(name)), [])
            paths = same_name or [path for path in same_words if path != source]
            if paths:
                return paths
        if "://" in target:
            return []
        number = _NUMBER_IN_LABEL.match(fold(label)) or _NUMBER_IN_LABEL.match(name)
        if not number or not (label or target.endswith((".md", ".html"))):
            return []
        return self._nearest(int(number["number"]), source, prefix=number["prefix"] or "")

    def anywhere(self, name: str) -> list[str]:
        """Return the documents that a stem or number on the command line may mean. Governed ones are preferred."""
        paths = self.find(name, source="")
        governed = [path for path in paths if path in self._governed]
        return governed or paths

    def by_path(self, reference: str, source: str) -> str | None:
        """Return the document that `reference` names as a path, from the document `source` or from the root."""
        written = _path_in(reference)
        if not written or written.isdigit():
            return None

        starts = [parent(source)]
        if "/" in written:
            starts.append("")
        for start in starts:
            path = self._tree.join(start, written)
            if not path:
                continue
            for candidate in (path, f"{path}.md", f"{path}/README.md", f"{path}/index.md"):
                if candidate in self._paths:
                    return candidate
        return None

    def _nearest(self, name_or_number: str | int, source: str, prefix: str = "") -> list[str]:
        """Return the documents with this name or number, preferring those in the folder of `source`."""
        series, _ = series_and_name(source)
        paths_by_folder = self._index.get(name_or_number, {})
        siblings = [path for path in paths_by_folder.get(series, ()) if _fits_prefix(path, prefix)]
        if siblings:
            return siblings
        return self._in_any_folder(name_or_number, prefix, near=parent(series), is_governed=source in self._governed)

    def _find_in_any_folder(self, name_or_number: str | int, prefix: str, *, near: str, is_governed: bool) -> list[str]:
        """Return the documents with this name, or those with this number that are somewhere in the folder `near`."""
        paths_by_folder = self._index.get(name_or_number, {})
        others = [path for path in chain.from_iterable(paths_by_folder.values()) if _fits_prefix(path, prefix)]
        if is_governed:
            governed = [path for path in others if path in self._governed]
            if governed:
                return governed
        if isinstance(name_or_number, str):
            return others
        # A distant folder's number 3 belongs to another series.
        return [path for path in others if _is_series_within(path, near)]

    @cached_property
    def _index(self) -> dict[str | int, dict[str, list[str]]]:
        """The paths by name or number, and then by folder."""
        index: dict[str | int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path in self._paths:
            series, name = series_and_name(path)
            index[name][series].append(path)
            number = number_of(path)
            if number:
                index[number.value][series].append(path)
        return index

    @cached_property
    def _by_words(self) -> dict[tuple[str, str], list[str]]:
        """The paths of the numbered records, by their folder and the rest of their name."""
        paths = defaultdict(list)
        for path in filter(number_of, self._paths):
            series, name = series_and_name(path)
            paths[series, _without_number(name)].append(path)
        return paths


def _without_number(name: str) -> str:
    return re.sub(r"^[a-z]*[-_ ]?\d+", "", name)


def _path_in(reference: str) -> str:
    """Return the path that a reference spells, without its URL's host and branch, its fragment and its escapes."""
    url = _URL_OF_REPOSITORY_FILE.match(reference)
    if url:
        reference = f"/{url['path']}"
    if not reference.endswith(".md"):
        reference, _, _ = reference.partition("#")
    return unquote(reference).replace("\\", "/")


def _is_series_within(path: str, folder: str) -> bool:
    """Return whether the series of a document is somewhere in a folder."""
    series, _ = series_and_name(path)
    return is_within(series, folder)


def _fits_prefix(path: str, prefix: str) -> bool:
    """Return whether a prefix may name a document. `RFC 2119` is not `pep-2119.md`, nor `PR 7` `0007-logging.md`."""
    if not prefix:
        return True
    number = number_of(path)
    if number and number.prefix:
        return prefix in (number.prefix, "decision", "record")
    if prefix in _SERIES_PREFIXES:
        return True
    words = re.split(r"\W+", path.lower())
    return prefix in words or f"{prefix}s" in words
