"""The page that names the source of each topic."""

from collections.abc import Iterator

from sayso.base.wording import counted
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import TOPICS_PAGE, LinkWriter, escaped
from sayso.publish.site.overviews.owners import link_to_section
from sayso.publish.site.overviews.tables import listing, table_script
from sayso.publish.site.pages import Block

_CONFLICT = '<span class="sayso-level sayso-level-error">Conflict</span>'


def topics_blocks(layout: Layout) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, TOPICS_PAGE)
    claims: list[tuple[str, str]] = []
    for path in layout.pages_with_role(Role.CANONICAL):
        claims += [(topic, path) for topic in knowledge.documents[path].topics]

    yield "# Topics"
    if not claims:
        yield "No document claims a topic yet."
        return

    topics = {topic for topic, _ in claims}
    disputed = {topic for topic in topics if len(knowledge.sources[topic]) > 1}
    yield f"{counted(len(topics), 'topic')}. A change to a topic belongs in its source."
    if disputed:
        yield f"**Several documents claim {counted(len(disputed), 'topic')}**, so nobody can tell which one holds."

    rows = []
    for topic, path in sorted(claims):
        label = escaped(topic)
        if topic in disputed:
            label += f" {_CONFLICT}"
        rows.append((label, link.to_document(path), link_to_section(link, knowledge.owner_of(path))))
    yield listing(("Topic", "Source", "Owner"), rows)
    yield table_script(layout, TOPICS_PAGE)
