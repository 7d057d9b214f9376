"""`sayso graph`: draw the knowledge base."""

import click

from sayso.base.errors import Exit, MissingExtra
from sayso.cli.base import Invocation, command, print_json, terminal_safe
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.graph import Graph, build_graph
from sayso.publish.site.pictures import diagrams, svg
from sayso.publish.site.pictures.graphviz import has_graphviz


@command(Graph, {Exit.HOLDS: "the graph was printed"})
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
    selected = build_graph(KnowledgeBase(invocation.project()), topic)
    if as_json or form == "json":
        print_json(selected)
    elif form == "svg":
        if not has_graphviz():
            click.echo(f"Without Graphviz, the picture is a list. {MissingExtra('site').fix}", err=True)
        click.echo(svg.render_svg(selected))
    elif form == "dot":
        click.echo(terminal_safe(diagrams.render_dot(selected)))
    else:
        click.echo(terminal_safe(diagrams.render_mermaid(selected)))
    return Exit.HOLDS
