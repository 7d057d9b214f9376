"""What a branch holds: work that is in main, work that is not, or none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from sayso.git import remote
from sayso.git.objects import Blobs, Delta, deltas
from sayso.workspaces.history import History
from sayso.workspaces.inventory import Branch, Move
from sayso.workspaces.landing import Fate, Landings

# Reflog entries that made a commit, as against those that went to one.
_WORK = re.compile(r"(?:commit|cherry-pick|revert|am)\b(?!.*: fast-forward$)|(?:merge|pull)\b.*: Merge made")
_CREATED = re.compile(r"branch: (?:Created from|Reset to) (.*)")
_FOLLOWED = re.compile(r"merge (.*): Fast-forward")


class Content(StrEnum):
    INTEGRATED = "integrated"
    UNIQUE = "unique"
    REVERTED = "reverted"
    NOT_STARTED = "not-started"
    UNKNOWN = "unknown"


class Verdict(NamedTuple):
    content: Content
    how: str | None = None
    own: Sequence[str] = ()  # its commits, newest first
    paths: Sequence[str] = ()  # whose changes main does not have


class _Span(NamedTuple):
    """Commits that end in `tip`, and are built on `base`."""

    tip: str
    own: list[str]
    base: str | None


class Integration:
    def __init__(self, history: History, blobs: Blobs) -> None:
        self.history, self._landings = history, Landings(history, blobs)
        self._diffs: dict[tuple[str, str], list[Delta]] = {}

    def prepare(self, branches: Iterable[Branch], tips: Iterable[str]) -> None:
        """Ask git at once for what judging these one by one would need."""
        spans = [self._span(tip, branch.log) for branch in branches if (tip := self._last_work(branch))]
        spans += [self._span(tip) for tip in tips if tip not in self.history.arrival]
        self._load([pair for span in spans for pair in self._pairs(span)])
        self._landings.load(
            min((self.history.arrival[span.base] for span in spans if span.base), default=len(self.history.line))
        )

    def of_branch(self, branch: Branch) -> Verdict:
        if not (tip := self._last_work(branch)):
            return Verdict(Content.NOT_STARTED)
        verdict = self.of_commit(tip, branch.log)
        if verdict.content is Content.INTEGRATED:
            return Verdict(Content.NOT_STARTED) if self._only_borrows(branch) else self._with_earlier(branch, verdict)
        was_dropped = branch.sha in self.history.arrival and tip not in self.history.arrival
        return Verdict(Content.NOT_STARTED) if was_dropped and verdict.content is Content.UNIQUE else verdict

    def of_commit(self, tip: str, log: Sequence[Move] = ()) -> Verdict:
        history, span = self.history, self._span(tip, log)
        merged_at = history.arrival.get(tip)
        how = "squash or rebase" if merged_at is None else "fast-forward" if history.is_on_line(tip) else "merge"
        if span.base is None:
            return (
                Verdict(Content.UNIQUE, None, span.own)
                if merged_at is None
                else Verdict(Content.INTEGRATED, how, span.own)
            )
        self._load(self._pairs(span))
        # A branch that merged main, and was then fast-forwarded, has put its base after its own commits.
        since = min([history.arrival[span.base], *(history.arrival[sha] - 1 for sha in span.own if merged_at)])
        changes = self._diffs[span.base, tip]
        fates = [(change.new.path, self._landings.fate(change, since, merged_at)) for change in changes]
        if merged_at is None:
            if not changes:
                return self._without_net_change(span)
            fates += self._afterthoughts(span, since)
        if paths := sorted({path for path, fate in fates if fate is not Fate.LANDED}):
            reverted = all(fate is not Fate.MISSING for _, fate in fates)
            return Verdict(Content.REVERTED if reverted else Content.UNIQUE, None, span.own, paths)
        return Verdict(Content.INTEGRATED, how, span.own)

    def _with_earlier(self, branch: Branch, latest: Verdict) -> Verdict:
        """A branch may have been merged more than once. What it later rewrote itself is not missed."""
        history = self.history
        made = [move.sha for move in branch.log if _WORK.match(move.message) and move.sha not in latest.own]
        merged = {history.arrival[sha]: sha for sha in made if sha in history.arrival and not history.is_on_line(sha)}
        verdicts = [self.of_commit(tip) for tip in merged.values()]
        if lacking := {path for verdict in verdicts for path in verdict.paths}:
            span = self._span(latest.own[0], branch.log)
            lacking -= {change.old.path for change in self._diffs.get((span.base or "", span.tip), ())}
        return Verdict(Content.REVERTED, None, latest.own, sorted(lacking)) if lacking else latest

    def _without_net_change(self, span: _Span) -> Verdict:
        """Merging main back in leaves no difference. Nor does work that was undone, but that never landed."""
        parents = self.history.commits[span.tip].parents
        sides = [parent for parent in parents if parent != span.base]
        verdicts = [self.of_commit(side) for side in sides] if len(parents) > 1 else []
        if verdicts and all(verdict.content is Content.INTEGRATED for verdict in verdicts):
            return verdicts[0]._replace(own=span.own)
        return Verdict(Content.UNIQUE, None, span.own)

    def _afterthoughts(self, span: _Span, since: int) -> Iterator[tuple[str, Fate]]:
        """Where main took an earlier state of the branch, the step from there to its end must have landed too."""
        assert span.base
        final = {change.new.path: change.new for change in self._diffs[span.base, span.tip]}
        steps = [step for pair in self._pairs(span)[1:] for step in self._diffs[pair]]
        for step in steps:  # newest first
            last = final.setdefault(step.new.path, step.new)
            if step.new != last:
                taken = (at for at, version in self._landings.versions(last.path, since) if version == step.new)
                if (place := next(taken, None)) is not None:
                    yield last.path, self._landings.fate(Delta(step.new, last), place)

    def _last_work(self, branch: Branch) -> str | None:
        """Its tip, unless that has only followed main since. None if the branch never had a commit of its own."""
        history = self.history
        if branch.sha not in history.arrival:
            return branch.sha
        made = _made(history, branch.log)
        for move in reversed(branch.log):
            if history.commits[move.sha].identity in made:
                if history.is_on_line(branch.sha) or move.sha == branch.sha:
                    return move.sha
                break
        if not history.is_on_line(branch.sha):
            return branch.sha
        return branch.sha if _origin(branch).endswith(f"/{branch.name}") and branch.log[0].sha == branch.sha else None

    def _only_borrows(self, branch: Branch) -> bool:
        """Whether it was started on another's work, and has added none."""
        origin = _origin(branch)
        if not origin or origin.endswith(f"/{branch.name}") or _made(self.history, branch.log):
            return False
        if any(move.sha != branch.sha for move in branch.log):
            followed = _FOLLOWED.fullmatch(branch.log[-1].message)
            return bool(followed and not followed[1].endswith(f"/{branch.name}"))
        if not re.fullmatch(r"HEAD|FETCH_HEAD|[0-9a-f]{7,}", origin):
            return True
        place = self.history.arrival.get(branch.sha)
        return place is not None and self.history.commits[self.history.line[place]].committed <= branch.log[0].time

    def _span(self, tip: str, log: Sequence[Move] = ()) -> _Span:
        history = self.history
        if tip not in history.arrival:
            own = history.beside_main(tip)
        elif history.is_on_line(tip):
            made, start = _made(history, log), log[0].sha if log else None
            own = history.walk(tip, lambda sha: sha == tip or (sha != start and history.commits[sha].identity in made))
        else:
            own = history.walk(tip, lambda sha: history.arrival[sha] == history.arrival[tip])
        return _Span(tip, own, history.base_of(own))

    def _pairs(self, span: _Span) -> list[tuple[str, str]]:
        """The whole change; then, unless it is in main by ancestry, each commit's."""
        if span.base is None:
            return []
        commits = [] if span.tip in self.history.arrival else map(self.history.commits.__getitem__, span.own)
        return [
            (span.base, span.tip),
            *((commit.parents[0], commit.sha) for commit in commits if len(commit.parents) == 1),
        ]

    def _load(self, pairs: list[tuple[str, str]]) -> None:
        if wanted := list(set(pairs) - self._diffs.keys()):
            self._diffs.update(zip(wanted, deltas(self.history.repository, wanted, remote.online()), strict=True))


def _made(history: History, log: Sequence[Move]) -> set[tuple[str, int, str]]:
    return {history.commits[move.sha].identity for move in log if _WORK.match(move.message)}


def _origin(branch: Branch) -> str:
    return found[1] if branch.log and (found := _CREATED.match(branch.log[0].message)) else ""
