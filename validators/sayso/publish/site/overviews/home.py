"""The home page of a site that has none."""

from collections import Counter
from collections.abc import Iterator

from sayso.base.wording import counted
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import OWNERS_PAGE, TOPICS_PAGE, LinkWriter, bullet_list
from sayso.publish.site.overviews.health import HEALTH_PAGE
from sayso.publish.site.overviews.history import HISTORY_PAGE
from sayso.publish.site.overviews.owners import link_to_section
from sayso.publish.site.overviews.tables import listing, table_script
from sayso.publish.site.pages import Block
from sayso.publish.site.pictures.placing import GRAPH_PAGE

HOME_PAGE = "index.md"

_SIGNPOSTS = {
    TOPICS_PAGE: ("Topics", "which document decides what"),
    OWNERS_PAGE: ("Owners", "whom to ask for a change"),
    HISTORY_PAGE: ("History", "what was replaced, amended or only proposed"),
    HEALTH_PAGE: ("Health", "what needs a maintainer's work"),
    GRAPH_PAGE: ("Graph", "how the documents hang together"),
}
_WORDS_FOR_ROLES = {
    Role.CANONICAL: "in force",
    Role.DRAFT: "proposed",
    Role.HISTORICAL: "kept as history",
    Role.REFERENCE: "for reference",
    Role.OWNER: "about an owner",
    Role.UNKNOWN: "unreadable",
}
_SECTIONS = {Role.CANONICAL: "In force", Role.DRAFT: "Proposed", Role.REFERENCE: "For reference"}


def home_blocks(layout: Layout) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, HOME_PAGE)
    counts = Counter(knowledge.roles[path] for path in layout.pages)
    by_role = ", ".join(f"{counts[role]:,} {words}" for role, words in _WORDS_FOR_ROLES.items() if counts[role])
    yield "# Knowledge base"
    if counts:
        yield f"{counted(counts.total(), 'document')}: {by_role}."
    yield "Each page says whether it holds, who owns it, and what replaced it."
    yield bullet_list(f"{link.to_place(place, title)}: {use}" for place, (title, use) in _SIGNPOSTS.items())

    for role, heading in _SECTIONS.items():
        paths = layout.pages_with_role(role)
        if paths:
            rows = [(link.to_document(path), link_to_section(link, knowledge.owner_of(path))) for path in paths]
            yield f"## {heading}"
            yield listing(("Document", "Owner"), rows)
    yield table_script(layout, HOME_PAGE)
