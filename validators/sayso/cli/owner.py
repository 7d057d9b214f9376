from collections.abc import Iterator

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, harmless, print_json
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
        click.echo(harmless("\n\n".join(_blocks(subject, answer))))
    return Exit.HOLDS if answer.sources else Exit.FAILS


def _blocks(subject: str, answer: ownership.Ownership) -> Iterator[str]:
    for source in answer.sources:
        facts = {
            "role": f"{source.role}, {source.why}",
            "owner": f"{source.owner or 'none'}{f' ({source.contact})' if source.contact else ''}",
            "topics": ", ".join(source.topics),
            "consumers": f"\n{'':13}".join(source.consumers),
        }
        yield "\n".join(
            [f"{source.path}: {source.title}", *(f"  {name:11}{text}" for name, text in facts.items() if text)]
        )
    if not answer.sources:
        similar = f" Did you mean the topic `{answer.similar_topic}`?" if answer.similar_topic else ""
        yield f"No document here has the say-so on `{subject}`.{similar}"
    if answer.consumers:
        yield f"It is consumed by {', '.join(answer.consumers)}."
    if answer.code_owners:
        yield f"CODEOWNERS names {' '.join(answer.code_owners)}."
