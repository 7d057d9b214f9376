"""`sayso owner`: say which document is the source, and who owns it."""

from collections.abc import Iterator

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json, terminal_safe
from sayso.documents.knowledge import ownership


@command(ownership.Ownership, {Exit.HOLDS: "there is a source", Exit.FAILS: "there is none"})
@click.argument("subject", metavar="TOPIC_OR_PATH")
def owner(invocation: Invocation, subject: str, as_json: bool) -> Exit:
    """Say where a change must land: the source, its owner, and who relies on it.

    The subject is a topic, a document or a code path. A historical document leads to its successor.
    """
    answer = ownership.owner(invocation.project(), subject)
    if as_json:
        print_json(answer)
    else:
        click.echo(terminal_safe("\n\n".join(_blocks(subject, answer))))
    return Exit.HOLDS if answer.sources else Exit.FAILS


def _blocks(subject: str, answer: ownership.Ownership) -> Iterator[str]:
    for source in answer.sources:
        yield "\n".join(_source_lines(source))
    if not answer.sources:
        message = f"No document here has the say-so on `{subject}`."
        if answer.similar_topic:
            message += f" Did you mean the topic `{answer.similar_topic}`?"
        yield message
    if answer.consumers:
        yield f"It is consumed by {', '.join(answer.consumers)}."
    if answer.code_owners:
        yield f"CODEOWNERS names {' '.join(answer.code_owners)}."


def _source_lines(source: ownership.Source) -> Iterator[str]:
    yield f"{source.path}: {source.title}"
    yield _fact("role", f"{source.role}, {source.why}")
    who = source.owner or "none"
    if source.contact:
        who += f" ({source.contact})"
    yield _fact("owner", who)
    if source.topics:
        yield _fact("topics", ", ".join(source.topics))
    for ground in source.grounds:
        later = f"{ground.other} (from {ground.file}:{ground.line})"
        if ground.kind == "amended_by":
            yield _fact("amended by", later)
        elif ground.kind == "maybe_changed_by":
            yield _fact("unsure", f"may be changed by {later}")
    if source.amends:
        yield _fact("amends", ", ".join(source.amends))
    label = "consumers"
    for consumer in source.consumers:
        yield _fact(label, consumer)
        label = ""


def _fact(label: str, text: str) -> str:
    return f"  {label:11}{text}"
