"""Carry the tests inside a fixed file over into its old version."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from sayso.evidence.prove.inline_tests import python, rust, vitest
from sayso.evidence.prove.inline_tests.places import Places, Span


class _Language(NamedTuple):
    find_places: Callable[[bytes], Places]
    test_marks: tuple[bytes, ...]  # a file with inline tests has one of these
    doctest_mark: bytes = b"```"


_VITEST = _Language(find_places=vitest.find_places, test_marks=(b"import.meta.vitest",))
_LANGUAGES = {
    ".py": _Language(find_places=python.find_places, test_marks=(b">>>",), doctest_mark=b">>>"),
    ".rs": _Language(find_places=rust.find_places, test_marks=(b"test]", b"test)", b"(test", b"test(", b"```")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".ts", ".tsx", ".mts"), _VITEST),
}


def with_present_tests(path: str, old: bytes, new: bytes) -> bytes:
    """Return the old code of a file with the tests that it has now."""
    language = _LANGUAGES.get(PurePosixPath(path).suffix)
    if not language or not any(mark in old or mark in new for mark in language.test_marks):
        return old
    pieces = []
    position = 0
    for span, text in sorted(_edits(language, old, new), key=lambda edit: edit[0]):
        pieces.append(old[position : span.start])
        pieces.append(text)
        position = span.end
    pieces.append(old[position:])
    return b"".join(pieces)


def _edits(language: _Language, old: bytes, new: bytes) -> Iterator[tuple[Span, bytes]]:
    """Yield each span of the old file that must change, with the text that takes its place."""
    before = language.find_places(old)
    now = language.find_places(new)
    for name, span in before.tests.items():
        yield span, now.tests.get(name, Span(0, 0)).of(new)
    for name, span in now.tests.items():
        end = before.scope_ends.get(name[:-1])
        if name not in before.tests and end is not None:
            yield Span(end, end), b"\n" + span.of(new) + b"\n"
    for name, span in before.documentation.items():
        if name not in now.documentation:
            continue
        text = now.documentation[name].of(new)
        if language.doctest_mark in span.of(old) or language.doctest_mark in text:
            yield span, text
