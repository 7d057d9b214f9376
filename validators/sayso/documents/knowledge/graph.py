"""The knowledge base as a networkx graph. Importing networkx is slow, so nothing on the way of a usual run does."""

from typing import Literal, NamedTuple

import networkx

from sayso.base.errors import UsageError
from sayso.base.wording import did_you_mean
from sayso.documents.knowledge.base import Knowledge
from sayso.documents.knowledge.vocabulary import Role, fold

NodeKind = Literal["document", "skill", "owner", "topic", "code"]
EdgeKind = Literal["owns", "parent", "source-of", "supersedes", "consumes", "governs"]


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


def graph(knowledge: Knowledge, topic: str | None = None) -> Graph:
    """Every document that has a role or a relation; or those around one topic."""
    whole = _Builder(knowledge).graph
    if topic is not None:
        whole = whole.subgraph(_around(whole, knowledge, fold(topic)))
    nodes = [whole.nodes[name]["node"] for name in sorted(whole)]
    return Graph(nodes, sorted(Edge(source, kind, target) for source, target, kind in whole.edges(keys=True)))


class _Builder:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        replaces = knowledge.succession.predecessors
        for path, document in knowledge.documents.items():
            role = knowledge.roles[path]
            if role is Role.OWNER:
                owner = self.owner(document.id)
                if above := document.text("parent"):
                    self.graph.add_edge(self.owner(above), owner, "parent")
            elif (
                document.declared
                or role is not Role.REFERENCE
                or path in replaces
                or document.scope
                or document.consumes
            ):
                self.document(path, role)
        for new, olds in replaces.items():
            for old in olds:
                if new in self.graph and old in self.graph:
                    self.graph.add_edge(new, old, "supersedes")

    def document(self, path: str, role: Role) -> None:
        document = self.knowledge.documents[path]
        self.node(Node(path, "skill" if document.is_skill else "document", document.title, role, path))
        if owner := self.knowledge.owner_of(path):
            self.graph.add_edge(self.owner(owner.id), path, "owns")
        if role is Role.HISTORICAL:
            return
        for topic in document.topics if role is Role.CANONICAL else ():
            self.graph.add_edge(path, self.node(Node(f"topic:{topic}", "topic", topic)), "source-of")
        for topic in document.consumes:
            self.graph.add_edge(path, self.node(Node(f"topic:{topic}", "topic", topic)), "consumes")
        for glob in document.scope if role is not Role.DRAFT else ():
            self.graph.add_edge(path, self.node(Node(f"code:{glob}", "code", glob)), "governs")

    def owner(self, name: str) -> str:
        owner = self.knowledge.owner_named(name)
        return self.node(Node(f"owner:{owner.id}", "owner", owner.id, path=owner.path))

    def node(self, node: Node) -> str:
        self.graph.add_node(node.id, node=node)
        return node.id


def _around(whole: "networkx.MultiDiGraph[str]", knowledge: Knowledge, topic: str) -> set[str]:
    """The topic's sources with their history and their consumers, and what these own, consume and govern."""
    if f"topic:{topic}" not in whole:
        fix = did_you_mean(topic, knowledge.sources, "`sayso graph` shows them all.")
        raise UsageError("unknown-topic", f"No document is the source of `{topic}` or consumes it.", fix)
    sources = knowledge.sources.get(topic, [])
    documents = {*sources, *knowledge.direct_consumers.get(topic, ())}
    for source in sources:
        documents |= {*knowledge.succession.replaced_by(source), *knowledge.consumers(source)}
        documents |= {
            path for other in knowledge.documents[source].consumes for path in knowledge.sources.get(other, ())
        }
    neighbours = (other for path in documents & whole.nodes.keys() for other in networkx.all_neighbors(whole, path))
    return documents | {other for other in neighbours if other not in knowledge.documents}
