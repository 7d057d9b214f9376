"""Keeping in step with the rules of other projects: compare, accept, and hand over."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.findings import Finding
from sayso.base.paths import child, is_markdown
from sayso.base.wording import did_you_mean, fence_for
from sayso.documents.checking import run as rules
from sayso.documents.checking.context import Survey
from sayso.documents.editing.transaction import Change
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import fold, slug
from sayso.documents.upstream import lock
from sayso.documents.upstream.compare import Selection, State, Unreachable
from sayso.project.project import Project

_MARK = "<!-- Written by `sayso consistency --hand-over`, format 1. -->"


class Accepted(NamedTuple):
    consumer: str
    rule: str


class Consistency(NamedTuple):
    checked: int  # pairs of a consumer and a rule
    findings: list[Finding]
    unreachable: list[Unreachable]
    accepted: list[Accepted]
    notes: list[str]  # the paths of the hand-over notes


def consistency(
    project: Project,
    subjects: Sequence[str] = (),
    *,
    accept: bool = False,
    hand_over: str | None = None,
    dry_run: bool = False,
) -> Consistency:
    """Compare the consumed rules with their reviewed versions. `subjects` are topics and consumers."""
    consumers = frozenset(project.path_of(name) for name in subjects if is_markdown(name))
    chosen = Selection(frozenset(fold(name) for name in subjects if not is_markdown(name)), consumers)
    survey, change = Survey(project, "consistency", selection=chosen), Change(project)
    upstream = survey.upstream
    known = {name for _, rule in upstream.consumed for name in (rule, rule.partition(":")[2])}
    for topic in sorted(chosen.topics - known):
        fix = did_you_mean(topic, survey.knowledge.direct_consumers, "Leave TOPIC out to see them all.")
        raise UsageError("unknown-topic", f"No document consumes `{topic}` from another project.", fix)
    if not upstream.consumed and not (accept and upstream.pins):
        fix = 'Declare the project under `[sources]` in sayso.toml, and write `consumes: ["NAME:TOPIC"]`.'
        raise CannotTell("nothing-to-check", "No document consumes a rule of another project.", fix)

    accepted = list(_accept(survey, change, prune=not subjects)) if accept else []
    findings, _ = rules.findings(survey)
    notes = [] if hand_over is None else list(_hand_over(survey, findings, project.path_of(hand_over), change))
    if not dry_run:
        change.commit()
    return Consistency(len(upstream.dependencies), findings, sorted(set(upstream.unreachable)), accepted, notes)


def _accept(survey: Survey, change: Change, *, prune: bool) -> Iterator[Accepted]:
    upstream = survey.upstream
    # A consumer whose front matter does not parse may still consume its rules.
    in_use = {*upstream.consumed, *(key for key in upstream.pins if key[0] in survey.project.pages.remarkable)}
    pins = {key: pin for key, pin in upstream.pins.items() if key in in_use or not prune}
    for index, found in enumerate(upstream.dependencies):
        if found.now:
            pins[found.consumer, found.rule] = found.now
            upstream.dependencies[index] = found._replace(state=State.AS_REVIEWED)
            if found.state is not State.AS_REVIEWED:
                yield Accepted(found.consumer, found.rule)
    if pins != upstream.pins:
        change.write(lock.FILE, lock.render(pins))


def _hand_over(survey: Survey, findings: list[Finding], folder: str, change: Change) -> Iterator[str]:
    by_file: dict[str, list[tuple[Owner, Finding]]] = defaultdict(list)
    for finding in findings:
        owner = survey.knowledge.owner_of(finding.path) or Owner("unowned")
        by_file[child(folder, f"{slug(owner.id) or 'unowned'}.md")].append((owner, finding))
    for path, entries in sorted(by_file.items()):
        if os.path.lexists(survey.project.root / path) and _MARK not in change.read(path).text:
            raise SaysoError("exists", f"{path} exists, and is no hand-over note.", "Choose another folder.")
        change.write(path, _note(entries[0][0], [finding for _, finding in entries]).encode(errors="replace"))
        yield path


def _note(owner: Owner, findings: list[Finding]) -> str:
    parts = ["---\nrole: reference\n---", _MARK, f"# Hand-over to {owner.id}"]
    parts += [f"Contact: {owner.contact}"] * bool(owner.contact)
    for finding in findings:
        step, _, diff = finding.fix.partition("\n")
        parts.append(f"## `{finding.subject}` in `{finding.path}`")
        parts.append(f"- What: {finding.message}\n- Where: `{finding.path}`, line {finding.line}\n- Next: {step}")
        fence = fence_for(diff)
        parts += [f"{fence}diff\n{diff}\n{fence}"] * bool(diff)
    return "\n\n".join(parts) + "\n"
