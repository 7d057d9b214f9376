"""The picture on a document's page: what it replaces, amends and consumes, and what does so to it."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, bullet_list
from sayso.publish.site.pages import Addition, Block
from sayso.publish.site.pictures.arrangement import Arrow
from sayso.publish.site.pictures.chains import record_anchor, related_records
from sayso.publish.site.pictures.figure import figure, text_equivalent
from sayso.publish.site.pictures.graphviz import has_graphviz
from sayso.publish.site.pictures.nodes import CardWriter, first_few, raw_block
from sayso.publish.site.pictures.placing import GRAPH_PAGE
from sayso.publish.site.urls import link_between

_CARDS_SHOWN = 4


class _Neighbours(NamedTuple):
    """The documents that have one relation to a page."""

    verb: str  # follows "This page"
    kind: str
    paths: Sequence[str]


def neighbourhood(layout: Layout, path: str) -> Block:
    """Return the picture of a document's relations, or "" if it has none."""
    earlier = _without_empty(_earlier(layout.knowledge, path))
    later = _without_empty(_later(layout.knowledge, path))
    if not earlier and not later:
        return ""

    place = layout.places[path]
    link = LinkWriter(layout, place)
    sentences = [
        f"This page {group.verb} {'; '.join(map(link.to_document, group.paths))}." for group in (*earlier, *later)
    ]
    caption = "**Around this page**"
    if _has_longer_chain(layout.knowledge, path):
        caption += f" · [Its whole chain]({link_between(place, GRAPH_PAGE)}#{record_anchor(path)})"

    parts = [caption]
    if has_graphviz():
        parts.append(raw_block(_picture(CardWriter(layout, place), path, earlier, later)))
    parts.append(text_equivalent(sentences, is_alone=not has_graphviz()))
    in_words = f"{caption}\n\n{bullet_list(sentences)}"
    return Addition(css_classes="sayso-picture sayso-neighbourhood", markdown="\n\n".join(parts), in_words=in_words)


def _earlier(knowledge: KnowledgeBase, path: str) -> list[_Neighbours]:
    """Return what a document builds on. History relies on nothing any more."""
    sources: set[str] = set()
    if knowledge.roles[path] is not Role.HISTORICAL:
        for topic in knowledge.documents[path].consumes:
            sources.update(knowledge.sources.get(topic, ()))
    return [
        _Neighbours(verb="consumes", kind="consumes", paths=sorted(sources - {path})),
        _Neighbours(verb="amends", kind="amends", paths=knowledge.amendments.amends.get(path, ())),
        _Neighbours(verb="replaces", kind="replaces", paths=knowledge.succession.predecessors.get(path, ())),
    ]


def _later(knowledge: KnowledgeBase, path: str) -> list[_Neighbours]:
    """Return what builds on a document. Only the source of a topic has consumers."""
    consumers: set[str] = set()
    if knowledge.roles[path] is Role.CANONICAL:
        for topic in knowledge.documents[path].topics:
            consumers.update(knowledge.direct_consumers.get(topic, ()))
    return [
        _Neighbours(verb="is replaced by", kind="replaces", paths=knowledge.succession.successors.get(path, ())),
        _Neighbours(verb="is amended by", kind="amends", paths=knowledge.amendments.amended_by.get(path, ())),
        _Neighbours(verb="is consumed by", kind="consumes", paths=sorted(consumers - {path})),
    ]


def _without_empty(groups: list[_Neighbours]) -> list[_Neighbours]:
    return [group for group in groups if group.paths]


def _has_longer_chain(knowledge: KnowledgeBase, path: str) -> bool:
    """Return whether a document's chain has records that are not its neighbours."""
    neighbours = related_records(knowledge, path)
    shown = neighbours | {path}
    return any(not related_records(knowledge, neighbour) <= shown for neighbour in neighbours)


def _picture(writer: CardWriter, path: str, earlier: list[_Neighbours], later: list[_Neighbours]) -> str:
    """Return the page between what it builds on, above, and what builds on it, below."""
    groups = [*earlier, *later]
    boxes = [first_few(list(map(writer.card, group.paths)), _CARDS_SHOWN, "sayso-stack") for group in groups]
    centre = len(earlier)
    boxes.insert(centre, writer.card(path, "This page"))

    targets = [box for box in range(len(boxes)) if box != centre]
    arrows = [
        Arrow(source=centre, label=group.verb, target=target, kind=group.kind)
        for group, target in zip(groups, targets, strict=True)
    ]
    return figure(boxes, arrows, wide_rows=[0] * len(earlier) + [1] + [2] * len(later))
