"""Check that a reviewer's findings cite lines that are really in the diff, and in a rule that is in force."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, decode, read_text
from sayso.gate.proposal import Proposal
from sayso.gate.review.numbering import number_lines
from sayso.gate.review.records import FindingsCheck
from sayso.gate.review.rulebook import Rulebook
from sayso.git.objects import read_blobs
from sayso.git.patches import Patch

_FIX = (
    'Write a JSON list of objects such as {"at": "src/a.py:12", "code": "ttl = 60", "rule": "AGENTS.md:7", '
    '"quote": "Never cache a price", "problem": "It caches one."}. A defect that no rule covers has "rule": null.'
)
_MOST_LINES_OF_A_QUOTE = 10
_LONGEST_LINE_NUMBER = 9


class Citation(NamedTuple):
    """Words that are said to stand on a line of a file."""

    path: str
    line: int | None  # None for a changed file as a whole
    words: str


class ReviewFinding(NamedTuple):
    """The two places that a finding cites."""

    code: Citation
    rule: Citation | None


def read_findings(file: Path) -> list[ReviewFinding]:
    """Read a reviewer's findings from a JSON file."""
    try:
        content = json.loads(read_text(file).text)
    except (Unreadable, ValueError, RecursionError) as error:
        raise UsageError("usage", f"{file} cannot be read as JSON.", _FIX) from error
    if not isinstance(content, list):
        raise UsageError("usage", f"{file} holds no list of findings.", _FIX)
    findings = []
    for number, item in enumerate(content, start=1):
        try:
            findings.append(_parse_finding(item))
        except ValueError as error:
            raise UsageError("usage", f"In {file}, finding {number} {error}.", _FIX) from error
    return findings


def check_findings(proposal: Proposal, rulebook: Rulebook, findings: list[ReviewFinding]) -> FindingsCheck:
    """Return what is wrong with the citations. Whether a finding is right is not judged."""
    patches = {proposal.policy.from_root(patch.new.path): patch for patch in proposal.patches}
    faults = []
    for number, finding in enumerate(findings, start=1):
        patch = patches.get(finding.code.path)
        if patch is None:
            faults.append(f"Finding {number}: {finding.code.path} is not in the change.")
            continue
        problems = list(_code_faults(finding.code, patch))
        if finding.rule:
            problems += _rule_faults(finding.rule, patch, proposal, rulebook)
        faults += [f"Finding {number}: {problem}." for problem in problems]
    without_rule = sum(finding.rule is None for finding in findings)
    return FindingsCheck(findings=len(findings), without_rule=without_rule, faults=faults)


def _parse_finding(item: object) -> ReviewFinding:
    if not isinstance(item, dict):
        raise ValueError("is no object")
    _text(item, "problem")
    code = _citation(item, place_key="at", words_key="code")
    if "rule" in item and item["rule"] is None:
        return ReviewFinding(code=code, rule=None)
    rule = _citation(item, place_key="rule", words_key="quote")
    if rule.line is None:
        raise ValueError("has no line in `rule`")
    return ReviewFinding(code=code, rule=rule)


def _citation(item: dict[str, Any], *, place_key: str, words_key: str) -> Citation:
    place = _text(item, place_key).replace("\\", "/").removeprefix("./")
    path, _, line = place.rpartition(":")
    if not path or not line.isdecimal() or len(line) > _LONGEST_LINE_NUMBER:
        return Citation(path=place, line=None, words="")
    return Citation(path=path, line=int(line), words=_squeezed(_text(item, words_key)))


def _text(item: dict[str, Any], key: str) -> str:
    value = item.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"has no text under `{key}`")
    return value


def _code_faults(code: Citation, patch: Patch) -> Iterator[str]:
    if code.line is None:
        if patch.lines:
            yield f"it cites no line of {code.path}"
        return
    numbers = [line.number for line in number_lines(patch.lines) if line.number and code.words in _squeezed(line.text)]
    if not numbers:
        yield f"its `code` is on no line of the diff of {code.path}"
    elif code.line not in numbers:
        yield f"its `code` is on line {numbers[0]} of {code.path}, not on line {code.line}"


def _rule_faults(rule: Citation, patch: Patch, proposal: Proposal, rulebook: Rulebook) -> Iterator[str]:
    lines = _lines_at_base(proposal, rule.path)
    if lines is None:
        yield f"{rule.path} is no text file of the base, so it does not judge this change"
        return
    if not rulebook.is_in_force(rule.path):
        yield f"{rule.path} is history or a draft, and not in force"
    elif rulebook.is_for_other_files(rule.path, patch):
        yield f"{rule.path} governs other files than this one"
    numbers = [number for number in range(1, len(lines) + 1) if _starts_on(rule.words, lines, number)]
    if not numbers:
        yield f"its `quote` is not in {rule.path} as the base has it"
    elif rule.line not in numbers:
        yield f"its `quote` starts on line {numbers[0]} of {rule.path}, not on line {rule.line}"


def _lines_at_base(proposal: Proposal, path: str) -> list[str] | None:
    policy = proposal.policy
    blobs = [file.blob for file in policy.files if file.is_file and policy.from_root(file.path) == path]
    if not blobs:
        return None
    [content] = read_blobs(proposal.repository, blobs)
    try:
        return decode(content).lines()
    except Unreadable:
        return None


def _starts_on(words: str, lines: list[str], number: int) -> bool:
    """Return whether a quotation, which may run over several lines, starts on this one."""
    passage = lines[number - 1 : number - 1 + _MOST_LINES_OF_A_QUOTE]
    position = _squeezed("".join(passage)).find(words)
    return 0 <= position < len(_squeezed(passage[0]))


def _squeezed(text: str) -> str:
    return " ".join(text.split())
