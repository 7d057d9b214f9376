"""Finding the cycles among documents that point at each other."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter


def find_cycles(edges: Collection[tuple[str, str]]) -> list[list[str]]:
    """Return one way round each group of nodes that all reach each other, starting at the group's first node."""
    if _is_acyclic(edges):
        return []

    # Importing networkx is slow, and there is hardly ever a cycle.
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(edges))
    all_cycles = []
    for members in networkx.strongly_connected_components(graph):
        group = graph.subgraph(members)
        if group.number_of_edges():
            steps = networkx.find_cycle(group, min(group))
            all_cycles.append([start for start, *_ in steps])
    return sorted(all_cycles)


def _is_acyclic(edges: Collection[tuple[str, str]]) -> bool:
    order: TopologicalSorter[str] = TopologicalSorter()
    for start, end in edges:
        order.add(start, end)
    try:
        order.prepare()
    except CycleError:
        return False
    return True
