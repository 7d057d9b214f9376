"""Tests that a change deletes, skips or weakens, as far as their text shows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from sayso.base.paths import basename, is_markdown
from sayso.base.wording import counted
from sayso.gate.proposal import Proposal
from sayso.gate.risk import statements
from sayso.gate.risk.statements import ASSERTION, DEFINITION, Statements
from sayso.git.objects import read_all
from sayso.git.patches import Patch
from sayso.symbols.languages.table import is_code, is_test

_SKIP = re.compile(
    r"\b(?:mark\.(?:skip|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.skip)|expectedFailure|[Ss]kipTest\b"
    r"|collect_ignore|pytest_ignore_collect|pytest_collection_modifyitems|__test__\s*=|@skip"
    r"|\b(?:it|test|describe|context|suite)(?:\.\w+)?\.(?:skip|only|todo|failing|fails|fixme|runIf)|\b(?:this|t)\.skip\("
    r"|^[xf](?:it|test|describe|context)(?:\.each|[ (]\s*\")|^(?:skip|pending)(?:$|[ (]\s*\"|\(\))"
    r"|(?:\b[tbf]|\.T\(\))\.Skip|#\[(?:cfg_attr\(.{0,200}\b)?ignore|#!?\[cfg\((?:any\(\)|false)"
    r"|@(?:[\w.]+\.)?(?:Disabled|Ignore|Enabled(?:If|On|For))|\bassume(?:True|False|That)\(|\[Ignore|\bSkip\s*=\s*\""
    r"|@Test\(.{0,200}enabled\s*=\s*false|^if\s*\(?(?:[Ff]alse|0)\)?\s*[:{]"
    r"|\b(?:except|catch|suppress)\b.{0,80}Assertion(?:Failed)?Error"
)
_RUNNER_SETTINGS = re.compile(
    r"(?:^|/)(?:\.?pytest\.(?:ini|toml)|tox\.ini|\.mocharc\.\w+|(?:jest|vitest|playwright)\.config\.\w+|nextest\.toml)$"
)
_SELECTION = re.compile(
    r"--deselect|--ignore|--co\b|--collect-only|(?<![\w-])(?<!python )-[km]\b|testpaths|norecursedirs|default-filter"
    r"|python_(?:files|classes|functions)|test(?:PathIgnorePatterns|Ignore|Match|Regex)|\b(?:exclude|ignore|grep)\b"
)
_INVERSION = re.compile(r"\+\s*(#\[should_panic)")
_BUILD_TAG = re.compile(r"//(?:go:| \+)build\b")
_SUITE = re.compile(r"\s*(?:class (?:Test|\w+\(.*TestCase)|#\[cfg\((?:all\()?test)")
_FUNCTION = re.compile(r"\s*(?:async )?(?:def|func) ")
_RETURN = re.compile(r"\+\s*(?:if\b.{0,200}[ )])?return(?: None| Ok\(\(\)\))?;?\s*$")


class _File(NamedTuple):
    patch: Patch
    old: Statements
    new: Statements


class _Losses(NamedTuple):
    """Of the whole change, since what only moves to another file is not lost."""

    tests: int
    assertions: Counter[str]
    cases: Counter[str]
    lines: Counter[str]
    new_lines: Counter[str]


def weakened(proposal: Proposal) -> Iterator[tuple[str, str]]:
    """Each such file, and how."""
    for patch in (patch for patch in proposal.patches if _RUNNER_SETTINGS.search(patch.new.path)):
        if found := next(filter(None, map(_SELECTION.search, (*patch.added, *patch.removed))), None):
            yield patch.new.path, f"`{found[0]}` changes which tests run"
    files = _read(proposal)
    old, new = _together([file.old for file in files]), _together([file.new for file in files])
    before, after = Counter(old.lines), Counter(new.lines)
    lost = _Losses(
        old.tests - new.tests, old.assertions - new.assertions, old.cases - new.cases, before - after, after - before
    )
    yield from ((file.patch.new.path, how) for file in files if (how := next(_ways(file, lost), None)))


def _read(proposal: Proposal) -> list[_File]:
    patches = [patch for patch in proposal.patches if _holds_tests(patch.old.path) or _holds_tests(patch.new.path)]
    sides = [side for patch in patches if not patch.is_binary for side in patch[:2]]
    sides = [side for side in sides if side.is_file and _holds_tests(side.path)]
    texts = read_all(proposal.repository, [side.blob for side in sides], proposal.snapshot.env) if sides else ()
    found = {
        side: statements.read(side.path, text.decode(errors="replace")) for side, text in zip(sides, texts, strict=True)
    }
    nothing = _together([])
    return [_File(patch, found.get(patch.old, nothing), found.get(patch.new, nothing)) for patch in patches]


def _together(files: list[Statements]) -> Statements:
    return Statements(
        [line for file in files for line in file.lines],
        sum(file.tests for file in files),
        Counter(one for file in files for one in file.assertions.elements()),
        Counter(one for file in files for one in file.cases.elements()),
    )


def _ways(file: _File, lost: _Losses) -> Iterator[str]:
    patch, old, new = file
    if _loses_its_name(patch.old.path, patch.new.path):
        yield f"{patch.old.path} no longer has a test's name"
    if (fewer := min(lost.tests, old.tests - new.tests)) > 0:
        yield f"{counted(fewer, 'test')} deleted"
    gained = Counter(new.lines) - Counter(old.lines)
    yield from (f"it adds `{skip[0]}`" for line in gained if line in lost.new_lines and (skip := _SKIP.search(line)))
    if gone := (old.assertions - new.assertions) & lost.assertions:
        yield f"{counted(gone.total(), 'assertion')} removed or changed"
    if gone := (old.cases - new.cases) & lost.cases:
        yield f"{counted(gone.total(), 'row')} of a table removed or changed"
    if not patch.new.exists:
        if is_test(patch.old.path) and (patch.is_binary or not lost.lines.keys().isdisjoint(old.lines)):
            yield "it is deleted"
    elif patch.old.exists:
        yield from _disarmed(patch)


def _disarmed(patch: Patch) -> Iterator[str]:
    """The ways that leave a test's body as it was."""
    if is_test(patch.new.path) and any(map(_BUILD_TAG.match, patch.added)):
        yield "it adds a build constraint"
    if is_test(patch.new.path) and _returns_early(patch.lines):
        yield "it returns before an assertion"
    if any((_INVERSION.match(line) and after[0] == " ") for line, after in pairwise(patch.lines)):
        yield "it adds `#[should_panic]`"
    for is_edit, run in groupby(patch.lines, lambda line: line[0] in "+-"):
        if is_edit and _is_unmarked([line for line in run if line[1:].strip()]):
            yield "a test stays, but is no longer marked as one"


