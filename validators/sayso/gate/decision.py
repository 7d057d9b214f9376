"""Whether a change may be merged: sound documents, observed evidence, and where needed a person's approval."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from sayso.base import config
from sayso.base.errors import CannotTell, UsageError
from sayso.base.findings import Checked, Finding, Report
from sayso.base.paths import basename, is_within, parent
from sayso.documents.checking import run as rules
from sayso.evidence.verify import Checks, CheckStatus, Status, Verification, trust_all
from sayso.gate import approvals
from sayso.gate.proposal import Proposal
from sayso.gate.risk import score as risk
from sayso.gate.risk.score import Verdict
from sayso.gate.risk.triggers import Facts
from sayso.gate.rules import Case, Word
from sayso.project.project import Project
from sayso.rules.catalogue import rules as catalogue

Runner = Callable[[Checks], Verification]


class Decision(NamedTuple):
    passed: bool
    verdict: Verdict
    score: float
    checks: list[CheckStatus]
    approvals: list[Word]
    findings: list[Finding]
    checked: Checked
    unchecked: dict[str, int]
    cannot_tell: Sequence[str]

    @property
    def report(self) -> Report:
        return Report(self.checked, self.unchecked, self.findings, cannot_tell=self.cannot_tell)


def gate(proposal: Proposal, run: Runner | None = None) -> Decision:
    """With `run`, the checks are run here, and last: they are the change's own code."""
    policy, facts = proposal.policy, Facts(proposal)
    _require_the_right_project(proposal)
    assessed, report, words = risk.assess(proposal, facts), _check(proposal.project), approvals.words(proposal)
    documents = facts.claimed | {path: found for path, found in facts.affected.items() if found.signers}
    base = shlex.quote(proposal.base_name)
    case = Case(
        base,
        assessed.verdict,
        assessed.why,
        assessed.files[0].path if assessed.files else config.FILE_NAME,
        words,
        has_approvers=bool(policy.text(policy.config.gate.approvers).strip()),
        signers={path: found.signers for path, found in documents.items() if found.signers},
        lacking={},
        verify="sayso verify" + " --key FILE" * policy.config.gate.signed_evidence,
        was_approved=not words and approvals.is_outdated(proposal),
    )
    try:
        if config.load(policy.root).checks != policy.config.checks:
            case = case._replace(verify=f"sayso gate --base {base} --verify")  # `verify` would run the new ones
    except UsageError as error:
        case = case._replace(bad_policy=error.message)
    checks = evidence(proposal, run)
    case = case._replace(
        lacking={found.name: f"{found.status}: {found.why}" for found in checks if found.status is not Status.PASSED}
    )
    own = (
        found._replace(rule=rule.name)
        for rule in catalogue().values()
        if rule.command == "gate"
        for found in rule.find(case)
    )
    report = report._replace(findings=[*report.findings, *own])
    unchecked = report.unchecked | assessed.unchecked | ({} if checks else {"no-checks-declared": 1})
    return Decision(
        report.holds(),
        assessed.verdict,
        assessed.score,
        checks,
        words,
        report.findings,
        report.checked,
        unchecked,
        report.cannot_tell,
    )


def evidence(proposal: Proposal, run: Runner | None = None) -> list[CheckStatus]:
    """Of the checks that the base declares."""
    policy = proposal.policy
    if not policy.config.checks:
        return []
    checks = Checks(proposal.repository, policy.root, policy.config.checks)
    trusted = partial(approvals.is_signed_evidence, proposal) if policy.config.gate.signed_evidence else trust_all
    tree, found = run(checks) if run else checks.status(trusted)
    if tree != proposal.snapshot.tree and all(one.status is Status.PASSED for one in found):
        raise CannotTell(
            "changed-meanwhile",
            "The files changed while Sayso worked.",
            "If a check writes them, list them in .gitignore.",
        )
    return found


def _require_the_right_project(proposal: Proposal) -> None:
    """Having no policy must not pass for meeting the one of a project further down."""
    roots = [parent(file.path) for file in proposal.policy.files if basename(file.path) == config.FILE_NAME]
    for root in roots if proposal.policy.prefix not in roots else ():
        if any(is_within(side.path, root) for patch in proposal.patches for side in patch[:2]):
            message = f"There is no {config.FILE_NAME} here, and the change touches the project in {root}."
            raise UsageError("usage", message, f"Run `sayso -C {shlex.quote(root)} gate`.")


def _check(project: Project) -> Report:
    return rules.check(project) if project.documents else Report(Checked(0, 0), {}, [])
