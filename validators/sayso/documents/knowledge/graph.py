"""The knowledge base as a graph. Importing networkx is slow, so no everyday command imports this module."""

from typing import Literal, NamedTuple

import networkx

from sayso.base.errors import UsageError
from sayso.base.wording import did_you_mean
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold

NodeKind = Literal["document", "skill", "owner", "topic", "code"]
EdgeKind = Literal["owns", "parent", "source-of", "supersedes", "amends", "consumes", "governs"]


class Node(NamedTuple):
    id: str  # a document's path, or `owner:ID`, `topic:TOPIC` or `code:GLOB`
    kind: NodeKind
    label: str
    role: Role | None = None
    path: str | None = None


class Edge(NamedTuple):
    source: str
    kind: EdgeKind
    target: str


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def build_graph(knowledge: KnowledgeBase, topic: str | None = None) -> Graph:
    """Return the graph of every document that has a role or a relation, or of those around one topic."""
    network = _GraphBuilder(knowledge).build()
    if topic is not None:
        network = network.subgraph(_nodes_around_topic(network, knowledge, fold(topic)))
    nodes = [network.nodes[node_id]["node"] for node_id in sorted(network)]
    edges = [Edge(source=source, kind=kind, target=target) for source, target, kind in network.edges(keys=True)]
    return Graph(nodes, sorted(edges))


class _GraphBuilder:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()

    def build(self) -> "networkx.MultiDiGraph[str]":
        for path, document in self._knowledge.documents.items():
            if self._knowledge.roles[path] is Role.OWNER:
                self._add_owner_document(document)
            elif self._has_role_or_relation(document):
                self._add_document(document)
        self._add_relations("supersedes", self._knowledge.succession.predecessors)
        self._add_relations("amends", self._knowledge.amendments.amends)
        return self._network

    def _has_role_or_relation(self, document: Document) -> bool:
        if document.declared_role or self._knowledge.roles[document.path] is not Role.REFERENCE:
            return True
        amendments = self._knowledge.amendments
        relations = (self._knowledge.succession.predecessors, amendments.amends, amendments.amended_by)
        if any(document.path in related for related in relations):
            return True
        return bool(document.scope or document.consumes)

    def _add_owner_document(self, document: Document) -> None:
        owner = self._add_owner(document.id)
        parent = document.text("parent")
        if parent:
            self._network.add_edge(self._add_owner(parent), owner, "parent")

    def _add_document(self, document: Document) -> None:
        path = document.path
        role = self._knowledge.roles[path]
        kind: NodeKind = "skill" if document.is_skill else "document"
        self._add_node(Node(id=path, kind=kind, label=document.title, role=role, path=path))

        owner = self._knowledge.owner_of(path)
        if owner:
            self._network.add_edge(self._add_owner(owner.id), path, "owns")
        if role is Role.HISTORICAL:
            return
        if role is Role.CANONICAL:
            for topic in document.topics:
                self._network.add_edge(path, self._add_topic(topic), "source-of")
        for topic in document.consumes:
            self._network.add_edge(path, self._add_topic(topic), "consumes")
        if role is not Role.DRAFT:
            for glob in document.scope:
                self._network.add_edge(path, self._add_code(glob), "governs")

    def _add_relations(self, kind: EdgeKind, earlier_by_later: dict[str, list[str]]) -> None:
        for later, earlier_ones in earlier_by_later.items():
            for earlier in earlier_ones:
                if later in self._network and earlier in self._network:
                    self._network.add_edge(later, earlier, kind)

    def _add_owner(self, name: str) -> str:
        owner = self._knowledge.owner_named(name)
        return self._add_node(Node(id=f"owner:{owner.id}", kind="owner", label=owner.id, path=owner.path))

    def _add_topic(self, topic: str) -> str:
        return self._add_node(Node(id=f"topic:{topic}", kind="topic", label=topic))

    def _add_code(self, glob: str) -> str:
        return self._add_node(Node(id=f"code:{glob}", kind="code", label=glob))

    def _add_node(self, node: Node) -> str:
        """Add a node, which may be there already, and return its id."""
        self._network.add_node(node.id, node=node)
        return node.id


def _nodes_around_topic(network: "networkx.MultiDiGraph[str]", knowledge: KnowledgeBase, topic: str) -> set[str]:
    """Return the ids of the documents around a topic, and of their owners, topics and code."""
    if f"topic:{topic}" not in network:
        fix = did_you_mean(topic, knowledge.sources, "`sayso graph` shows them all.")
        raise UsageError("unknown-topic", f"No document is the source of `{topic}` or consumes it.", fix)

    documents = _documents_around_topic(knowledge, topic)
    neighbours: set[str] = set()
    for path in documents:
        if path in network:
            neighbours.update(networkx.all_neighbors(network, path))
    return documents | neighbours.difference(knowledge.documents)


def _documents_around_topic(knowledge: KnowledgeBase, topic: str) -> set[str]:
    """Return a topic's sources, their predecessors, amendments and consumers, and the sources that they consume."""
    documents = set(knowledge.direct_consumers.get(topic, ()))
    for source in knowledge.sources.get(topic, ()):
        documents.add(source)
        documents.update(knowledge.succession.all_predecessors(source))
        documents.update(knowledge.amendments.amends.get(source, ()))
        documents.update(knowledge.amendments.amended_by.get(source, ()))
        documents.update(knowledge.consumers(source))
        for consumed in knowledge.documents[source].consumes:
            documents.update(knowledge.sources.get(consumed, ()))
    return documents