def _is_unmarked(edit: list[str]) -> bool:
    """Whether it takes away only the head of a test, and gives the body below no other."""
    removed, added = ([line[1:] for line in edit if line[0] == sign] for sign in "-+")
    if len(removed) != 1 or not (kind := next((one for one in (DEFINITION, _SUITE) if one.match(removed[0])), None)):
        return False
    heads = [line for line in added if kind.match(line) or (kind is DEFINITION and _FUNCTION.match(line))]
    return not heads or not kind.match(heads[-1])


def _holds_tests(path: str) -> bool:
    return (is_test(path) and not is_markdown(path)) or path.endswith(".rs")


def _loses_its_name(old: str, new: str) -> bool:
    """Most runners go by a file's name. Jest and Cargo also go by its folder."""

    def is_found(path: str) -> bool:
        return is_code(path) and (is_test(basename(path)) or "__tests__/" in path or path.endswith(".rs"))

    return is_test(old) and (not is_test(new) or (is_found(old) and not is_found(new)))


def _returns_early(lines: list[str]) -> bool:
    def is_early(at: int) -> bool:
        opens = any(line[0] == " " and DEFINITION.match(line[1:]) for line in lines[max(at - 3, 0) : at])
        kept = [line for line in lines[at + 1 : at + 4] if line[0] == " "]
        goes_on = lines[at + 1 : at + 2] == kept[:1] and any(line.strip(" })];\t\r") for line in kept[:1])
        return (opens and goes_on) or any(map(ASSERTION.search, kept))

    return any(_RETURN.match(line) and is_early(at) for at, line in enumerate(lines))
