"""The seven node heuristics. Arguments: networkx|networkit GRAPH.mat OUT.npy"""

import sys
import time
from typing import Any

import numpy as np

from bench.peers.common import load_network, report, save_embedding


def with_networkx(network: Any) -> tuple[float, list[Any]]:
    import networkx as nx

    graph = nx.from_scipy_sparse_array(network)
    start = time.perf_counter()
    eccentricity: dict[int, int] = {}
    for component in nx.connected_components(graph):
        eccentricity |= nx.eccentricity(graph.subgraph(component).copy())
    columns = [
        dict(graph.degree),
        nx.pagerank(graph, alpha=0.85),
        nx.clustering(graph),
        *nx.hits(graph),
        nx.average_neighbor_degree(graph),
        eccentricity,
    ]
    return time.perf_counter() - start, [[column[node] for node in graph] for column in columns]


def with_networkit(network: Any) -> tuple[float, list[Any]]:
    import networkit as nk

    graph = nk.Graph(network.shape[0])
    for source, target in zip(*network.nonzero(), strict=True):
        if source < target:
            graph.addEdge(source, target)
    start = time.perf_counter()
    degree = np.array(nk.centrality.DegreeCentrality(graph).run().scores())
    hub = nk.centrality.EigenvectorCentrality(graph).run().scores()  # HITS, when undirected.
    distances = nk.distance.APSP(graph).run().getDistances(asarray=True)
    columns = [
        degree,
        nk.centrality.PageRank(graph, damp=0.85).run().scores(),
        nk.centrality.LocalClusteringCoefficient(graph, turbo=True).run().scores(),
        hub,
        hub,
        network @ degree / np.maximum(degree, 1),
        distances.max(axis=1, where=distances < len(degree), initial=0),
    ]
    return time.perf_counter() - start, columns


def main(library: str, graph: str, out: str) -> None:
    compute = {"networkx": with_networkx, "networkit": with_networkit}[library]
    seconds, columns = compute(load_network(graph))
    values = np.array(columns, dtype=float).T
    low, median, high = np.percentile(values, [25, 50, 75], axis=0)
    save_embedding(out, (values - median) / np.where(high > low, high - low, 1))
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
