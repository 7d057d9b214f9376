"""The loop: the worker takes a turn, Sayso commits and checks, and what fails goes back."""

import time
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from sayso.agents.loop import judging
from sayso.agents.loop.judging import Failure, Judgement
from sayso.agents.loop.record import Run
from sayso.agents.loop.rounds import Progress, Round
from sayso.agents.loop.worker import Worker
from sayso.agents.loop.worktree import Worktree
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.tidying import remove_folder
from sayso.base import cache
from sayso.base.config import Config
from sayso.base.errors import SaysoError
from sayso.base.run_command import CommandResult, interrupted_by_termination
from sayso.base.wording import counted, short_id, shortened
from sayso.gate.proposal import open_proposal
from sayso.gate.review.build import Review, build_review
from sayso.gate.review.diffs import DiffLimits
from sayso.gate.risk.score import Verdict
from sayso.git.repository import Repository

_LAST_WORDS = 300  # characters of a failed worker's output


class Status(StrEnum):
    """How a run has ended."""

    READY = "ready"  # for a person's review
    FAILED = "failed"
    UNKNOWN = "unknown"


class Limits(NamedTuple):
    """What one call of `sayso run` may spend."""

    rounds: int
    seconds: float


class Outcome(NamedTuple):
    """The end of a run."""

    run: str
    branch: str
    status: Status
    rounds: int
    verdict: Verdict | None
    agent: str
    base: str
    worktree: str
    logs: str  # the folder with a file for each round
    interrupted: bool
    reasons: Sequence[str]  # why it is not ready
    cautions: Sequence[str]
    refused: Sequence[str]  # hosts
    review: Review | None


class Driver:
    """Drives a run that has its worktree, and that the caller has claimed."""

    def __init__(self, run: Run, worker: Worker, settings: Config, access: Access, progress: Progress) -> None:
        self._run = run
        self._worker = worker
        self._settings = settings
        self._access = access
        self._progress = progress
        self._worktree = Worktree(run)
        self._judgement = Judgement()
        self._cautions: list[str] = []
        self._refused: list[str] = []

    def drive(self, limits: Limits) -> Outcome:
        """Go round until the checks pass or a limit is spent. However it ends, the work is committed."""
        try:
            with interrupted_by_termination():
                self._go_round(limits)
                self._progress("Writing the review")
                review = self._review()
        except KeyboardInterrupt:
            return self._cut_short("It was interrupted.", interrupted=True)
        except SaysoError as error:
            return self._cut_short(f"{error.message.rstrip('.')}. {error.fix}", interrupted=False)

        judgement = self._judgement
        if judgement.old_errors:
            errors = counted(judgement.old_errors, "error")
            self._cautions.append(f"`sayso check` still has {errors} that the base has too.")
        status = Status.READY
        if judgement.failures:
            status = Status.FAILED
        elif judgement.doubts:
            status = Status.UNKNOWN
        self._close(status)
        reasons = [failure.summary for failure in judgement.failures]
        return self._outcome(status, [*reasons, *judgement.doubts], review=review)

    def _go_round(self, limits: Limits) -> None:
        run = self._run
        deadline = time.monotonic() + limits.seconds
        self._worktree.hold(limits.seconds)
        self._worktree.take_repositories_out()  # a kill may have kept the last round from it
        if run.old_errors is None:
            self._progress("Checking the base")
            run.old_errors = judging.errors_of_base(run, self._settings)
        for _ in range(limits.rounds):
            run.rounds += 1
            run.save()
            with Round(run, self._access.keys, deadline=deadline, progress=self._progress) as this_round:
                self._judgement = self._play(this_round)
                run.failures = "\n\n".join(failure.for_the_agent() for failure in self._judgement.failures)
                this_round.note(f"\n== Result\n{run.failures or 'Nothing has failed.'}")
            run.save()
            if not run.failures or self._judgement.is_final or not this_round.seconds_left:
                return

    def _play(self, this_round: Round) -> Judgement:
        turn = self._worker.take_turn(this_round, self._settings, self._access)
        with_keys = self._worktree.commit(self._access.keys)
        failures = [Failure(f"{path} held the value of a key, which has been taken out.") for path in with_keys]
        if turn.exit_code:
            self._cautions.append(self._how_it_failed(turn))
        if turn.exit_code is None:
            judgement = Judgement(failures=[Failure("The time limit was spent before the work was finished.")])
        elif not turn.started and not self._worktree.changed_paths():
            judgement = Judgement(failures=[Failure("The worker could not be started.")], is_final=True)
        else:
            judgement = judging.judge(this_round, self._worktree, self._settings, self._access)
        self._refused += this_round.refused
        self._cautions += this_round.cautions
        return judgement._replace(failures=[*failures, *judgement.failures])

    def _how_it_failed(self, turn: CommandResult) -> str:
        last_line = turn.tail.strip().rpartition("\n")[2]
        ending = f"In round {self._run.rounds}, {self._worker.title} exited {turn.exit_code}"
        if not last_line:
            return f"{ending}."
        return f"{ending}: {shortened(last_line, _LAST_WORDS)}"

    def _review(self) -> Review:
        repository = Repository(self._run.root)
        # As in `sayso review`, since a person approves by what this shows.
        with cache.switched_off(), open_proposal(repository, short_id(self._run.base)) as proposal:
            return build_review(proposal, None, DiffLimits())

    def _close(self, status: Status) -> None:
        self._worktree.release()
        if status is Status.READY:
            self._run.is_ready = True
            self._run.save()
            remove_folder(self._run.scratch)

    def _cut_short(self, reason: str, *, interrupted: bool) -> Outcome:
        """Keep the work and the hold, so that the run can be resumed."""
        with suppress(SaysoError):  # the files are still in the worktree
            self._worktree.take_repositories_out()  # the round may not have come that far
            self._worktree.commit(self._access.keys)
        return self._outcome(Status.UNKNOWN, [reason], interrupted=interrupted)

    def _outcome(
        self, status: Status, reasons: list[str], *, review: Review | None = None, interrupted: bool = False
    ) -> Outcome:
        run = self._run
        return Outcome(
            run=run.name,
            branch=run.branch,
            status=status,
            rounds=run.rounds,
            verdict=review.risk.verdict if review else None,
            agent=run.worker,
            base=run.base,
            worktree=str(run.worktree),
            logs=str(run.folder),
            interrupted=interrupted,
            reasons=reasons,
            cautions=self._cautions,
            refused=list(dict.fromkeys(self._refused)),
            review=review,
        )
