import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, harmless, print_json
from sayso.cli.reports import formats as reports
from sayso.cli.risk import base_option
from sayso.cli.verify import run_aloud
from sayso.gate import decision as gating
from sayso.gate.proposal import Proposal


@command(
    gating.Decision,
    {
        Exit.HOLDS: "the change may be merged",
        Exit.FAILS: "it may not",
        Exit.CANNOT_TELL: "git or a check did not answer",
    },
)
@base_option
@click.option("--verify", is_flag=True, help="Run the base's checks now, rather than trust a record of them.")
@reports.format_option
def gate(invocation: Invocation, base: str | None, verify: bool, form: str, as_json: bool) -> Exit:
    """Decide whether a change may be merged, by the policy of its base.

    `check` must hold, every declared check must have passed on these files, and a risky change needs an approval.
    """
    is_data = as_json or form in ("json", "sarif")
    with Proposal(invocation.repository(), base) as proposal:
        decision = gating.gate(proposal, (lambda checks: run_aloud(checks, aside=is_data)) if verify else None)
    if as_json or form == "json":
        print_json(decision)
    else:
        click.echo(reports.render(form, decision.report, proposal.project))
        names = ", ".join(name for word in decision.approvals if word.approves for name in word.reviewers)
        state = "passes" if decision.passed else "is closed"
        summary = f"The gate {state}. Risk: {decision.verdict}, score {decision.score:g}."
        click.secho(harmless(summary + f" Approved by {names}." * bool(names)), bold=True, err=is_data)
    return Exit.FAILS if decision.report.fails() else Exit.HOLDS if decision.passed else Exit.CANNOT_TELL
