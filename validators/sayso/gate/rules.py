"""What keeps a change from passing. Only `sayso gate` runs these, and no setting lowers them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sayso.base.config import FILE_NAME
from sayso.base.findings import Finding
from sayso.rules.catalogue import rule


class Word(NamedTuple):
    """A signed approval or rejection."""

    record: str
    reviewers: list[str]  # none if the base does not trust its key
    approves: bool
    override: str
    note: str


class Case(NamedTuple):
    base: str
    verdict: str
    why: str
    riskiest: str  # a path
    words: Sequence[Word]
    has_approvers: bool
    signers: Mapping[str, Sequence[str]]  # by changed document, who may approve it
    lacking: Mapping[str, str]  # by check that has not passed, what is wrong
    verify: str  # the command that gives evidence which counts
    bad_policy: str = ""
    was_approved: bool = False  # in an earlier state

    @property
    def approvals(self) -> list[Word]:
        return [word for word in self.words if word.reviewers and word.approves]

    @property
    def approve(self) -> str:
        return f"sayso approve --base {self.base} --key FILE"


def _finding(path: str, message: str, fix: str, subject: str = "") -> Finding:
    return Finding(path, 1, 1, message, fix, subject)


def _branch(base: Mapping[str, str], change: str) -> dict[str, str]:
    """Main trusts the key of kim, and a branch makes the change."""
    keys = "ssh-keygen -q -t ed25519 -N '' -f ../kim && echo \"kim $(cat ../kim.pub)\" >signers"
    commits = "git init && git add --all && git commit -m Base && git switch -c topic"
    policy = base.get(FILE_NAME, "") + '[gate]\napprovers = "signers"\n'
    return {**base, FILE_NAME: policy, "$": f"{keys} && {commits} && {change}"}


_APPROVE = "sayso approve --key ../kim"
_OWNER = {"kb/tax.md": "---\nrole: owner\nsigners: [lee]\n---\n# Tax\n"}


@rule(
    "gate/evidence",
    example=_branch({FILE_NAME: '[checks]\ntests = "true"\n'}, "echo a >a.txt"),
    repair={"$": "sayso verify"},
)
def evidence(case: Case) -> Iterator[Finding]:
    """A check that the base declares has not passed on exactly these files."""
    for name, problem in case.lacking.items():
        yield _finding(
            FILE_NAME, f"The check `{name}` is {problem}.", f"Repair what fails, and run `{case.verify}`.", name
        )


@rule("gate/unapproved", example=_branch({}, "echo a >login.py"), repair={"$": _APPROVE})
def unapproved(case: Case) -> Iterator[Finding]:
    """The change needs a person's approval, and no key in `approvers` has given it.

    An approval is for one exact change, so any later edit needs another.
    """
    if case.verdict != "proceed" and not case.approvals:
        strangers = " It was approved only with a key that may not approve." * any(word.approves for word in case.words)
        fix = f"A person reads `sayso review --base {case.base}`, then runs `{case.approve}` and `sayso evidence push`."
        fix += " If they have, run `sayso evidence fetch`."
        if case.was_approved:
            # CI judges the merge, whose files an approver on the branch has never seen.
            fix = f"An earlier state was approved. If {case.base} has changed the same files, merge it in first. {fix}"
        if not case.has_approvers:
            fix = f"Nobody can approve yet. On {case.base}, set `gate.approvers` in {FILE_NAME} and commit that file."
        yield _finding(case.riskiest, f"This change needs a person's approval, since {case.why}.{strangers}", fix)


@rule(
    "gate/owner-approval",
    example=_branch(_OWNER, f"echo More. >>kb/tax.md && {_APPROVE}"),
    repair={"$": "git restore kb"},
)
def owner_approval(case: Case) -> Iterator[Finding]:
    """The owner of a changed document lists `signers`, and none of them has approved."""
    approved = {name.casefold() for word in case.approvals for name in word.reviewers}
    for path, signers in case.signers.items():
        if approved.isdisjoint(name.casefold() for name in signers):
            message = f"A change to this document needs the approval of {' or '.join(signers)}."
            yield _finding(
                path, message, f"Ask them to run `{case.approve}`. They must be in `approvers` under that name."
            )


@rule(
    "gate/blocked",
    example=_branch({FILE_NAME: "[risk]\nblock = 5\n"}, f"seq 99 >a.txt && {_APPROVE}"),
    repair={"$": f"{_APPROVE} --override 'A generated table'"},
)
def blocked(case: Case) -> Iterator[Finding]:
    """The change is too risky to review as one, and no approver has given a reason to let it pass."""
    if case.verdict == "block" and not any(word.override.strip() for word in case.approvals):
        fix = f"Split it. If it cannot be split, a person runs `{case.approve} --override REASON`."
        yield _finding(case.riskiest, f"This change is blocked, since {case.why}.", fix)


@rule("gate/rejected", example=_branch({}, f"echo a >a.txt && {_APPROVE} --reject"), repair={"$": _APPROVE})
def rejected(case: Case) -> Iterator[Finding]:
    """An approver has rejected this very change."""
    for word in case.words:
        if word.reviewers and not word.approves:
            message = f"{word.reviewers[0]} has rejected this change" + (f": {word.note}" if word.note else ".")
            yield _finding(case.riskiest, message, "Change it, or ask them to approve it after all.", word.record)


@rule(
    "gate/bad-policy",
    example=_branch({}, f"echo [ >>{FILE_NAME} && {_APPROVE}"),
    repair={"$": f"git restore {FILE_NAME}"},
)
def bad_policy(case: Case) -> Iterator[Finding]:
    """The change leaves a `sayso.toml` that cannot be read. Once merged, it would stop every later gate."""
    if case.bad_policy:
        yield _finding(FILE_NAME, case.bad_policy, "Repair it: `sayso check` says how.")
