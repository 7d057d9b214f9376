"""Source files, from the working tree or from a commit. No content is parsed twice."""

import functools
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso.base import cache
from sayso.base.content_ids import blob_id
from sayso.base.errors import MissingExtra, ParseError
from sayso.base.files import MAX_BYTES, Unreadable, decode
from sayso.base.processes import map_in_parallel
from sayso.project.project import Project
from sayso.symbols import table
from sayso.symbols.language import Manifests

if TYPE_CHECKING:
    from sayso.git.repository import Repository

_NO_PARSER = "its parser comes with the extra `code`"
_EXCLUDE_IT = "List it under `exclude` in sayso.toml."
# This stands for the content of a file that cannot be read, because it parses in no language.
_UNPARSABLE = b"\0\0\0\0"

PackedModule = dict[str, Any]  # as `Module.pack` returns it


class UnparsedFile(NamedTuple):
    """A source file that could not be parsed, with the reason and what to do about it."""

    path: str
    line: int
    reason: str
    fix: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}"

    @property
    def lacks_parser(self) -> bool:
        return self.reason == _NO_PARSER


class ParseCache:
    """A cache of what source files declare.

    It goes by their content, so a file that is the same in two commits or in two checkouts is known.
    """

    def __init__(self) -> None:
        self._store = cache.Store("symbols")
        self._known: dict[str, bytes] = {}
        self._unsaved: dict[str, bytes] = {}

    def parse_all(self, contents: Mapping[str, bytes]) -> dict[str, PackedModule | UnparsedFile]:
        """Return what each file declares, by its path. Only the contents that are not cached are parsed."""
        keys = {path: _cache_key(path, content) for path, content in contents.items()}
        self._known |= self._store.get_many({key for key in keys.values() if key not in self._known})
        jobs = [(path, content) for path, content in contents.items() if keys[path] not in self._known]
        results: dict[str, PackedModule | UnparsedFile] = {}
        for (path, _), parsed in zip(jobs, map_in_parallel(_parse, jobs), strict=True):
            if isinstance(parsed, UnparsedFile):
                results[path] = parsed
            else:
                self._known[keys[path]] = parsed
                self._unsaved[keys[path]] = parsed
        for path, key in keys.items():
            if path not in results:
                results[path] = json.loads(self._known[key])
        return results

    def save(self) -> None:
        """Store what has been parsed."""
        self._store.put_many(self._unsaved)
        self._unsaved = {}


class SourceFiles:
    """The source files of one version of a project. Each is read and parsed when it is first needed."""

    def __init__(
        self, paths: Collection[str], read: Callable[[Sequence[str]], Iterable[bytes]], parses: ParseCache
    ) -> None:
        self.files = {path for path in paths if table.is_code(path)}
        self._manifest_paths = sorted(path for path in paths if table.is_manifest(path))
        self.parse_cache = parses
        self._read = read
        self._parsed: dict[str, PackedModule | UnparsedFile] = {}

    @classmethod
    def in_working_tree(cls, project: Project) -> "SourceFiles":
        """Return the source files of the working tree, without those that the settings exclude."""

        def read(paths: Sequence[str]) -> list[bytes]:
            return [_read_file(project, path) for path in paths]

        paths = [path for path in project.tree.files if _is_source_file(project, path)]
        return cls(paths, read, ParseCache())

    @classmethod
    def in_git(
        cls,
        repository: "Repository",
        blobs: Mapping[str, str],
        parses: ParseCache,
        env: Mapping[str, str] | None = None,
    ) -> "SourceFiles":
        """Return the source files among `blobs`, which has the id of each file's blob by its path."""
        from sayso.git.objects import read_blobs

        def read(paths: Sequence[str]) -> Iterable[bytes]:
            return read_blobs(repository, [blobs[path] for path in paths], env)

        return cls(blobs, read, parses)

    @functools.cached_property
    def manifests(self) -> Manifests:
        contents = map(_as_utf8, self._read(self._manifest_paths))
        return dict(zip(self._manifest_paths, contents, strict=True))

    def content(self, path: str) -> bytes:
        """Return a file's content as the parsers see it."""
        [content] = self._read([path])
        return _as_utf8(content)

    def prepare(self, paths: Iterable[str]) -> None:
        """Parse these files together, on every core."""
        new_paths = sorted(set(paths) - self._parsed.keys())
        if new_paths:
            contents = dict(zip(new_paths, self._read(new_paths), strict=True))
            self._parsed |= self.parse_cache.parse_all(contents)

    def parsed(self, path: str) -> PackedModule | UnparsedFile:
        """Return what a file declares, or why that cannot be told."""
        if path not in self._parsed:
            self.prepare([path])
        return self._parsed[path]


def _is_source_file(project: Project, path: str) -> bool:
    if not table.is_code(path) and not table.is_manifest(path):
        return False
    if project.excluded.match(path):
        return False
    return project.tree.is_file(path) and Path(project.tree.location(path)).is_file()


def _read_file(project: Project, path: str) -> bytes:
    try:
        with open(project.tree.location(path), "rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return _UNPARSABLE


def _cache_key(path: str, content: bytes) -> str:
    # Which of its imports a Python module passes on depends on where it stands.
    place = path if table.language_of(path) == "python" else path.rpartition(".")[2]
    return f"{blob_id(content)} {cache.digest(place)}"


def _as_utf8(content: bytes) -> bytes:
    try:
        return decode(content).text.encode()
    except Unreadable:
        return content.replace(b"\r\n", b"\n")


_load_language = functools.cache(table.load_language)


def _parse(job: tuple[str, bytes]) -> bytes | UnparsedFile:
    """Return what a file declares, as JSON. This may run in another process."""
    path, content = job
    if len(content) > MAX_BYTES:
        return UnparsedFile(path=path, line=1, reason="it is over the limit of 10 MB", fix=_EXCLUDE_IT)
    try:
        language = _load_language(table.language_of(path))
        module = language.read(_as_utf8(content), path)
        return cache.pack(module.pack())
    except ParseError as error:
        return UnparsedFile(path=path, line=error.line, reason=error.message, fix=error.fix)
    except RecursionError:
        return UnparsedFile(path=path, line=1, reason="it is nested too deeply", fix=_EXCLUDE_IT)
    except MissingExtra as error:
        return UnparsedFile(path=path, line=1, reason=_NO_PARSER, fix=error.fix)
