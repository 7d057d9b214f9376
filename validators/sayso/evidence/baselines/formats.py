"""Sample files and schemas that must stay as they are."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import MAX_BYTES, Unreadable, decode
from sayso.base.globs import Globs
from sayso.evidence.baselines.changes import Change, Kind
from sayso.evidence.baselines.excerpts import cut, differences, digest
from sayso.project.project import Project

Formats = Mapping[str, Sequence[str]]  # lines, by path


def capture(project: Project, globs: Sequence[str]) -> Formats:
    for glob in globs:
        if not glob.startswith("!") and not _files(project, [glob]):
            raise UsageError("no-such-path", f"`{glob}` matches no file.", "Name a file that git does not ignore.")
    return {path: _lines(project, path) for path in _files(project, globs)}


def compare(project: Project, globs: Sequence[str], old: Formats) -> Iterator[Change]:
    present = _files(project, globs)
    for path in sorted({*old, *present}):
        try:
            before, after = old.get(path), _lines(project, path) if path in present else None
        except CannotTell as error:
            yield Change(Kind.UNKNOWN, f"format {path}", None, None, error.message, path)
            continue
        if before is None:
            yield Change(Kind.ADDED, f"format {path}", None, None, "it is new", path)
        elif before != after:
            why = "it is gone" if after is None else "its content differs"
            yield Change(Kind.BROKEN, f"format {path}", *differences(before, after), why, path)


def _files(project: Project, globs: Sequence[str]) -> list[str]:
    chosen = Globs(globs)
    return [path for path in project.tree.files if chosen.match(path) and project.tree.is_file(path)]


def _lines(project: Project, path: str) -> list[str]:
    """Line ends are no part of a text, nor layout and the order of keys of JSON."""
    file = Path(project.tree.location(path))
    try:
        content = file.read_bytes() if file.is_file() else b""
    except OSError as error:
        raise CannotTell("unreadable", f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error
    with suppress(Unreadable):
        if len(content) <= MAX_BYTES and b"\0" not in (text := decode(content).text).encode(errors="replace"):
            with suppress(ValueError, RecursionError):
                is_json = path.endswith(".json")
                text = json.dumps(json.loads(text), indent=1, sort_keys=True, ensure_ascii=False) if is_json else text
            return cut(text.removesuffix("\n").split("\n"))
    return [f"<binary, {digest(content)}>"]
