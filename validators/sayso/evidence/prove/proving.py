"""Run a test on both sides of a fix, judge the runs, and record the result."""

import shlex
from collections.abc import Sequence

from sayso.base.errors import CannotTell
from sayso.base.run_command import CommandResult
from sayso.base.wording import name_a_few
from sayso.evidence.ledger.observing import current_tree, record_observation
from sayso.evidence.prove.command import naming_each_test
from sayso.evidence.prove.doubts import find_doubt, find_interruption, judge_failures
from sayso.evidence.prove.excerpt import excerpt
from sayso.evidence.prove.fix import Fix, read_fix
from sayso.evidence.prove.home import Home
from sayso.evidence.prove.records import Proof, ProofCommand, ProofSide
from sayso.evidence.prove.reports import is_about
from sayso.evidence.prove.sides import Side
from sayso.evidence.runners import read_test_run
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot


def prove(repository: Repository, places: Sequence[str], base: str, trial: ProofCommand) -> Proof:
    """Run a test with the fix in `places` as it was at `base` and as it is now, and record the result."""
    commit = repository.commit(base)
    proof = Proof(proven=None, why="", doubt=None, base=commit, paths=[], kept=[])
    try:
        with Snapshot(repository) as snapshot:
            fix = read_fix(snapshot, places, commit, trial.command)
        proof = proof._replace(paths=[file.path for file in fix.files], kept=fix.kept)
        if not fix.files:
            return _without_a_fix(proof, base)
        without_fix, with_fix = _run_rounds(repository, fix, trial)
    except CannotTell as error:
        return proof._replace(why=f"{error.message} {error.fix}")

    holds, why = _judge(without_fix, with_fix)
    proof = proof._replace(proven=holds, why=why, without_fix=_summarise(without_fix), with_fix=_summarise(with_fix))
    if holds:
        doubt = _first_doubt(fix, trial, without_fix, with_fix)
        if current_tree(repository) != snapshot.tree:
            doubt = "But your files changed between the runs. Run it again, and leave them alone meanwhile."
        if doubt:
            why = "The command fails without the fix, and passes with it."
            proof = proof._replace(proven=None, why=why, doubt=doubt)
        else:
            proof = proof._replace(why=why + _which_tests(fix, without_fix[0]))

    details = {
        "base": commit,
        "paths": proof.paths,
        "doubtful": bool(proof.doubt),
        "output": without_fix[0].digest,
        "without_fix": [run.exit_code for run in without_fix],
        "with_fix": [run.exit_code for run in with_fix],
    }
    subject = shlex.join(trial.command)
    record = record_observation(repository, "proof", subject, bool(proof.proven), snapshot.tree, **details)
    return proof._replace(record=record.id)


def _without_a_fix(proof: Proof, base: str) -> Proof:
    if not proof.kept:
        why = f"Those paths are as they were at {base}. If the fix is committed, pass the commit before it as --base."
        return proof._replace(why=why)
    doubt = f"Only the test has changed ({name_a_few(proof.kept)}), so it may have been bent to the bug."
    return proof._replace(why="There is no fix to take back.", doubt=doubt)


def _run_rounds(
    repository: Repository, fix: Fix, trial: ProofCommand
) -> tuple[list[CommandResult], list[CommandResult]]:
    """Return the runs without the fix and those with it. The sides take turns at going first.

    The very first run has the fix, so its pass owes nothing to what another run left behind.
    Only the first round asks the runner for names. The others show that the command does the same as it was given.
    """
    home = Home()
    with (
        Side(repository, fix, trial, home, has_fix=False) as without,
        Side(repository, fix, trial, home, has_fix=True) as fixed,
    ):
        fixed.run(naming_each_test(trial.command))
        without.run(naming_each_test(trial.command))
        rounds = trial.repeat
        if _needs_confirming(fix, without.runs[0], fixed.runs[0]):
            rounds = max(rounds, 2)
        order = [fixed, without]
        for _ in range(rounds - 1):
            order.reverse()
            for side in order:
                side.run(trial.command)
        return without.runs, fixed.runs


def _needs_confirming(fix: Fix, without_fix: CommandResult, with_fix: CommandResult) -> bool:
    """Return whether the first round would put a difference down to the fix, which the order may have made."""
    if without_fix.passed == with_fix.passed:
        return False
    return without_fix.passed or not find_doubt(fix, without_fix, with_fix)


def _judge(without_fix: list[CommandResult], with_fix: list[CommandResult]) -> tuple[bool, str]:
    """Return whether every run failed without the fix and passed with it, and say what was seen."""
    for side, runs in (("with", with_fix), ("without", without_fix)):
        passes = sum(1 for run in runs if run.passed)
        if 0 < passes < len(runs):
            seen = f"{side} the fix, {passes} of {len(runs)} runs passed"
            return False, f"The test is flaky, or depends on what an earlier run left behind: {seen}."

    # The runs of each side agree, so the first stands for all.
    before = without_fix[0]
    after = with_fix[0]
    tests = read_test_run(after.text)
    if before.passed and after.passed:
        if tests and tests.ran_no_test:
            return False, "No test ran, with the fix or without it."
        return False, "The test passes without the fix too, so it does not guard it."
    if before.passed:
        return False, "The test fails only with the fix."
    if not after.passed:
        return False, "The test fails with the fix too."
    if not tests:
        return True, "The command fails without the fix, and passes with it. No test runner said which tests ran."
    return True, "The test fails without the fix, and passes with it."


def _first_doubt(
    fix: Fix, trial: ProofCommand, without_fix: list[CommandResult], with_fix: list[CommandResult]
) -> str | None:
    doubts = [find_interruption(failure) for failure in without_fix]
    rounds = list(zip(without_fix, with_fix, strict=True))
    if naming_each_test(trial.command) != list(trial.command):
        rounds = rounds[:1]  # the later ones say less about the tests
    doubts += [find_doubt(fix, failure, success) for failure, success in rounds]
    return next(filter(None, doubts), None)


def _which_tests(fix: Fix, failure: CommandResult) -> str:
    """Return sentences that name the tests on which a proof rests, since the new test may not be among them."""
    tests = read_test_run(failure.text)
    if not tests:
        return ""
    failures = judge_failures(fix, failure.text)
    reports = [each.report for each in failures if not each.doubt]
    all_count = len(reports) == len(failures)
    names = [name for name in tests.failed_names if all_count or any(is_about(report, name) for report in reports)]
    sentences = ""
    if names:
        sentences += f" The proof rests on {name_a_few(sorted(names))}."
    if not all_count:
        sentences += " Other failures do not count: they were in a set-up, or only found a new name absent."
    return sentences


def _summarise(runs: list[CommandResult]) -> ProofSide:
    shown_run = next((run for run in runs if not run.passed), runs[-1])
    return ProofSide(exit_codes=[run.exit_code for run in runs], output=excerpt(shown_run.text))
