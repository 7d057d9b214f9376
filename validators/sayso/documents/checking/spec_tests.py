"""Looking up the tests that the invariants of a spec name."""

import re
from functools import cached_property

from sayso.project.project import Project
from sayso.symbols import table
from sayso.symbols.sources import SourceFiles

_TEST_ID_SEPARATOR = re.compile(r"::|#| > ")
_QUALIFIER_SEPARATOR = re.compile(r"[./]")
_TEST_NAME = re.compile(r"(?:test_|[Tt]est[A-Z])\w+")
_COMMENT_LINE = re.compile(r"^[^\S\n]*+(?:#|//).*", re.MULTILINE)


class ProjectTests:
    """The tests of a project. They are found by searching the text, without a parser."""

    def __init__(self, project: Project, sources: SourceFiles) -> None:
        self._project = project
        self._sources = sources

    def is_missing(self, code_span: str) -> bool:
        """Return whether a code span names a test, and that test does not exist."""
        parts = _TEST_ID_SEPARATOR.split(_without_parameters(code_span))
        path, *names = parts
        if table.is_code(path) and (names or table.is_test(path)):
            return not self._some_file_defines(path, names)

        name = _QUALIFIER_SEPARATOR.split(parts[-1])[-1]
        if not _TEST_NAME.fullmatch(name):
            return False
        return not _defines(self._all_test_code, name)

    def _some_file_defines(self, path: str, names: list[str]) -> bool:
        """Return whether there is a file whose path ends in `path`, and that defines all the names."""
        ending = "/" + path.removeprefix("./")
        for file in self._sources.files:
            if f"/{file}".endswith(ending) and all(_defines(self._code_of(file), name) for name in names):
                return True
        return False

    @cached_property
    def _all_test_code(self) -> str:
        # Rust keeps tests in the same files as the code.
        files = [file for file in self._sources.files if table.is_test(file) or file.endswith(".rs")]
        return "\n".join(self._code_of(file) for file in files)

    def _code_of(self, path: str) -> str:
        """Return a file's text without the lines that are commented out."""
        return _COMMENT_LINE.sub("", self._project.text_or_nothing(path))


def _without_parameters(code_span: str) -> str:
    """Return `test_a` for `test_a[case]` and for `test_a()`."""
    if code_span.endswith("]"):
        test_id, _, _ = code_span.partition("[")
        return test_id
    return code_span.removesuffix("()")


def _defines(code: str, name: str) -> bool:
    """Return whether the code has a function, a class or a module of this name, or a JavaScript test of this title."""
    word = re.escape(name.strip())
    go_receiver = r"(?:\(.{0,200}?\) )?"
    definition = rf"\b(?:def|class|fn|mod|func|fun|void)\s+{go_receiver}{word}(?!\w)"
    quoted_title = rf"\(\s*['\"`]{word}['\"`]"
    return re.search(f"{definition}|{quoted_title}", code) is not None
