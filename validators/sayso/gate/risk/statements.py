"""Read what a file of tests defines and asserts, whatever its layout and comments. No parser is needed."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

TEST_DEFINITION = re.compile(
    r"""
    \s*(?:
        (?:async[ ])?def[ ]test                                     # Python
        | func[ ](?:\([^)]*\)[ ])?(?:Test|Fuzz)                     # Go
        | \#\[(?:\w+::)?(?:rs)?test\b | (?:pub[ ])?mod[ ]tests?;    # Rust
        | @(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b           # JUnit
        | \[(?:Fact|Theory|Test)\]                                  # .NET
        | (?:it|test|specify)(?:\.\w+)*[ (]\s*(?:['"`\[]|$)         # JavaScript and Ruby
    )
    """,
    re.VERBOSE,
)
ASSERTION = re.compile(
    r"""
    (?:\b|prop_|XCT)[Aa]ssert
    | \b(?:and)?[Ee]xpect\s*[({]
    | \.should\b
    | \b(?:raises|warns|verify|fail)\(
    | \b(?:ASSERT|EXPECT)_                                          # GoogleTest
    | \bt\.(?:Error|Fatal|Fail|is\(|true\(|deepEqual|equal|throws)  # Go, AVA and tape
    | \brequire\.[A-Z]                                              # testify
    """,
    re.VERBOSE,
)

# Rust's `expect` is everyday code.
_RUST_ASSERTION = re.compile(r"(?<!debug_)assert(?:(?!(?<!debug_)assert)\w)*!|#\[should_panic")
_IMPORT = re.compile(r"(?:import|from|use) ")
_TABLE_ROW = re.compile(r"(?:[({\[]|pytest\.param\(|Arguments\.of\().*[)}\]],$|#\[(?:test_)?case\b")
_FAILURE_REPORT = re.compile(r"t\.|(?:\w+\.)?fail\(")
_OPTIONAL_PUNCTUATION = re.compile(r",(?=[)\]}])|[;\\]")
_MAX_STATEMENT_LINES = 200

# The end of a string or a comment is optional, so that no text is searched twice.
_DOUBLE_QUOTED = r'"(?:\\.|[^"\\\n])*+"?'
_SINGLE_QUOTED = r"'(?:\\.|[^'\\\n])*+'?"
_TRIPLE_QUOTED = r"\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"
_BACKTICK_QUOTED = r"(?<![\\/])`[^`]*`?"
_RUST_CHARACTER = r"'\\?.'"
_HASH_COMMENT = r"(?P<comment>#[^\n]*)"
_SLASH_COMMENT = r"(?P<comment>(?<!\\)//[^\n]*|(?<![^\s{(;])/\*.*?(?:\*/|\Z))"

# Each of these matches a comment or a string in a family of languages.
_HASH_STYLE = rf"(?s){_HASH_COMMENT}|{_TRIPLE_QUOTED}|{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"
_C_STYLE = rf"(?s){_SLASH_COMMENT}|{_TRIPLE_QUOTED}|{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|{_BACKTICK_QUOTED}"
_RUST_STYLE = rf"(?s){_SLASH_COMMENT}|{_DOUBLE_QUOTED}|{_RUST_CHARACTER}"
_HASH_STYLE_SUFFIXES = ("py", "rb", "sh", "bash", "bats", "ex", "exs", "pl", "r", "jl", "yml", "yaml")


class Statements(NamedTuple):
    """What some test code holds."""

    lines: list[str]  # of code, without indentation
    test_count: int
    assertions: Counter[str]
    table_rows: Counter[str]  # the cases of table-driven tests


def read_statements(path: str, text: str) -> Statements:
    """Return the statements of a file. The suffix of its path tells the language."""
    suffix = path.rpartition(".")[2].lower()
    code = re.sub(_comment_or_string(suffix), _mask, text)
    stripped_lines = (line.strip() for line in code.split("\n"))
    lines = [line for line in stripped_lines if line]
    assertion_pattern = _RUST_ASSERTION if suffix == "rs" else ASSERTION
    return Statements(
        lines=lines,
        test_count=sum(1 for line in lines if TEST_DEFINITION.match(line)),
        assertions=Counter(_assertions(lines, assertion_pattern)),
        table_rows=Counter(_without_formatting(line) for line in lines if _TABLE_ROW.match(line)),
    )


def combine(files: list[Statements]) -> Statements:
    """Return the statements of several files as if they were one."""
    lines: list[str] = []
    assertions: Counter[str] = Counter()
    table_rows: Counter[str] = Counter()
    for file in files:
        lines += file.lines
        assertions.update(file.assertions)
        table_rows.update(file.table_rows)
    test_count = sum(file.test_count for file in files)
    return Statements(lines=lines, test_count=test_count, assertions=assertions, table_rows=table_rows)


def _comment_or_string(suffix: str) -> str:
    if suffix == "rs":
        return _RUST_STYLE
    if suffix in _HASH_STYLE_SUFFIXES:
        return _HASH_STYLE
    return _C_STYLE


def _mask(match: re.Match[str]) -> str:
    """Drop a comment. Turn a string into a number, which holds no code but differs when the string's text does."""
    if match["comment"]:
        return ""
    literal = match[0]
    quote = literal[0]
    checksum = zlib.crc32(literal.strip(quote).encode())
    return f'"{checksum}"'


def _assertions(lines: list[str], pattern: re.Pattern[str]) -> Iterator[str]:
    end = 0
    for start, line in enumerate(lines):
        if start < end or not pattern.search(line) or _IMPORT.match(line):
            continue
        end = _statement_end(lines, start)
        statement = "".join(lines[start:end])
        # As in Go, where the condition is the assertion, and the call only reports it.
        if start > 0 and lines[start - 1].startswith(("if ", "} else if ")) and _FAILURE_REPORT.match(line):
            statement = lines[start - 1] + statement
        yield _without_formatting(statement)


def _statement_end(lines: list[str], start: int) -> int:
    """Return the index after a statement, which goes on while a bracket is open or a chain of calls continues."""
    limit = min(start + _MAX_STATEMENT_LINES, len(lines))
    depth = 0
    for index in range(start, limit - 1):
        line = lines[index]
        depth += sum(map(line.count, "([{"))
        depth -= sum(map(line.count, ")]}"))
        is_continued = line.endswith(("\\", ".")) or lines[index + 1].startswith(".")
        if depth <= 0 and not is_continued:
            return index + 1
    return limit


def _without_formatting(code: str) -> str:
    """Remove what a formatter may add: white space, trailing commas, semicolons and backslashes."""
    return _OPTIONAL_PUNCTUATION.sub("", "".join(code.split()))
