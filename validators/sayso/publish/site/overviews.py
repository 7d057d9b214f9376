"""The pages that are generated from the knowledge base as a whole.

The function for each page yields its blocks of Markdown.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sayso.base.paths import child
from sayso.base.wording import counted
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import UNPUBLISHED_PAGE, Layout
from sayso.publish.site.markup import (
    OWNERS_PAGE,
    LinkWriter,
    bullet_list,
    contact_link,
    dot_separated,
    escaped,
    inline_code,
    owner_anchor,
    role_badge,
    table,
)
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

HOME_PAGE = "index.md"
TOPICS_PAGE = child(GENERATED_FOLDER, "topics.md")
HISTORY_PAGE = child(GENERATED_FOLDER, "history.md")
HEALTH_PAGE = child(GENERATED_FOLDER, "health.md")
GRAPH_PAGE = child(GENERATED_FOLDER, "graph.md")
GRAPH_PICTURE = child(GENERATED_FOLDER, "graph.svg")
OVERVIEW_TITLES = {
    TOPICS_PAGE: "Topics",
    OWNERS_PAGE: "Owners",
    HISTORY_PAGE: "History",
    HEALTH_PAGE: "Health",
    GRAPH_PAGE: "Graph",
}

# The overviews repeat every title, and would crowd the documents themselves out of a search.
_FRONT_MATTER = "---\nsearch:\n  exclude: true\n---"


def overview_pages(layout: Layout, unchecked: Mapping[str, int]) -> dict[str, str]:
    """Return the Markdown of each overview, by place. None takes the place of a document.

    Call this after the documents are decorated, since one overview lists the unpublished files that they link to.
    """
    blocks_by_place = {
        TOPICS_PAGE: _topics(layout),
        OWNERS_PAGE: _owners(layout),
        HISTORY_PAGE: _history(layout),
        HEALTH_PAGE: _health(layout, unchecked),
        GRAPH_PAGE: _graph(layout),
    }
    taken = set(layout.places.values())
    if taken.isdisjoint((HOME_PAGE, "README.md")):
        blocks_by_place[HOME_PAGE] = _home(layout)
    pages = {place: _page(blocks) for place, blocks in blocks_by_place.items() if place not in taken}
    if layout.unpublished:
        pages[UNPUBLISHED_PAGE] = _page(_unpublished_files(layout))
    return pages


def _page(blocks: Iterable[str]) -> str:
    return "\n\n".join([_FRONT_MATTER, *blocks]) + "\n"


def _home(layout: Layout) -> Iterator[str]:
    link = LinkWriter(layout, HOME_PAGE)
    yield "# Knowledge base"
    yield "Each page says whether it holds, who owns it, and what replaced it."
    yield bullet_list(link.to_place(place, title) for place, title in OVERVIEW_TITLES.items())


def _topics(layout: Layout) -> Iterator[str]:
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
        rows.append((label, link.to_document(path), _owner_id(knowledge.owner_of(path))))

    yield "# Topics"
    if rows:
        yield "Each topic has one source, and a change to it belongs there."
        yield table(("Topic", "Source", "Owner"), rows)
    else:
        yield "No document claims a topic yet."


def _owners(layout: Layout) -> Iterator[str]:
    knowledge = layout.knowledge
    owned: dict[Owner | None, list[str]] = {knowledge.owner_of(path): [] for path in layout.pages_with_role(Role.OWNER)}
    for path in layout.pages_with_role(Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL):
        owner = knowledge.owner_of(path)
        if owner:
            owned.setdefault(owner, []).append(path)

    yield "# Owners"
    if not owned:
        yield "No document names an owner yet."
        return
    yield "Whom to ask for a change, and what each owns."
    owners = [owner for owner in owned if owner]
    for owner in sorted(owners, key=lambda owner: owner.id.lower()):
        yield from _owner_section(layout, owner, owned[owner])


def _owner_section(layout: Layout, owner: Owner, paths: list[str]) -> Iterator[str]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, OWNERS_PAGE)
    name = owner.id
    owner_link = ""
    if owner.path:
        name = knowledge.documents[owner.path].title
        owner_link = link.to_owner(owner)
    yield f'## <span id="{owner_anchor(owner)}"></span>{escaped(name)}'
    yield dot_separated(owner_link, contact_link(owner), counted(len(paths), "document"))
    for role in Role:
        paths_with_role = [path for path in paths if knowledge.roles[path] is role]
        if paths_with_role:
            yield role_badge(role)
            yield bullet_list(map(link.to_document, paths_with_role))


def _history(layout: Layout) -> Iterator[str]:
    knowledge = layout.knowledge
    successors = knowledge.succession.successors
    link = LinkWriter(layout, HISTORY_PAGE)
    historical = layout.pages_with_role(Role.HISTORICAL)
    yield "# History"
    if not historical:
        yield "No decision has been retired yet."
        return
    yield "What no longer holds, and what took its place."

    rows = []
    for path in historical:
        if path in successors:
            current = [latest for latest in knowledge.succession.latest(path) if knowledge.is_in_force(latest)]
            holds_now = link.to_documents(current) or "nothing"
            rows.append((link.to_document(path), link.to_documents(successors[path]), holds_now))
    if rows:
        yield "## Superseded"
        yield table(("Decision", "Replaced by", "What holds now"), rows)

    without_successor = [path for path in historical if path not in successors]
    if without_successor:
        yield "## Rejected or withdrawn"
        yield bullet_list(map(link.to_document, without_successor))


def _health(layout: Layout, unchecked: Mapping[str, int]) -> Iterator[str]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, HEALTH_PAGE)
    role_counts = Counter(knowledge.roles[path] for path in layout.pages)
    by_role = ", ".join(f"{role_counts[role]} {role}" for role in Role if role_counts[role])
    yield "# Health"
    yield f"{counted(role_counts.total(), 'document')}: {by_role}."
    yield "Sayso checks structure and references, not whether a document is true."

    due_dates = [
        (knowledge.documents[path].text("review_by"), path) for path in layout.pages if knowledge.is_overdue(path)
    ]
    overdue_rows = [
        (link.to_document(path), escaped(date), _owner_id(knowledge.owner_of(path))) for date, path in sorted(due_dates)
    ]
    yield "## Overdue for review"
    yield _table_or_none(("Document", "Was due", "Owner"), overdue_rows)

    in_use = layout.pages_with_role(Role.CANONICAL, Role.DRAFT, Role.REFERENCE)
    unowned = [path for path in in_use if not knowledge.owner_of(path)]
    yield "## Without an owner"
    yield bullet_list(map(link.to_document, unowned)) or "None."

    unchecked_rows = [(inline_code(reason), f"{count:,}") for reason, count in unchecked.items()]
    yield "## Unchecked references"
    yield _table_or_none(("Reason", "In the repository"), unchecked_rows)


def _graph(layout: Layout) -> Iterator[str]:
    link = LinkWriter(layout, GRAPH_PAGE)
    image = "!" + link.to_place(GRAPH_PICTURE, "The ownership graph")
    yield "# Graph"
    yield "Each owner's documents, followed by what they replaced. Select a card to open its page."
    yield link.to_place(GRAPH_PICTURE, image)


def _unpublished_files(layout: Layout) -> Iterator[str]:
    tree = layout.project.tree
    yield "# Files in the repository"
    yield "This site does not know its repository's address, so links to these files end here. Find them in your clone."
    yield bullet_list(inline_code(tree.to_top(path) or ".") for path in sorted(layout.unpublished))


def _table_or_none(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return table(columns, rows) if rows else "None."


def _owner_id(owner: Owner | None) -> str:
    return escaped(owner.id) if owner else "nobody"
