"""What an approver needs to see. Whatever is cut from it is said to be cut."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, read_text
from sayso.base.wording import counted, some
from sayso.evidence.verify import CheckStatus
from sayso.gate import approvals
from sayso.gate import decision as gate
from sayso.gate.proposal import Proposal
from sayso.gate.risk import score as risk
from sayso.gate.risk.score import FileRisk, Risk
from sayso.gate.risk.triggers import Facts
from sayso.gate.rules import Word
from sayso.git.patches import Patch

_DOUBT = 30  # points by which the agent's utter doubt moves a file up in the reading order
_UNSEEN = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)


class Room(NamedTuple):
    per_file: int = 1000  # lines
    in_all: int = 10_000
    per_line: int = 1000  # characters


class Shown(NamedTuple):
    risk: FileRisk
    agent_confidence: float | None
    remarks: list[str]
    diff: list[str]
    lines_cut: int


class Governor(NamedTuple):
    path: str
    role: str
    owner: str | None
    contact: str | None
    signers: list[str]
    changed: bool


class Review(NamedTuple):
    risk: Risk
    checks: list[CheckStatus]
    documents: list[Governor]
    approvals: list[Word]
    files: list[Shown]  # in the order to read them

    @property
    def headline(self) -> str:
        added, removed = sum(file.added for file in self.risk.files), sum(file.removed for file in self.risk.files)
        since = f"since {self.risk.base} at {self.risk.merge_base:.10}"
        return f"{counted(len(self.files), 'file')}, +{added:,} -{removed:,}, {since}; tree {self.risk.tree:.12}"

    @property
    def cautions(self) -> Iterator[str]:
        yield from self.risk.cautions
        if cut := sum(file.lines_cut for file in self.files):
            yield f"The diff is cut by at least {counted(cut, 'line')}. `sayso review --full` shows all."

    def tables(self) -> Iterator[tuple[str, list[tuple[str, ...]], str]]:
        """Each with its title, its rows under a heading, and what to say if there are none."""
        signals = [(found.name, found.worth, found.why) for found in self.risk.signals]
        yield "Risk", [("Signal", "Points", "Why"), *signals], "No signal."
        checks = [
            (found.name, found.status, "signed" if found.signed else "unsigned" if found.record else "", found.why)
            for found in self.checks
        ]
        yield (
            "Evidence",
            [("Check", "Status", "Record", "Detail"), *checks],
            "No checks are declared, so nothing shows that this works.",
        )
        documents = [
            (
                found.path,
                "changed" if found.changed else "unchanged",
                (found.owner or "none") + f" ({found.contact})" * bool(found.contact),
                ", ".join(found.signers),
            )
            for found in self.documents
        ]
        yield (
            "Governing documents",
            [("Document", "State", "Owner", "Signers"), *documents],
            "None governs these files.",
        )
        words = [
            (
                some(word.reviewers) or "an untrusted key",
                "approved" if word.approves else "rejected",
                f"{word.override} {word.note}".strip(),
            )
            for word in self.approvals
        ]
        yield "Approvals", [("Who", "Verdict", "Note"), *words], "Nobody has approved this exact change."


def review(proposal: Proposal, confidence: Mapping[str, float], room: Room | None) -> Review:
    facts, policy = Facts(proposal), proposal.policy
    assessed = risk.assess(proposal, facts)
    patches = {policy.local(patch.new.path): patch for patch in proposal.patches}
    if strangers := confidence.keys() - patches.keys():
        raise UsageError(
            "usage",
            f"A confidence is given for {some(strangers)}, which is not in the change.",
            "Write paths from the root.",
        )
    # Doubt brings a file forward, and certainty buries none.
    order = sorted(
        assessed.files,
        key=lambda file: (not file.forces_review, -file.score - _DOUBT * (1 - confidence.get(file.path, 1))),
    )
    files, left = [], room.in_all if room else 0
    for number, file in enumerate(order):
        lines = patches[file.path].lines
        fair = max(left // 2, left // (len(order) - number))  # the riskiest get most, and none gets all
        kept = lines[: min(room.per_file, fair)] if room else lines
        left -= len(kept)
        diff = [visible(_shortened(line, room)) for line in _with_line_ends(kept, patches[file.path])]
        files.append(
            Shown(file, confidence.get(file.path), [*_remarks(patches[file.path], file)], diff, len(lines) - len(kept))
        )
    known = facts.claimed | policy.documents
    paths = sorted({path for file in order for path in file.governed_by} | facts.affected.keys() | facts.claimed.keys())
    documents = [Governor(path, *known[path][:4], path in patches or path in facts.affected) for path in paths]
    return Review(assessed, gate.evidence(proposal), documents, approvals.words(proposal), files)


def read_confidence(file: Path) -> dict[str, float]:
    fix = 'Write JSON such as {"src/a.py": 0.4}, with numbers from 0 to 1.'
    try:
        given = json.loads(read_text(file).text)
    except (Unreadable, ValueError) as error:
        raise UsageError("usage", f"{file} cannot be read as JSON.", fix) from error
    if not isinstance(given, dict) or not all(
        isinstance(value, int | float) and 0 <= value <= 1 for value in given.values()
    ):
        raise UsageError("usage", f"{file} does not give each path a confidence.", fix)
    return {path.replace("\\", "/").removeprefix("./"): value for path, value in given.items()}


def visible(text: str) -> str:
    """Characters that show nothing, or that reorder others, are spelt out."""
    return _UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)


def _with_line_ends(lines: list[str], patch: Patch) -> list[str]:
    """A carriage return is shown only where some lines have it and others do not."""
    is_uniform = all(line.endswith("\r") for line in (*patch.added, *patch.removed))
    return [line.removesuffix("\r") for line in lines] if is_uniform else lines


def _shortened(line: str, room: Room | None) -> str:
    is_long = room and len(line) > room.per_line
    return f"{line[: room.per_line]} [{len(line) - room.per_line:,} characters cut]" if room and is_long else line


def _remarks(patch: Patch, file: FileRisk) -> Iterator[str]:
    old, new = patch.old, patch.new
    yield f"renamed from {file.old_path}" if file.old_path else file.status
    if old.exists and new.exists and old.mode != new.mode:
        yield f"mode {old.mode} becomes {new.mode}"
    elif kind := {"120000": "a symlink", "160000": "a submodule", "100755": "executable"}.get(new.mode):
        yield kind
    if patch.is_binary:
        yield "binary, so its content is not shown"
