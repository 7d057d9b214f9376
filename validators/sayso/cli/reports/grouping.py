"""Gathering the findings that have one cause, so that a person reads it once."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sayso.base.findings import Cause, Finding

# Two findings are as quickly read as a group of two, and each keeps its source line.
_MANY = 3


class Group(NamedTuple):
    """Findings with one cause, or a single finding."""

    cause: Cause
    findings: list[Finding]

    @classmethod
    def of_one(cls, finding: Finding) -> "Group":
        """Return a finding on its own, in its own words."""
        return cls(cause=Cause(message=finding.message, fix=finding.fix), findings=[finding])


def grouped(findings: Sequence[Finding]) -> list[Group]:
    """Return the findings in groups, each in the place of its first finding."""
    keys = [_key(finding) for finding in findings]
    sizes = Counter(keys)
    members: dict[Hashable, list[Finding]] = {}
    for number, (key, finding) in enumerate(zip(keys, findings, strict=True)):
        is_shared = key is not None and sizes[key] >= _MANY
        members.setdefault(key if is_shared else number, []).append(finding)
    return [_group_of(group) for group in members.values()]


def _key(finding: Finding) -> Hashable:
    """Return what a finding may share with others. The same words about no one subject are a coincidence."""
    if finding.cause:
        return finding.rule, finding.severity, finding.cause
    if finding.subject:
        return finding.rule, finding.severity, finding.message, finding.target
    return None


def _group_of(findings: list[Finding]) -> Group:
    first = findings[0]
    if len(findings) == 1:
        return Group.of_one(first)
    cause = first.cause or Cause(message=first.message, fix=first.fix)
    steps = cause.fix.split("\n")
    if not first.cause and any(finding.fix != first.fix for finding in findings):
        steps[0] = f"For the first: {steps[0]}"

    repairable = sum(1 for finding in findings if finding.edit)
    if repairable == len(findings):
        steps[0] += " `sayso check --fix` repairs them all."
    elif repairable:
        steps[0] += f" `sayso check --fix` repairs {repairable:,} of them."
    return Group(cause=cause._replace(fix="\n".join(steps)), findings=findings)
