"""Source files, from the working tree or from a commit. No content is parsed twice."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache as memoised
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso.base import cache
from sayso.base.errors import MissingExtra, ParseError
from sayso.base.files import MAX_BYTES, Unreadable, decode
from sayso.base.paths import stem
from sayso.base.processes import map_in_parallel
from sayso.project.project import Project
from sayso.symbols.languages import table as languages

if TYPE_CHECKING:
    from sayso.git.repository import Repository

_NO_PARSER = "its parser comes with the extra `code`"
_MOST_KEPT = 30_000


class Unparsed(NamedTuple):
    path: str
    line: int
    reason: str
    fix: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}"

    @property
    def lacks_parser(self) -> bool:
        return self.reason == _NO_PARSER


class Parses:
    """What each content declares, by its digest: a file that moved, or is the same in two commits, is known."""

    def __init__(self, root: Path) -> None:
        self._store = cache.Store(root, "symbols")
        self._stamp = cache.package_stamp()
        self._known = {key: entry for key, entry in self._store.load().items() if entry[0] == self._stamp}
        self._has_news = False

    def of(self, contents: Mapping[str, bytes]) -> dict[str, dict[str, Any] | Unparsed]:
        keys = {path: _key(path, content) for path, content in contents.items()}
        jobs = [(path, content) for path, content in contents.items() if keys[path] not in self._known]
        failures = {}
        for (path, _), parsed in zip(jobs, map_in_parallel(_parse, jobs), strict=True):
            if isinstance(parsed, Unparsed):
                failures[path] = parsed
            else:
                self._known[keys[path]], self._has_news = (self._stamp, parsed), True
        return {path: failures.get(path) or json.loads(self._known[key][1]) for path, key in keys.items()}

    def save(self) -> None:
        if self._has_news:
            self._store.save(dict(list(self._known.items())[-_MOST_KEPT:]))
            self._has_news = False


class Sources:
    def __init__(
        self, files: Collection[str], read: Callable[[Sequence[str]], Iterable[bytes]], parses: Parses
    ) -> None:
        self.files, self._read, self.parses = files, read, parses
        self._parsed: dict[str, dict[str, Any] | Unparsed] = {}

    @classmethod
    def of(cls, project: Project) -> "Sources":
        def read(path: str) -> bytes:
            with suppress(OSError), open(project.tree.location(path), "rb") as file:
                return file.read(MAX_BYTES + 1)
            return b"\0" * 4  # what cannot be read does not parse

        files = {path for path in project.tree.files if languages.is_code(path) and not project.excluded.match(path)}
        files = {path for path in files if project.tree.is_file(path) and Path(project.tree.location(path)).is_file()}
        return cls(files, lambda paths: map(read, paths), Parses(project.root))

    @classmethod
    def in_git(
        cls, repository: "Repository", blobs: Mapping[str, str], parses: Parses, env: Mapping[str, str] | None = None
    ) -> "Sources":
        from sayso.git.objects import read_all

        files = set(filter(languages.is_code, blobs))
        return cls(files, lambda paths: read_all(repository, [blobs[path] for path in paths], env), parses)

    def content(self, path: str) -> bytes:
        return _as_utf8(next(iter(self._read([path]))))

    def prepare(self, paths: Iterable[str]) -> None:
        """Parse these together, on every core."""
        if new := sorted(set(paths) - self._parsed.keys()):
            self._parsed |= self.parses.of(dict(zip(new, self._read(new), strict=True)))

    def parsed(self, path: str) -> dict[str, Any] | Unparsed:
        self.prepare([path] * (path not in self._parsed))
        return self._parsed[path]


def _key(path: str, content: bytes) -> str:
    # A package's imports are read with an eye on where it stands.
    place = path if stem(path) == "__init__" or b"import *" in content else path.rpartition(".")[2]
    return f"{blake2b(content, digest_size=16).hexdigest()} {place}"


def _as_utf8(content: bytes) -> bytes:
    with suppress(Unreadable):
        return decode(content).text.encode()
    return content.replace(b"\r\n", b"\n")


_reader = memoised(languages.load)


def _parse(job: tuple[str, bytes]) -> bytes | Unparsed:
    path, content = job
    if len(content) > MAX_BYTES:
        return Unparsed(path, 1, "it is over the limit of 10 MB", "List it under `exclude` in sayso.toml.")
    try:
        return cache.pack(_reader(languages.language_of(path)).read(_as_utf8(content), path).pack())
    except ParseError as error:
        return Unparsed(path, error.line, error.message, error.fix)
    except RecursionError:
        return Unparsed(path, 1, "it is nested too deeply", "List it under `exclude` in sayso.toml.")
    except MissingExtra as error:
        return Unparsed(path, 1, _NO_PARSER, error.fix)
