"""`sayso review`: lay a change out for its approver."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

import click

from sayso.base import cache, json_output
from sayso.base.errors import Exit, UsageError
from sayso.base.wording import counted
from sayso.cli import review_text, risk
from sayso.cli.base import Invocation, command, print_json
from sayso.gate.proposal import Proposal, open_proposal
from sayso.gate.review import build, markdown, page
from sayso.gate.review.agent import brief_text
from sayso.gate.review.build import Review
from sayso.gate.review.confidence import read_confidence
from sayso.gate.review.diffs import DiffLimits
from sayso.gate.review.records import FindingsCheck
from sayso.gate.risk.hidden_characters import spell_out_invisible
from sayso.project.writing.steps import WriteFile, present_content
from sayso.project.writing.writer import apply_steps


@command(
    Review,
    {
        Exit.HOLDS: "shown",
        Exit.FAILS: "with --findings, a citation is wrong or a file has no confidence",
        Exit.CANNOT_TELL: "git did not answer, so the change is not known",
    },
)
@risk.base_option
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "html", "json"]), default="text", help="How to show it."
)
@click.option("--output", "-o", metavar="FILE", help="Write it there. Choose a place that git does not see.")
@click.option("--confidence", metavar="FILE", help="The agent's confidence in each path, as JSON, from 0 to 1.")
@click.option("--full", is_flag=True, help="Cut nothing, however long the diff.")
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help="Brief an agent in at most N tokens: the numbered diff, and the sections that govern it.",
)
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="With --budget: only this, from the root. Repeatable."
)
@click.option("--skip", type=click.IntRange(0), default=0, metavar="N", help="With --budget: start after N files.")
@click.option("--findings", metavar="FILE", help="Check the citations of a reviewer's findings, given as JSON.")
@click.option("--after-verify", is_flag=True, help="Count unsigned records too, as `gate --verify` has just made them.")
def review(
    invocation: Invocation,
    base: str | None,
    form: str,
    output: str | None,
    confidence: str | None,
    full: bool,
    budget: int | None,
    paths: tuple[str, ...],
    skip: int,
    findings: str | None,
    after_verify: bool,
    as_json: bool,
) -> Exit:
    """Show an approver the change: whether the gate would pass, what is wrong, and the diff in order of risk."""
    if "" in (confidence, findings):
        raise UsageError("usage", "--confidence and --findings each need a file.", "Pass its path, which is empty now.")
    if budget is None and (paths or skip):
        raise UsageError("usage", "--path and --skip choose a part of a brief.", "Add --budget 7000.")
    if budget and (full or confidence or findings or form == "html"):
        message = "--budget does not go with --full, --confidence, --findings or --format html."
        raise UsageError("usage", message, "Ask for the brief in a call of its own.")
    if findings and form in ("markdown", "html"):
        raise UsageError("usage", f"--findings has no {form} form.", "Leave out --format.")
    if output:
        invocation.lock_files()
    if not (budget or findings):  # a person approves by what this shows
        click.get_current_context().with_resource(cache.switched_off())
    confidences = read_confidence(invocation.path(confidence)) if confidence else None
    with open_proposal(invocation.repository(), base) as proposal:
        limits = _diff_limits(form, full=full or bool(budget))
        if budget or findings:
            result = build.build_for_agent(proposal, confidences, limits)
        else:
            result = build.build_review(proposal, confidences, limits, unsigned=after_verify)
        if budget:
            result = _with_brief(proposal, result, budget=budget, paths=paths, skip=skip)
        if findings:
            result = _with_findings_checked(proposal, result, invocation.path(findings))
    text = _render(result, form, full=full)
    if output:
        file = invocation.path(output).resolve()
        step = WriteFile(path=file, before=present_content(file), after=click.unstyle(text).encode())
        apply_steps(proposal.repository.top, [step])

    if as_json:
        print_json(result)
    elif output:
        click.echo(f"Wrote {output}.")
    else:
        click.echo(text, nl=False)
    if result.findings and result.findings.faults:
        return Exit.FAILS
    return Exit.HOLDS


def _with_brief(proposal: Proposal, result: Review, *, budget: int, paths: tuple[str, ...], skip: int) -> Review:
    from sayso.gate.review.agent.brief import BriefRequest
    from sayso.gate.review.agent.requests import with_brief

    normal_paths = [posixpath.normpath(path.replace("\\", "/")) for path in paths]
    if "." in normal_paths:
        normal_paths = []
    return with_brief(proposal, result, BriefRequest(budget=budget, paths=normal_paths, skip=skip))


def _with_findings_checked(proposal: Proposal, result: Review, file: Path) -> Review:
    from sayso.gate.review.agent.findings import read_findings
    from sayso.gate.review.agent.requests import with_findings_checked

    return with_findings_checked(proposal, result, read_findings(file))


def _diff_limits(form: str, *, full: bool) -> DiffLimits | None:
    if full:
        return None
    if form == "markdown":
        return markdown.COMMENT_LIMITS
    return DiffLimits()


def _render(result: Review, form: str, *, full: bool) -> str:
    if form == "json":
        return "".join(json_output.document_text(result))
    if result.brief:
        return brief_text.render(result.brief)
    if result.findings:
        return "".join(f"{spell_out_invisible(line)}\n" for line in _findings_lines(result.findings))
    if form == "markdown":
        return markdown.render(result, full=full)
    if form == "html":
        return page.render(result)
    return "".join(f"{line}\n" for line in review_text.lines(result))


def _findings_lines(check: FindingsCheck) -> Iterator[str]:
    yield from check.faults
    findings = counted(check.findings, "finding")
    if check.without_rule:
        findings += f", {check.without_rule:,} without a rule"
    if check.faults:
        yield f"{findings}. {counted(len(check.faults), 'fault')} to correct."
    else:
        yield f"{findings}. Every citation holds, and every file has a confidence."
    yield "Sayso checks citations, not whether a finding is right or one is missing."
