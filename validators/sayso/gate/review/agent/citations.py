"""Check that a reviewer's findings cite lines that the change really touches, and a rule that is in force."""

import re
from collections.abc import Iterator

from sayso.base.files import Unreadable, decode
from sayso.base.paths import is_markdown
from sayso.documents.knowledge.lookup import is_template
from sayso.documents.routing.words import NEWS_PATH
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.findings import Citation, ReviewFinding, squeezed
from sayso.gate.review.agent.numbering import number_lines
from sayso.gate.review.agent.rulebook import Rulebook
from sayso.gate.review.records import FindingsCheck
from sayso.git.objects import read_blobs
from sayso.git.patches import Patch

_MOST_LINES_OF_A_QUOTE = 10
_LEAST_BYTES_OF_A_QUOTE = 10  # a word or two can be found in any rule
_LEAST_BYTES_OF_CODE = 3
_OTHER_PROSE = re.compile(r"\.(?:rst|adoc|txt)$", re.IGNORECASE)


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


def _code_faults(code: Citation, patch: Patch) -> Iterator[str]:
    if code.line is None:
        if patch.lines:
            yield f"it cites no line of {code.path}"
        return
    found = [line for line in number_lines(patch.lines) if line.number and code.words in squeezed(line.text)]
    cited = [line.text for line in found if line.number == code.line]
    changed = [text for text in cited if text.startswith(("+", "-"))]
    if not found:
        yield f"its `code` is on no line of the diff of {code.path}"
    elif not cited:
        yield f"its `code` is on line {found[0].number} of {code.path}, not on line {code.line}"
    elif not changed:
        yield f"the change leaves line {code.line} of {code.path} alone, so cite the `+` or `-` line that is at fault"
    elif _is_fragment(code.words, changed[0][1:], _LEAST_BYTES_OF_CODE):
        yield "its `code` is too short to tell a line by"


def _rule_faults(rule: Citation, patch: Patch, proposal: Proposal, rulebook: Rulebook) -> Iterator[str]:
    lines = _lines_at_base(proposal, rule.path)
    if lines is None:
        yield f"{rule.path} is no text file of the base, so it does not judge this change"
        return
    objection = _why_no_rule(rule.path, patch, rulebook)
    if objection:
        yield f"{rule.path} {objection}"
    numbers = [number for number in range(1, len(lines) + 1) if _starts_on(rule.words, lines, number)]
    if not numbers:
        yield f"its `quote` is not in {rule.path} as the base has it"
    elif rule.line not in numbers:
        yield f"its `quote` starts on line {numbers[0]} of {rule.path}, not on line {rule.line}"
    elif _is_fragment(rule.words, lines[rule.line - 1], _LEAST_BYTES_OF_A_QUOTE):
        yield "its `quote` is too short to state a rule"
    elif _is_among_options(rule.path, rule.line, rulebook):
        yield f"its `quote` is among the options that {rule.path} weighs, and not in its decision"


def _why_no_rule(path: str, patch: Patch, rulebook: Rulebook) -> str | None:
    if not rulebook.is_in_force(path):
        if path in rulebook.decisions.unsettled:
            return "is only proposed or has an unknown status, so ask its owner whether it is in force"
        return "is history or a draft, and not in force"
    if rulebook.is_for_other_files(path, patch):
        return "governs other files than this one"
    if rulebook.is_rule(path):
        return None
    if not is_markdown(path) and not _OTHER_PROSE.search(path):
        return 'is no document, so give `"rule": null` and name it in `problem`'
    if is_template(path) or NEWS_PATH.search(path):
        return "is a template or news, and states no rule"
    if is_markdown(path) and not rulebook.has_known_standing(path):
        return "is outside the project's documents or has unreadable front matter, so it may not be in force"
    return None


def _is_fragment(words: str, line: str, least_bytes: int) -> bool:
    """Return whether a quotation is very short, although its line has more."""
    return len(words.encode(errors="replace")) < least_bytes and squeezed(line) not in words


def _is_among_options(path: str, line: int, rulebook: Rulebook) -> bool:
    if path not in rulebook.index.ids:
        return False
    headings = [span.heading for span in rulebook.index.spans(path) if span.start_line <= line <= span.end_line]
    return any(rulebook.decisions.only_lists_options(path, heading) for heading in headings)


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
    position = squeezed("".join(passage)).find(words)
    return 0 <= position < len(squeezed(passage[0]))
