"""The work of `sayso consistency`: compare the consumed rules, accept them, and write hand-over notes."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.findings import Finding
from sayso.base.paths import child, is_markdown
from sayso.base.wording import did_you_mean, fence_for
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import run_rules
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import fold, slug
from sayso.documents.upstream import lock
from sayso.documents.upstream.compare import ReviewState, RuleSelection, UnreachableSource, topic_of
from sayso.project.project import Project

# Only a file with this mark may be overwritten by a new note.
_HAND_OVER_MARK = "<!-- Written by `sayso consistency --hand-over`, format 1. -->"
_NO_OWNER = Owner("unowned")


class AcceptedRule(NamedTuple):
    """A consumed rule whose current text has just been recorded as reviewed."""

    consumer: str
    rule: str


class ConsistencyReport(NamedTuple):
    """The result of `sayso consistency`."""

    checked: int  # the number of pairs of a consumer and a rule
    findings: list[Finding]
    unreachable: list[UnreachableSource]
    accepted: list[AcceptedRule]
    notes: list[str]  # the paths of the hand-over notes


def check_consistency(
    project: Project,
    subjects: Sequence[str] = (),
    *,
    accept: bool = False,
    hand_over: str | None = None,
    dry_run: bool = False,
) -> ConsistencyReport:
    """Compare the consumed rules with their reviewed versions.

    `subjects` are the topics and the consumers to compare, by default all of them. `accept` records the current
    versions as reviewed. `hand_over` is a folder in which to write a note for each owner who has findings.
    """
    selection = RuleSelection(
        topics=frozenset(fold(subject) for subject in subjects if not is_markdown(subject)),
        consumers=frozenset(project.path_of(subject) for subject in subjects if is_markdown(subject)),
    )
    context = CheckContext(project, "consistency", selection=selection)
    transaction = Transaction(project)
    if accept:
        transaction.watch(lock.FILE)  # fetching the sources can take minutes
    upstream = context.upstream

    _require_consumed_topics(context, selection.topics)
    may_prune_lock = accept and bool(upstream.reviewed)
    if not upstream.consumed and not may_prune_lock:
        fix = 'Declare the project under `[sources]` in sayso.toml, and write `consumes: ["NAME:TOPIC"]`.'
        raise CannotTell("nothing-to-check", "No document consumes a rule of another project.", fix)

    accepted = []
    if accept:
        accepted = _accept_current_versions(context, transaction, prune=not subjects)
    findings = run_rules(context).reported
    notes = []
    if hand_over is not None:
        notes = _write_hand_over_notes(context, findings, project.path_of(hand_over), transaction)
    if not dry_run:
        transaction.commit()
    return ConsistencyReport(
        checked=len(upstream.dependencies),
        findings=findings,
        unreachable=sorted(set(upstream.unreachable)),
        accepted=accepted,
        notes=notes,
    )


def _require_consumed_topics(context: CheckContext, topics: frozenset[str]) -> None:
    """Raise `UsageError` if one of the topics is not consumed from a source project."""
    rules = {rule for _, rule in context.upstream.consumed}
    unknown = topics - rules - {topic_of(rule) for rule in rules}
    if unknown:
        topic = min(unknown)
        fix = did_you_mean(topic, context.knowledge.direct_consumers, "Leave TOPIC out to see them all.")
        raise UsageError("unknown-topic", f"No document consumes `{topic}` from another project.", fix)


def _accept_current_versions(context: CheckContext, transaction: Transaction, *, prune: bool) -> list[AcceptedRule]:
    """Record the current text of each rule in the lock, and return the rules for which that is news.

    With `prune`, also drop from the lock what is no longer consumed.
    """
    upstream = context.upstream
    reviewed = _reviewed_and_still_consumed(context) if prune else dict(upstream.reviewed)
    accepted = []
    for index, dependency in enumerate(upstream.dependencies):
        if dependency.current is None:
            continue
        reviewed[dependency.consumer, dependency.rule] = dependency.current
        if dependency.state is not ReviewState.AS_REVIEWED:
            accepted.append(AcceptedRule(dependency.consumer, dependency.rule))
            # The rules run next, and must not report what has just been accepted.
            upstream.dependencies[index] = dependency._replace(state=ReviewState.AS_REVIEWED)
    if reviewed != upstream.reviewed:
        transaction.write(lock.FILE, lock.render(reviewed))
    return accepted


def _reviewed_and_still_consumed(context: CheckContext) -> dict[lock.ConsumerAndRule, lock.RuleText]:
    consumed = set(context.upstream.consumed)
    kept = {}
    for (consumer, rule), text in context.upstream.reviewed.items():
        # A consumer whose front matter does not parse may still consume its rules.
        if (consumer, rule) in consumed or consumer in context.project.pages.remarkable:
            kept[consumer, rule] = text
    return kept


def _write_hand_over_notes(
    context: CheckContext, findings: list[Finding], folder: str, transaction: Transaction
) -> list[str]:
    """Write a note into `folder` for each owner who has findings, and return the paths of the notes."""
    owner_by_note: dict[str, Owner] = {}
    findings_by_note = defaultdict(list)
    for finding in findings:
        owner = context.knowledge.owner_of(finding.path) or _NO_OWNER
        name = slug(owner.id) or _NO_OWNER.id
        path = child(folder, f"{name}.md")
        owner_by_note.setdefault(path, owner)
        findings_by_note[path].append(finding)

    paths = sorted(findings_by_note)
    for path in paths:
        if os.path.lexists(context.project.root / path) and _HAND_OVER_MARK not in transaction.read(path).text:
            raise SaysoError("exists", f"{path} exists, and is no hand-over note.", "Choose another folder.")
        note = _hand_over_note(owner_by_note[path], findings_by_note[path])
        transaction.write(path, note.encode(errors="replace"))
    return paths


def _hand_over_note(owner: Owner, findings: list[Finding]) -> str:
    blocks = ["---\nrole: reference\n---", _HAND_OVER_MARK, f"# Hand-over to {owner.id}"]
    if owner.contact:
        blocks.append(f"Contact: {owner.contact}")
    for finding in findings:
        next_step, _, diff = finding.fix.partition("\n")
        blocks.append(f"## `{finding.subject}` in `{finding.path}`")
        blocks.append(f"- What: {finding.message}\n- Where: `{finding.path}`, line {finding.line}\n- Next: {next_step}")
        if diff:
            fence = fence_for(diff)
            blocks.append(f"{fence}diff\n{diff}\n{fence}")
    return "\n\n".join(blocks) + "\n"
