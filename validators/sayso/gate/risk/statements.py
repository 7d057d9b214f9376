"""What a file of tests defines and asserts, whatever its layout and comments. No parser is needed."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

DEFINITION = re.compile(
    r"\s*(?:(?:async )?def test|func (?:\([^)]*\) )?(?:Test|Fuzz)|#\[(?:\w+::)?(?:rs)?test\b|(?:pub )?mod tests?;"
    r"|@(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test)\]"
    r"|(?:it|test|specify)(?:\.\w+)*[ (]\s*(?:['\"`\[]|$))"
)
ASSERTION = re.compile(
    r"(?:\b|prop_|XCT)[Aa]ssert|\b(?:and)?[Ee]xpect\s*[({]|\.should\b|\b(?:raises|warns|verify|fail)\("
    r"|\b(?:ASSERT|EXPECT)_|\bt\.(?:Error|Fatal|Fail|is\(|true\(|deepEqual|equal|throws)|\brequire\.[A-Z]"
)

_RUST_ASSERTION = re.compile(r"(?<!debug_)assert\w*!|#\[should_panic")  # its `expect` is everyday code
_IMPORT = re.compile(r"(?:import|from|use) ")
_CASE = re.compile(r"(?:[({\[]|pytest\.param\(|Arguments\.of\().*[)}\]],$|#\[(?:test_)?case\b")
_LONGEST = 200  # lines of one statement

# An end is optional, so that no text is searched twice.
_DOUBLE, _SINGLE = r'"(?:\\.|[^"\\\n])*+"?', r"'(?:\\.|[^'\\\n])*+'?"
_TRIPLE, _BACKTICKS = r"\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)", r"(?<![\\/])`[^`]*`?"
_SLASHES = r"(?<!\\)//[^\n]*|(?<![^\s{(;])/\*.*?(?:\*/|\Z)"
_HASH_STYLE = rf"(?s)(#[^\n]*)|{_TRIPLE}|{_DOUBLE}|{_SINGLE}"
_C_STYLE = rf"(?s)({_SLASHES})|{_TRIPLE}|{_DOUBLE}|{_SINGLE}|{_BACKTICKS}"
_STYLES = dict.fromkeys(("py", "rb", "sh", "bash", "bats", "ex", "exs", "pl", "r", "jl", "yml", "yaml"), _HASH_STYLE)
_STYLES["rs"] = rf"(?s)({_SLASHES})|{_DOUBLE}|'\\?.'"


class Statements(NamedTuple):
    lines: list[str]  # of code, without indentation
    tests: int
    assertions: Counter[str]
    cases: Counter[str]  # the rows of tables


def read(path: str, text: str) -> Statements:
    suffix = path.rpartition(".")[2].lower()
    code = re.sub(_STYLES.get(suffix, _C_STYLE), _masked, text)
    lines = list(filter(None, map(str.strip, code.split("\n"))))
    assertions = _assertions(lines, _RUST_ASSERTION if suffix == "rs" else ASSERTION)
    cases = map(_plain, filter(_CASE.match, lines))
    return Statements(lines, sum(map(bool, map(DEFINITION.match, lines))), Counter(assertions), Counter(cases))


def _masked(found: re.Match[str]) -> str:
    """A comment is nothing. A string is a number, which holds no code but differs when its text does."""
    return "" if found[1] else f'"{zlib.crc32(found[0].strip(found[0][0]).encode())}"'


def _assertions(lines: list[str], pattern: re.Pattern[str]) -> Iterator[str]:
    end = 0
    for start, (before, line) in enumerate(pairwise(["", *lines])):
        if start >= end and pattern.search(line) and not _IMPORT.match(line):
            end = _end(lines, start)
            # As in Go, where the condition is the assertion, and the call only reports it.
            is_guarded = before.startswith(("if ", "} else if ")) and re.match(r"t\.|(?:\w+\.)?fail\(", line)
            yield _plain("".join([before] * bool(is_guarded) + lines[start:end]))


def _end(lines: list[str], start: int) -> int:
    """A statement goes on while a bracket is open, or a chain of calls continues."""
    depth, last = 0, min(start + _LONGEST, len(lines))
    for at in range(start, last - 1):
        depth += sum(map(lines[at].count, "([{")) - sum(map(lines[at].count, ")]}"))
        if depth <= 0 and not lines[at].endswith(("\\", ".")) and not lines[at + 1].startswith("."):
            return at + 1
    return last


def _plain(code: str) -> str:
    """Without what a formatter adds."""
    return re.sub(r",(?=[)\]}])|[;\\]", "", "".join(code.split()))
