"""`sayso team`: a private line between agents on different machines."""

from collections.abc import Iterator, Sequence

import click

from sayso.agents.team import reports
from sayso.agents.team.messages import LONGEST_TEXT, Kind, Message, checked_name
from sayso.agents.team.quoting import AS_DATA, ago, quoted
from sayso.base.errors import Exit, UsageError, require_extra
from sayso.base.wording import counted, name_a_few
from sayso.cli.base import CommandGroup, Invocation, command, print_json, print_lines
from sayso.cli.secrets import read_secret, refuse_extra_words

team = CommandGroup("team", help="Tell agents on other machines what you decide and change.", default="status")

_SILENT = {Exit.CANNOT_TELL: "the remote did not answer"}
_CLOSED = {Exit.FAILS: "the team's secret has been replaced"}
_MOST_PATHS = 8
_LONGEST_PATH = 200

_remote_option = click.option("--remote", default="", metavar="NAME", help="By default, the only one, or origin.")


@team.subcommand("invite")
@command(reports.Invitation, {Exit.HOLDS: "the secret is shown"} | _CLOSED | _SILENT)
@click.option("--current", is_flag=True, help="Show the secret of the team that you are in, for another member.")
@click.option("--replace", is_flag=True, help="Close your team, and open it under a new secret, to shut someone out.")
@_remote_option
def invite(invocation: Invocation, current: bool, replace: bool, remote: str, as_json: bool) -> Exit:
    """Open a team on the remote, and show its secret."""
    require_extra("agents", "nacl")
    from sayso.agents.team import joining, pointer

    if [current, replace, bool(remote)].count(True) > 1:
        raise UsageError("usage", "--current, --replace and --remote exclude each other.", "Give one of them.")
    repository = invocation.repository()
    if current:
        invitation = joining.current_invitation(repository)
    elif replace:
        invitation = joining.replace_secret(repository)
    else:
        invitation = joining.invite(repository, remote)
    if as_json:
        print_json(invitation)
        return Exit.HOLDS

    click.echo(invitation.secret)
    who = "Your partners" if invitation.member else "You and each partner"
    advice = [f"Pass this on by hand, and never commit it. {who} run `sayso team join NAME`, and paste it."]
    if replace:
        advice.append("The old secret opens nothing any more, and the old messages are gone.")
    elif not current and pointer.has_joined(repository.top):
        advice.append("This is a new team. To add someone to the one that you are in, use --current.")
    click.echo("\n".join(advice), err=True)
    return Exit.HOLDS


@team.subcommand("join")
@command(reports.Joined, {Exit.HOLDS: "joined", Exit.FAILS: "the name is taken, or no team has that secret"} | _SILENT)
@click.argument("name")
@_remote_option
def join(invocation: Invocation, name: str, remote: str, as_json: bool) -> Exit:
    """Join a team under a name. Its secret is read from standard input."""
    require_extra("agents", "nacl")
    from sayso.agents.team import joining
    from sayso.agents.team.secret import Secret, is_whole

    refuse_extra_words("The secret")
    name = checked_name(name)
    repository = invocation.repository()
    secret = Secret.from_pasted(read_secret("The team's secret", is_whole))
    joined = joining.join(repository, secret, name, remote)
    if as_json:
        print_json(joined)
    else:
        click.echo(f"You are {joined.name}. Partners: {', '.join(joined.partners) or 'none yet'}.")
        click.echo("An agent gets the team's tools at its next start, and a line on each prompt if it has the hooks.")
    return Exit.HOLDS


join.take_extra_words()


@team.subcommand("post")
@command(reports.Sent, {Exit.HOLDS: "sent, and read back", Exit.CANNOT_TELL: "it was not read back"} | _CLOSED)
@click.argument("kind", type=click.Choice([kind.value for kind in Kind], case_sensitive=False), metavar="KIND")
@click.argument("text")
def post(invocation: Invocation, kind: str, text: str, as_json: bool) -> Exit:
    """Tell the partners something, with the paths that you are changing and their topics."""
    require_extra("agents", "nacl")
    from sayso.agents.team import talking

    sent = talking.post(invocation.repository(), Kind(kind), text)
    if as_json:
        print_json(sent)
    else:
        receipt = f"Sent {sent.message.id}, and read it back from {sent.remote}."
        print_lines([receipt, *_work_lines(sent.message), *sent.gaps])
    return Exit.HOLDS


