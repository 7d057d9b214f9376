"""The pages that are generated from the knowledge base as a whole."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from sayso.base.paths import child
from sayso.base.wording import counted
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import ELSEWHERE, Layout, between
from sayso.publish.site.markup import OWNERS, Pen, contact, owner_anchor, table, tag, text
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

TOPICS, HISTORY, HEALTH, GRAPH = (
    child(GENERATED_FOLDER, f"{name}.md") for name in ("topics", "history", "health", "graph")
)
PICTURE = child(GENERATED_FOLDER, "graph.svg")
TITLES = {TOPICS: "Topics", OWNERS: "Owners", HISTORY: "History", HEALTH: "Health", GRAPH: "Graph"}


def overviews(layout: Layout, unchecked: Mapping[str, int]) -> dict[str, str]:
    """By place. Call it after the documents are decorated, since one of these lists what they link to."""
    writers: dict[str, Callable[[Pen], Iterator[str]]] = {
        TOPICS: _topics,
        OWNERS: _owners,
        HISTORY: _history,
        HEALTH: lambda pen: _health(pen, unchecked),
        GRAPH: _graph,
    }
    taken = set(layout.places.values())
    if not taken & {"index.md", "README.md"}:
        writers["index.md"] = _home
    pages = {place: _page(write(Pen(layout, place))) for place, write in writers.items() if place not in taken}
    return pages | ({ELSEWHERE: _page(_elsewhere(layout))} if layout.unpublished else {})


def _page(parts: Iterator[str]) -> str:
    # They repeat every title, and would crowd the documents themselves out of a search.
    return "\n\n".join(["---\nsearch:\n  exclude: true\n---", *parts]) + "\n"


def _shown(pen: Pen, *roles: Role) -> list[str]:
    return [path for path in pen.layout.pages if pen.knowledge.roles[path] in roles]


def _home(pen: Pen) -> Iterator[str]:
    yield "# Knowledge base"
    yield "Each page says whether it holds, who owns it, and what replaced it."
    yield "\n".join(f"- [{title}]({between(pen.place, place)})" for place, title in TITLES.items())


def _topics(pen: Pen) -> Iterator[str]:
    knowledge = pen.knowledge
    yield "# Topics"
    rows = sorted((topic, path) for path in _shown(pen, Role.CANONICAL) for topic in knowledge.documents[path].topics)
    yield "Each topic has one source, and a change to it belongs there." if rows else "No document claims a topic yet."
    if rows:
        cells = (
            (
                text(topic) + " (**conflict**)" * (len(knowledge.sources[topic]) > 1),
                pen.link(path),
                _name(knowledge.owner_of(path)),
            )
            for topic, path in rows
        )
        yield table(("Topic", "Source", "Owner"), cells)


def _owners(pen: Pen) -> Iterator[str]:
    knowledge = pen.knowledge
    owned: dict[Owner | None, list[str]] = {knowledge.owner_of(path): [] for path in _shown(pen, Role.OWNER)}
    for path in _shown(pen, Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL):
        if owner := knowledge.owner_of(path):
            owned.setdefault(owner, []).append(path)
    yield "# Owners"
    yield "Whom to ask for a change, and what each owns." if owned else "No document names an owner yet."
    for owner in sorted(filter(None, owned), key=lambda owner: owner.id.lower()):
        name = knowledge.documents[owner.path].title if owner.path else owner.id
        yield f'## <span id="{owner_anchor(owner)}"></span>{text(name)}'
        yield " · ".join(
            filter(None, (pen.owner(owner) * bool(owner.path), contact(owner), counted(len(owned[owner]), "document")))
        )
        by_role = defaultdict(list)
        for path in owned[owner]:
            by_role[knowledge.roles[path]].append(path)
        for role in (role for role in Role if role in by_role):
            yield f'<span class="sayso-role sayso-{role}">{role}</span>'
            yield "\n".join(f"- {pen.link(path)}" for path in by_role[role])


def _history(pen: Pen) -> Iterator[str]:
    succession, past = pen.knowledge.succession, _shown(pen, Role.HISTORICAL)
    yield "# History"
    yield "What no longer holds, and what took its place." if past else "No decision has been retired yet."
    if replaced := [path for path in past if path in succession.successors]:
        yield "## Superseded"
        rows = (
            (
                pen.link(path),
                pen.links(succession.successors[path]),
                pen.links(filter(pen.knowledge.is_in_force, succession.latest(path))) or "nothing",
            )
            for path in replaced
        )
        yield table(("Decision", "Replaced by", "What holds now"), rows)
    if dropped := [path for path in past if path not in succession.successors]:
        yield "## Rejected or withdrawn"
        yield "\n".join(f"- {pen.link(path)}" for path in dropped)


def _health(pen: Pen, unchecked: Mapping[str, int]) -> Iterator[str]:
    knowledge = pen.knowledge
    roles = Counter(knowledge.roles[path] for path in pen.layout.pages)
    yield "# Health"
    yield f"{counted(roles.total(), 'document')}: {', '.join(f'{roles[role]} {role}' for role in Role if roles[role])}."
    yield "Sayso checks structure and references, not whether a document is true."

    overdue = sorted(
        (knowledge.documents[path].text("review_by"), path) for path in pen.layout.pages if knowledge.is_overdue(path)
    )
    rows = [(pen.link(path), text(date), _name(knowledge.owner_of(path))) for date, path in overdue]
    yield "## Overdue for review"
    yield table(("Document", "Was due", "Owner"), rows) if rows else "None."

    unowned = [path for path in _shown(pen, Role.CANONICAL, Role.DRAFT, Role.REFERENCE) if not knowledge.owner_of(path)]
    yield "## Without an owner"
    yield "\n".join(f"- {pen.link(path)}" for path in unowned) or "None."

    yield "## Unchecked references"
    counts = [(tag(reason), f"{count:,}") for reason, count in unchecked.items()]
    yield table(("Reason", "In the repository"), counts) if counts else "None."


def _graph(pen: Pen) -> Iterator[str]:
    yield "# Graph"
    yield "Each owner's documents, followed by what they replaced. Select a card to open its page."
    yield f"[![The ownership graph]({between(pen.place, PICTURE)})]({between(pen.place, PICTURE)})"


def _elsewhere(layout: Layout) -> Iterator[str]:
    yield "# Files in the repository"
    yield "This site does not know its repository's address, so links to these files end here. Find them in your clone."
    yield "\n".join(f"- {tag(layout.project.tree.to_top(path) or '.')}" for path in sorted(layout.unpublished))


def _name(owner: Owner | None) -> str:
    return text(owner.id) if owner else "nobody"
