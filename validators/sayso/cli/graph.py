"""`sayso graph`: draw the knowledge base."""

from urllib.parse import quote

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, harmless, print_json
from sayso.documents.knowledge import graph as graphs
from sayso.documents.knowledge.base import Knowledge
from sayso.publish.site import diagrams, svg


@command(graphs.Graph, {Exit.HOLDS: "the graph was printed"})
@click.argument("topic", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["mermaid", "dot", "svg", "json"]),
    default="mermaid",
    help="By default, mermaid.",
)
def graph(invocation: Invocation, topic: str | None, form: str, as_json: bool) -> Exit:
    """Print the graph of documents, owners, topics and code, whole or around one TOPIC.

    The cards of the SVG link to the documents, by their paths from the root.
    """
    selected = graphs.graph(Knowledge(invocation.project()), topic)
    if as_json or form == "json":
        print_json(selected)
    elif form == "svg":
        click.echo(svg.svg(selected, lambda path: quote(path, errors="surrogateescape")))
    elif form == "dot":
        click.echo(harmless(diagrams.dot(selected)))
    else:
        click.echo(harmless(diagrams.mermaid(selected)))
    return Exit.HOLDS