post.help = f"{post.help}\n\nKIND is one of: {', '.join(Kind)}. TEXT has at most {LONGEST_TEXT} characters."


@team.subcommand("inbox")
@command(reports.Inbox, {Exit.HOLDS: "shown, even if something was passed over"} | _CLOSED | _SILENT)
@click.option("--all", "everything", is_flag=True, help="Also show those that you have read.")
def inbox(invocation: Invocation, everything: bool, as_json: bool) -> Exit:
    """Fetch the partners' messages, and show each new one once."""
    require_extra("agents", "nacl")
    from sayso.agents.team import talking

    received = talking.inbox(invocation.repository(), everything=everything)
    if as_json:
        print_json(received)
    else:
        print_lines(_inbox_lines(received))
    return Exit.HOLDS


@team.subcommand("status")
@command(reports.Status, {Exit.HOLDS: "shown, with or without overlaps"} | _CLOSED | _SILENT)
def status(invocation: Invocation, as_json: bool) -> Exit:
    """Show who is changing the same files as you, or files under the same topic."""
    require_extra("agents", "nacl")
    from sayso.agents.team import talking

    present = talking.status(invocation.repository())
    if as_json:
        print_json(present)
    else:
        print_lines(_status_lines(present))
    return Exit.HOLDS


@team.subcommand("leave")
@command(reports.Left, {Exit.HOLDS: "left"} | _SILENT)
@click.option("--local", is_flag=True, help="Only forget the team here, as when its remote is gone.")
def leave(invocation: Invocation, local: bool, as_json: bool) -> Exit:
    """Free your name, and forget the secret."""
    require_extra("agents", "nacl")
    from sayso.agents.team import joining

    left = joining.leave(invocation.repository(), is_local=local)
    if as_json:
        print_json(left)
    elif left.is_name_free:
        click.echo(f"You have left the team, and the name {left.name} is free.")
    else:
        click.echo("This clone has forgotten the team. Nothing on the remote was changed.")
    return Exit.HOLDS


def _inbox_lines(received: reports.Inbox) -> Iterator[str]:
    if received.messages:
        yield AS_DATA
    elif not received.passed_over and not received.missed:
        yield "No new message."
    for message in received.messages:
        yield f"\n{message.id}, {message.kind}, {ago(message.time)}: {quoted(message.text)}"
        yield from _work_lines(message)
    if received.missed:
        yield f"{counted(received.missed, 'message')} left the window unread, or a clock is days off."
    yield from _passed_over_lines(received.passed_over)


def _status_lines(present: reports.Status) -> Iterator[str]:
    yield present.line
    for overlap in present.overlaps:
        yield f"\nIn common with {overlap.member}, as of {ago(overlap.time)}:"
        yield from _listing("files", overlap.paths)
        yield from _listing("topics", overlap.topics)
    known = [member.name for member in present.members if member.is_work_known]
    if known and not present.overlaps and not present.gaps:
        yield f"No overlap with what was in the last posts of {', '.join(known)}."
    for member in present.members:
        if not member.last_post:
            yield f"What {member.name} is changing is not known: they have no message in the window."
        elif not member.is_work_known:
            yield f"Only a part of what {member.name} is changing is known."
    yield from present.gaps
    yield from _passed_over_lines(present.passed_over)


def _work_lines(message: Message) -> Iterator[str]:
    yield from _listing("files", message.paths, more=message.more_paths)
    yield from _listing("topics", message.topics)


def _listing(title: str, items: Sequence[str], more: int = 0) -> Iterator[str]:
    if not items:
        return
    shown = ", ".join(quoted(item, _LONGEST_PATH) for item in items[:_MOST_PATHS])
    more += len(items[_MOST_PATHS:])
    if more:
        shown += f" and {more:,} more"
    yield f"  {title}: {shown}"


def _passed_over_lines(passed_over: Sequence[reports.PassedOver]) -> Iterator[str]:
    if passed_over:
        places = name_a_few((passed.in_words for passed in passed_over), most=_MOST_PATHS)
        yield f"Passed over {counted(len(passed_over), 'board')}, so messages may be missing: {places}."
        yield "A member's next post repairs their board. If one was forged, run `sayso team invite --replace`."
