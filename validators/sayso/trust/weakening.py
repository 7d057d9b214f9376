"""Tests that a change deletes, skips or weakens, as far as its lines show."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sayso.git.patches import Patch
from sayso.spelling import counted
from sayso.symbols.languages import is_test

_DEFINITION = re.compile(
    r"\s*(?:(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test)\]"
    r"|(?:it|test|specify)(?:\.\w+)*[ (]\s*['\"`\[])"
)
_ASSERTION = re.compile(
    r"(?!\s*(?:#(?!\[)|//|\*|import |from |use ))"
    r".*(?:\b[Aa]ssert\w*\b|\bexpect\s*[({]|\.should\b|\braises\(|\bt\.(?:Error|Fatal|Fail)|\brequire\.[A-Z]|\bverify\()"
)
_SKIP = re.compile(
    r"\b(?:mark\.(?:skip|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.(?:skip|expectedFailure))"
    r"|[Ss]kipTest\b|collect_ignore"
    r"|@skip|\b(?:it|test|describe|context)\.(?:skip|only|todo|failing)|^\s*[xf](?:it|test|describe)\b"
    r"|\bt\.Skip|__test__\s*="
    r"|#\[ignore|@(?:Disabled|Ignore)|\(Skip\s*=|^\s*skip\b|//go:build ignore|--deselect|--ignore\b|testPathIgnorePatterns"
)
_RUNNER_SETTINGS = re.compile(r"(?:^|/)(?:pytest\.ini|tox\.ini|(?:jest|vitest)\.config\.\w+)$")
_RETURN = re.compile(r"\s*return;?\s*$")


def weakened(patches: list[Patch]) -> Iterator[tuple[str, str]]:
    """Each such file, and how. What only moves to another file, or is indented anew, is not lost."""
    tests = [patch for patch in patches if _holds_tests(patch.old.path) or _holds_tests(patch.new.path)]
    added = [line for patch in tests if _holds_tests(patch.new.path) for line in patch.added]
    removed = [line for patch in tests for line in patch.removed]
    fewer = sum(map(bool, map(_DEFINITION.match, removed))) - sum(map(bool, map(_DEFINITION.match, added)))
    lost, gained = _plain(removed) - _plain(added), _plain(added) - _plain(removed)
    for patch in tests:
        path, is_all_tests = patch.new.path, is_test(patch.old.path)
        gone = [line for line in patch.removed if _normal(line) in lost]
        new = [line for line in patch.added if _normal(line) in gained]
        if is_all_tests and not is_test(path):
            yield path, f"{patch.old.path} no longer has a test's name"
        elif fewer > 0 and (definitions := sum(map(bool, map(_DEFINITION.match, gone)))):
            yield path, f"{counted(min(fewer, definitions), 'test')} deleted"
        elif skip := next(filter(None, map(_SKIP.search, new)), None):
            yield path, f"it adds `{skip[0].strip()}`"
        elif assertions := sum(map(bool, map(_ASSERTION.match, gone))):
            yield path, f"{counted(assertions, 'assertion')} removed or changed"
        elif is_all_tests and not patch.new.exists and (gone or patch.is_binary):
            yield path, "it is deleted"
        elif is_all_tests and _returns_early(patch.lines):
            yield path, "it returns before an assertion"


def _holds_tests(path: str) -> bool:
    return is_test(path) or path.endswith(".rs") or bool(_RUNNER_SETTINGS.search(path))


def _returns_early(lines: list[str]) -> bool:
    return any(
        line[0] == "+"
        and _RETURN.match(line[1:])
        and any(after[0] == " " and _ASSERTION.match(after[1:]) for after in lines[at + 1 : at + 4])
        for at, line in enumerate(lines)
    )


def _normal(line: str) -> str:
    return "".join(line.split()).replace("'", '"').rstrip(";")


def _plain(lines: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, map(_normal, lines)))
