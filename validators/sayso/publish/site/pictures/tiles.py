"""The picture of the whole base: a tile for each owner and each family of topics, which opens into its documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from sayso.base.wording import name_a_few
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role, slug
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import OWNERS_PAGE, TOPICS_PAGE, dot_separated, escaped
from sayso.publish.site.pages import Addition, Block
from sayso.publish.site.pictures.nodes import CardWriter, first_few, folded, raw_block
from sayso.publish.site.urls import link_between

# In the order in which they are shown.
_WORDS_FOR_ROLES = {
    Role.CANONICAL: "canonical",
    Role.REFERENCE: "reference",
    Role.DRAFT: "draft",
    Role.HISTORICAL: "history",
    Role.UNKNOWN: "unreadable",
}
_TILES_SHOWN = 12
_CARDS_SHOWN = 12


def tile_blocks(layout: Layout, place: str) -> Iterator[Block]:
    """Yield a section of owners and one of topics, each only if the site has some."""
    writer = _TileWriter(layout, place)
    sections = (
        ("Owners", "Open an owner to see the documents that they answer for.", writer.owners()),
        ("Topics", "Open a topic to see the documents on it, and those that consume it.", writer.topics()),
    )
    lists = {"Owners": OWNERS_PAGE, "Topics": TOPICS_PAGE}
    for title, introduction, tiles in sections:
        if tiles:
            yield f"## {title}"
            yield introduction
            yield Addition(
                css_classes="sayso-picture",
                markdown=raw_block(first_few(tiles, _TILES_SHOWN, "sayso-tiles")),
                in_words=f"The page [{title}]({link_between(place, lists[title])}) lists them.",
            )


class _TileWriter:
    def __init__(self, layout: Layout, place: str) -> None:
        self._layout = layout
        self._knowledge = layout.knowledge
        self._cards = CardWriter(layout, place)
        self._documents = [path for role in _WORDS_FOR_ROLES for path in layout.pages_with_role(role)]

    def owners(self) -> list[str]:
        """Return a tile for each owner, the largest first, and last one for the decisions that have none."""
        knowledge = self._knowledge
        owned: dict[Owner, list[str]] = defaultdict(list)
        unowned = []
        for path in self._documents:
            owner = knowledge.owner_of(path)
            if owner:
                owned[owner].append(path)
            elif knowledge.roles[path] is not Role.REFERENCE:
                unowned.append(path)
        for path in self._layout.pages_with_role(Role.OWNER):
            owned.setdefault(knowledge.owner_named(knowledge.documents[path].id), [])

        owners = sorted(owned, key=lambda owner: (-len(owned[owner]), owner.id))
        is_open = len(owners) + bool(unowned) == 1 or len(self._documents) <= _CARDS_SHOWN
        tiles = [self._owner_tile(owner, owned[owner], is_open=is_open) for owner in owners]
        if unowned:
            tiles.append(self._tile("No owner", unowned, self._group("Documents", unowned), is_open=is_open))
        return tiles

    def topics(self) -> list[str]:
        """Return a tile for each topic. Topics that are alike up to their first slash share one."""
        topics: dict[str, set[str]] = defaultdict(set)
        documents: dict[str, dict[str, None]] = defaultdict(dict)
        for path in self._documents:
            for topic in self._knowledge.documents[path].topics:
                family = topic.partition("/")[0]
                topics[family].add(topic)
                documents[family][path] = None
        families = sorted(topics, key=lambda family: (-len(documents[family]), family))
        return [self._topic_tile(family, topics[family], documents[family]) for family in families]

    def _owner_tile(self, owner: Owner, paths: list[str], *, is_open: bool) -> str:
        name = owner.id
        inside = ""
        if owner.path and owner.path in self._layout.places:
            document = self._knowledge.documents[owner.path]
            name = document.title
            parent = document.text("parent")
            note = f"part of {parent}" if parent else ""
            inside = _titled("Owner", [self._cards.card(owner.path, dot_separated(owner.contact, note))])
        return self._tile(name, paths, inside + self._group("Documents", paths), is_open=is_open)

    def _topic_tile(self, family: str, topics: set[str], paths: Collection[str]) -> str:
        name = min(topics) if len(topics) == 1 else f"{family}/…"
        consumers = {path for topic in topics for path in self._knowledge.direct_consumers.get(topic, ())}
        published = sorted(path for path in consumers if path in self._layout.places)
        return self._tile(name, paths, self._group("Documents", paths) + self._group("Consumed by", published))

    def _tile(self, name: str, paths: Iterable[str], inside: str, *, is_open: bool = False) -> str:
        """Return a tile, which shows how many of its documents have each role, in words and as a bar."""
        counts = Counter(self._knowledge.roles[path] for path in paths)
        words = dot_separated(*(f"{count:,} {_WORDS_FOR_ROLES[role]}" for role, count in counts.items()))
        bar = "".join(f'<span class="sayso-{role}" style="flex-grow:{count}"></span>' for role, count in counts.items())
        summary = (
            f'<span class="sayso-title" dir="auto">{escaped(name)}</span> '
            f'<span class="sayso-remarks">{words or "no documents"}</span>'
            f'<span class="sayso-bar">{bar}</span>'
        )
        return folded(summary, inside, "sayso-tile", is_open=is_open)

    def _group(self, title: str, paths: Iterable[str]) -> str:
        return _titled(title, [self._cards.card(path, self._topics_of(path)) for path in paths])

    def _topics_of(self, path: str) -> str:
        """Return a document's topics, unless they only spell its title again, as those from `sayso adopt` do."""
        document = self._knowledge.documents[path]
        topics = name_a_few(document.topics)
        if topics in (slug(document.title), slug(document.title).lstrip("0123456789-")):
            return ""
        return topics


def _titled(title: str, cards: list[str]) -> str:
    if not cards:
        return ""
    return f"<p>{title}</p>{first_few(cards, _CARDS_SHOWN, 'sayso-nodes')}"
