"""karateclub's M-NMF, which is another model of the same cost. Arguments: GRAPH.mat OUT.npy"""

import importlib
import importlib.util
import sys
import time
from typing import Any

import networkx as nx

from bench.peers.common import load_network, report, save_embedding


def import_alone(name: str) -> Any:
    """Imports a module without running its packages, which import every other method's needs."""
    parts = name.split(".")
    for depth in range(1, len(parts)):
        spec = importlib.util.find_spec(".".join(parts[:depth]))
        if spec is not None:
            sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return importlib.import_module(name)


def main(graph: str, out: str) -> None:
    network = load_network(graph)
    edges = nx.empty_graph(network.shape[0])
    edges.add_edges_from(zip(*(ends.tolist() for ends in network.nonzero()), strict=True))
    mnmf = import_alone("karateclub.community_detection.overlapping.mnmf")
    model = mnmf.MNMF(dimensions=128, clusters=10, iterations=200)
    start = time.perf_counter()
    model.fit(edges)
    seconds = time.perf_counter() - start
    save_embedding(out, model.get_embedding())
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
