"""Sorting the documents of the graph for its picture: by owner, and each followed by what it replaced."""

from collections import defaultdict
from typing import NamedTuple

from sayso.documents.knowledge.graph import EdgeKind, Graph, Node
from sayso.documents.knowledge.vocabulary import Role

KNOWN_ROLES = (Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL)  # in the order that they are drawn

_ROLE_ORDER = (*KNOWN_ROLES, Role.UNKNOWN)
_NO_OWNER = ""

Lineage = list[str]  # the ids of a document and of all that it replaced


class OwnerGroup(NamedTuple):
    owner: Node | None
    lineages: list[Lineage]


class GraphIndex:
    """A graph whose nodes and edges can be looked up by id."""

    def __init__(self, graph: Graph) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self.documents = [node for node in graph.nodes if node.role]
        self._targets: dict[tuple[str, EdgeKind], list[str]] = defaultdict(list)
        self._sources: dict[tuple[str, EdgeKind], list[str]] = defaultdict(list)
        for source, kind, target in graph.edges:
            self._targets[source, kind].append(target)
            self._sources[target, kind].append(source)

    def targets(self, node_id: str, kind: EdgeKind) -> list[str]:
        """Return where the edges of one kind lead from a node."""
        return self._targets[node_id, kind]

    def sources(self, node_id: str, kind: EdgeKind) -> list[str]:
        """Return from where the edges of one kind lead to a node."""
        return self._sources[node_id, kind]

    def owner_of(self, document_id: str) -> str:
        owners = self.sources(document_id, "owns")
        return owners[0] if owners else _NO_OWNER


def group_by_owner(index: GraphIndex) -> list[OwnerGroup]:
    """Return a group for each owner, in which every document appears once. Documents that stand alone come last."""

    def drawing_order(document: Node) -> tuple[bool, int]:
        is_superseded = bool(index.sources(document.id, "supersedes"))
        return is_superseded, _ROLE_ORDER.index(document.role or Role.UNKNOWN)

    by_owner: dict[str, list[Lineage]] = {node.id: [] for node in index.nodes.values() if node.kind == "owner"}
    seen: set[str] = set()
    for head in sorted(index.documents, key=drawing_order):
        if head.id not in seen:
            by_owner.setdefault(index.owner_of(head.id), []).append(_lineage(index, head.id, seen))
    return [
        OwnerGroup(owner=index.nodes.get(owner_id), lineages=sorted(lineages, key=lambda lineage: len(lineage) == 1))
        for owner_id, lineages in by_owner.items()
    ]


def _lineage(index: GraphIndex, head: str, seen: set[str]) -> Lineage:
    """Return a document and, depth first, all that it replaced. Each is added to `seen`, and taken only once."""
    owner = index.owner_of(head)
    lineage = []
    stack = [head]
    while stack:
        current = stack.pop()
        if current in seen:
            continue
        seen.add(current)
        lineage.append(current)
        # A second successor of the same document stays close by.
        stack += [other for other in index.sources(current, "supersedes") if index.owner_of(other) == owner]
        stack += reversed(index.targets(current, "supersedes"))
    return lineage
