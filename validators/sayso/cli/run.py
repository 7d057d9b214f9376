"""`sayso run`: let an agent work on a task in the sandbox, until the checks pass."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from sayso.agents.keys.redaction import redacted
from sayso.agents.loop import record, starting, worktree
from sayso.agents.loop.driving import Driver, Limits, Outcome, Status
from sayso.agents.loop.judging import NO_CHECKS
from sayso.agents.loop.record import Grants, Run
from sayso.agents.loop.rounds import Progress
from sayso.agents.loop.worker import Worker
from sayso.agents.sandbox.access import Access, parse_hosts, parse_variables
from sayso.agents.sandbox.requirements import require_programs
from sayso.agents.vendors.table import AGENTS
from sayso.base import config
from sayso.base.errors import Exit, UsageError
from sayso.base.wording import counted, short_id
from sayso.cli import review_text
from sayso.cli.base import INTERRUPTED, Duration, Invocation, command, print_json, terminal_safe
from sayso.cli.risk import verdict_line
from sayso.cli.sandbox import access_options, named_keys, readable_paths, refusal_remarks
from sayso.gate.policy import Policy
from sayso.git.command import without_hooks

_EXITS = {
    Exit.HOLDS: "ready: the checks pass on the committed work",
    Exit.FAILS: "failed: the rounds or the time were spent first",
    Exit.CANNOT_TELL: "unknown: git or the sandbox did not answer, or no checks are declared",
}
_EXIT_OF = {Status.READY: Exit.HOLDS, Status.FAILED: Exit.FAILS, Status.UNKNOWN: Exit.CANNOT_TELL}
_COLOUR_OF = {Status.READY: "green", Status.FAILED: "red", Status.UNKNOWN: "yellow"}


@command(Outcome, _EXITS)
@click.argument("task", required=False)
@click.option("--agent", type=click.Choice([name for name in AGENTS if name != "cursor"]), help="Who works on it.")
@click.option("--command", "shell", metavar="SHELL", help="Any other worker. It gets the prompt on standard input.")
@click.option("--model", default="", metavar="NAME", help="The agent's model. By default, the one that you have set.")
@click.option("--base", metavar="REV", help="Where the work starts. By default, HEAD.")
@click.option("--rounds", type=click.IntRange(1), default=3, metavar="N", help="Turns for the agent; 3 by default.")
@click.option("--timeout", type=Duration(), default="1h", help="For all rounds together; 1h by default.")
@click.option("--resume", metavar="RUN", help="Go on with a run that failed or was stopped.")
@access_options
def run(
    invocation: Invocation,
    task: str | None,
    agent: str | None,
    shell: str | None,
    model: str,
    base: str | None,
    rounds: int,
    timeout: float,
    resume: str | None,
    hosts: tuple[str, ...],
    keys: tuple[str, ...],
    variables: tuple[str, ...],
    readable: tuple[str, ...],
    as_json: bool,
) -> int:
    """Let an agent work on a task in the sandbox, on a branch of its own, until the checks pass.

    Your checkout is not touched, and nothing is merged, pushed or approved.
    """
    click.get_current_context().with_resource(without_hooks())  # a hook may run the agent's files
    paths = [str(path) for path in readable_paths(invocation, readable)]
    grants = Grants(hosts=list(hosts), keys=list(keys), variables=list(variables), readable=paths)
    if resume is None:
        request = starting.Request(
            task=task or "", agent=agent or "", command=shell or "", model=model, base=base or "HEAD", grants=grants
        )
        _require_whole(request)
        repository = invocation.repository()
        this_run = starting.plan(repository, request)
    elif task or agent or shell or base:
        message = "A resumed run keeps its task, its worker and its base."
        raise UsageError("usage", message, "Leave those out. For a new task on its work, use `--base BRANCH`.")
    else:
        this_run = _resumed(resume, grants, model)
        repository = worktree.Worktree(this_run).repository

    require_programs(os.environ.get("PATH", os.defpath))
    settings = Policy(repository, this_run.base, short_id(this_run.base), prefix=this_run.prefix).config
    worker = Worker(this_run)
    access = _access_of(this_run, settings)
    told = " ".join([this_run.task, this_run.command, *this_run.grants.variables])
    if redacted(told, access.keys) != told:
        raise UsageError("usage", "The value of a key is among the arguments.", "Name the key, with --key alone.")
    if resume is None:
        record.remove_unused_scratch()
        worktree.create(repository, this_run)
        this_run.save()
    with this_run.claimed(), _steps_shown() as progress:
        _say(f"The run {this_run.name} works on the branch {this_run.branch}. Its logs are in {this_run.folder}.")
        starts_from_checkout = not resume and not base
        if starts_from_checkout and starting.has_uncommitted_work(repository):
            _say("It starts from your last commit, without the work that you have not committed.")
        for warning in _warnings(worker, settings, access):
            _say(warning)
        outcome = Driver(this_run, worker, settings, access, progress).drive(Limits(rounds=rounds, seconds=timeout))

    if as_json:
        print_json(outcome)
    else:
        click.echo("\n".join(_lines(outcome)))
    return INTERRUPTED if outcome.interrupted else _EXIT_OF[outcome.status]


def _require_whole(request: starting.Request) -> None:
    example = 'As in `sayso run "Add a test for refunds" --agent claude --key ANTHROPIC_API_KEY`.'
    if not request.task.strip():
        raise UsageError("usage", "The task is missing.", example)
    if bool(request.agent) == bool(request.command.strip()):
        raise UsageError("usage", "Name who works on it, with either --agent or --command.", example)
    if request.model and not request.agent:
        raise UsageError("usage", "--model goes with --agent.", "Name the model in the command itself.")


def _resumed(name: str, grants: Grants, model: str) -> Run:
    stopped = record.load(name)
    if stopped.is_ready:
        fix = f"For a new task on its work, start a run with `--base {stopped.branch}`."
        raise UsageError("usage", f"The run {stopped.name} is ready, so there is nothing to go on with.", fix)
    stopped.grants.add(grants)
    stopped.model = model or stopped.model
    return stopped


def _access_of(this_run: Run, settings: config.Config) -> Access:
    grants = this_run.grants
    hosts = [*parse_hosts(grants.hosts, "--allow"), *parse_hosts(settings.sandbox.allow, "`sandbox.allow`")]
    return Access(
        hosts=list(dict.fromkeys(hosts)),
        variables=parse_variables(grants.variables),
        readable=[Path(path) for path in grants.readable],
        keys=named_keys(grants.keys),
        purpose=f"run {this_run.name}: {this_run.task}",
        agent=this_run.worker,
    )


def _warnings(worker: Worker, settings: config.Config, access: Access) -> Iterator[str]:
    """Yield what the user would otherwise learn only at the end, while Ctrl-C still saves them the wait."""
    if not settings.checks:
        yield f"{NO_CHECKS} The run cannot end as ready."
    agent = worker.headless
    if agent and not access.keys:
        yield (
            f"{worker.title} gets no key, and cannot use your login. "
            f"Run `sayso key set {agent.usual_key} --for {agent.usual_url}`, and add `--key {agent.usual_key}`."
        )


def _say(text: str) -> None:
    click.echo(terminal_safe(text), file=sys.stderr)


@contextmanager
def _steps_shown() -> Iterator[Progress]:
    """Yield a function that shows each step as a line. On a terminal, a clock runs beside the present one."""
    if not sys.stderr.isatty():
        yield _say
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.SpinnerColumn(), progress.TextColumn("{task.description}", markup=False))
    with progress.Progress(*columns, progress.TimeElapsedColumn(), console=Console(stderr=True)) as display:

        def finish_earlier() -> None:
            for task in display.task_ids:
                display.update(task, completed=1)

        def show(step: str) -> None:
            finish_earlier()
            display.add_task(terminal_safe(step), total=1)

        yield show
        finish_earlier()


def _lines(outcome: Outcome) -> Iterator[str]:
    """Yield the review, and below it what matters most."""
    if outcome.review and outcome.review.files:
        yield ""
        yield from review_text.lines(outcome.review, with_next_step=outcome.status is Status.READY)
    status = click.style(outcome.status, fg=_COLOUR_OF[outcome.status], bold=True)
    yield f"\n{status}: the work of {counted(outcome.rounds, 'round')} is on the branch {outcome.branch}."
    for remark in (*outcome.reasons, *outcome.cautions, *refusal_remarks(outcome.refused)):
        yield f"- {terminal_safe(remark)}"
    if outcome.review and outcome.review.files:
        yield verdict_line(outcome.review.risk)
    yield f"Worktree: {terminal_safe(shlex.quote(outcome.worktree))}"
    yield f"Logs: {terminal_safe(shlex.quote(outcome.logs))}"
    if outcome.status is Status.READY:
        yield "Nothing has been merged, pushed or approved. Run the review's commands in that worktree."
    elif outcome.status is Status.FAILED or not outcome.review:
        yield f"To go on: sayso run --resume {outcome.run}"
