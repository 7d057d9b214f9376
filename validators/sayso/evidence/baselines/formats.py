"""Capture and compare the sample files and schemas that must stay as they are."""

import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import MAX_BYTES, Unreadable, decode
from sayso.base.globs import Globs
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind, unknown_change
from sayso.evidence.baselines.excerpts import binary_excerpt, differing_lines, digest_of, excerpt
from sayso.project.project import Project

FormatFiles = Mapping[str, Sequence[str]]  # lines, by path

_OWN_FOLDER = ".sayso/baselines/"  # a baseline cannot hold itself


def capture(project: Project, globs: Sequence[str]) -> FormatFiles:
    """Return the lines of each file that the globs match."""
    for glob in globs:
        if not glob.startswith("!") and not _matching_files(project, [glob]):
            raise UsageError("no-such-path", f"`{glob}` matches no file.", "Name a file that git does not ignore.")
    paths = [path for path in _matching_files(project, globs) if not path.startswith(_OWN_FOLDER)]
    return {path: _read_lines(project, path, exact=True) for path in paths}


def compare(project: Project, globs: Sequence[str], old: FormatFiles, *, exact: bool) -> Iterator[BaselineChange]:
    """Yield a change for each file that is new, gone or different. Version 1 of a baseline was not `exact`."""
    present = {path for path in _matching_files(project, globs) if path in old or not path.startswith(_OWN_FOLDER)}
    for path in sorted({*old, *present}):
        subject = f"format {path}"
        old_lines = old.get(path)
        try:
            new_lines = _read_lines(project, path, exact=exact) if path in present else None
        except CannotTell as error:
            yield unknown_change(subject, error.message, path)
            continue
        if old_lines is None:
            yield BaselineChange(
                kind=ChangeKind.ADDED, subject=subject, before=None, after=None, why="it is new", path=path
            )
        elif old_lines != new_lines:
            before, after = differing_lines(old_lines, new_lines)
            why = "it is gone" if new_lines is None else "its content differs"
            yield BaselineChange(
                kind=ChangeKind.BROKEN,
                subject=subject,
                before=before,
                after=after,
                why=why,
                path=path,
                digest=digest_of(new_lines or ()),
            )


def _matching_files(project: Project, globs: Sequence[str]) -> list[str]:
    matcher = Globs(globs)
    return [path for path in project.tree.files if matcher.match(path) and project.tree.is_file(path)]


def _read_lines(project: Project, path: str, *, exact: bool) -> list[str]:
    """Return the lines to compare. Line ends do not count, and in JSON neither do layout and the order of keys."""
    file = Path(project.tree.location(path))
    try:
        content = file.read_bytes() if file.is_file() else b""
    except OSError as error:
        raise CannotTell("unreadable", f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error
    text = _as_text(content)
    if text is None:
        return binary_excerpt(content)
    if path.endswith(".json"):
        text = _normalise_json(text, exact=exact)
    return excerpt(text.removesuffix("\n").split("\n"))


def _as_text(content: bytes) -> str | None:
    """Return the content as text, or None if it is binary or too large."""
    if len(content) > MAX_BYTES:
        return None
    try:
        text = decode(content).text
    except Unreadable:
        return None
    if "\0" in text:
        return None
    return text


def _normalise_json(text: str, *, exact: bool) -> str:
    """Return JSON in one layout. If it must be `exact`, text that would lose a key or a digit stays as it is."""
    try:
        if exact:
            value = json.loads(text, object_pairs_hook=_object_without_repeats, parse_float=_float_without_loss)
        else:
            value = json.loads(text)
        return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)
    except (ValueError, ArithmeticError, RecursionError):
        return text


def _object_without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


def _float_without_loss(text: str) -> float:
    number = float(text)
    if Decimal(repr(number)) != Decimal(text):
        raise ValueError(f"{text} has more digits than a float")
    return number
