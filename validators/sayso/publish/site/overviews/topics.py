"""The page that names the source of each topic."""

from collections.abc import Iterator

from sayso.base.paths import child
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, escaped, owner_id, table
from sayso.publish.site.pages import Block
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

TOPICS_PAGE = child(GENERATED_FOLDER, "topics.md")


def topics_blocks(layout: Layout) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, TOPICS_PAGE)
    claims: list[tuple[str, str]] = []
    for path in layout.pages_with_role(Role.CANONICAL):
        claims += [(topic, path) for topic in knowledge.documents[path].topics]

    rows = []
    for topic, path in sorted(claims):
        label = escaped(topic)
        if len(knowledge.sources[topic]) > 1:
            label += " (**conflict**)"
        rows.append((label, link.to_document(path), owner_id(knowledge.owner_of(path))))

    yield "# Topics"
    if rows:
        yield "Each topic has one source, and a change to it belongs there."
        yield table(("Topic", "Source", "Owner"), rows)
    else:
        yield "No document claims a topic yet."
