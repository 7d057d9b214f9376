"""A person's signed word on one exact change."""

from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.evidence.ledger import record, signing
from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, Record
from sayso.gate.proposal import Proposal
from sayso.gate.risk import score as risk
from sayso.gate.risk.score import Verdict
from sayso.gate.rules import Word

KIND = "approval"


class Approval(NamedTuple):
    record: Record
    verdict: Verdict
    files: int
    reviewers: list[str]  # what the base calls the key; none if it may not approve


def approve(
    proposal: Proposal,
    key: Path,
    *,
    note: str = "",
    override: str | None = None,
    reject: bool = False,
    seen: str | None = None,
) -> Approval:
    """`seen` is the start of the id of the tree that the person reviewed."""
    if seen is not None and (len(seen) < 7 or not proposal.snapshot.tree.startswith(seen)):
        raise SaysoError("changed-meanwhile", "The files are not those of that review.", "Run `sayso review` again.")
    if override is not None and (reject or not override.strip()):
        raise UsageError("usage", "An override needs a reason, and is no rejection.", "Say why this cannot be split.")
    repository, assessed = proposal.repository, risk.assess(proposal)
    if not assessed.files:
        raise CannotTell("nothing-to-approve", f"Nothing has changed since {proposal.base_name}.", "Check --base.")
    details = {
        "repository": proposal.identity,
        "verdict": "reject" if reject else "approve",
        "risk": assessed.verdict.value,
        "note": note,
        "override": override,
        "follows": [found.id for found in _about(proposal)],  # clocks differ between clones
    }
    made = record.new(
        KIND, Basis.MANUAL, f"git:{repository.email}", proposal.digest, not reject, assessed.tree, **details
    )
    made = Ledger(repository).add(signing.signed(made, key, signing.APPROVAL))
    return Approval(made, assessed.verdict, len(assessed.files), _reviewers(proposal, made))


def words(proposal: Proposal) -> list[Word]:
    """What has been said of this change. Only the same person can take their word back."""
    said = [(found, _reviewers(proposal, found)) for found in _about(proposal)]
    taken_back = {(earlier, name) for found, names in said for earlier in _follows(found) for name in names}
    return [
        Word(
            found.id,
            names,
            found.passed,
            str(found.details.get("override") or ""),
            str(found.details.get("note") or ""),
        )
        for found, names in said
        if taken_back.isdisjoint((found.id, name) for name in names)
    ]


def is_outdated(proposal: Proposal) -> bool:
    """Whether one of the branch's commits was approved, as a change other than this one."""
    found = Ledger(proposal.repository).read(KIND).records
    if not (approved := {one.tree for one in found if one.passed and one.subject != proposal.digest}):
        return False
    return not approved.isdisjoint(proposal.repository.lines("rev-list", "--format=%T", f"{proposal.base}..HEAD", "--"))


def is_signed_evidence(proposal: Proposal, found: Record) -> bool:
    return bool(signing.signers(found, "\n".join(_allowed(proposal)), signing.EVIDENCE))


def _about(proposal: Proposal) -> list[Record]:
    found = (
        one
        for one in Ledger(proposal.repository).read(KIND).records
        if one.kind == KIND and one.subject == proposal.digest
    )
    return [one for one in found if one.details.get("repository") == proposal.identity]


def _follows(found: Record) -> list[str]:
    earlier = found.details.get("follows")
    return [*map(str, earlier)] if isinstance(earlier, list) else []


def _reviewers(proposal: Proposal, found: Record) -> list[str]:
    """A key that is also an agent's is no person's."""
    people, agents = _allowed(proposal)
    theirs = signing.lines_by_key(agents)
    lines = (line for key, lines in signing.lines_by_key(people).items() if key not in theirs for line in lines)
    return signing.signers(found, "\n".join(lines), signing.APPROVAL)


def _allowed(proposal: Proposal) -> tuple[str, str]:
    policy = proposal.policy
    return policy.text(policy.config.gate.approvers), policy.text(policy.config.gate.agents)
