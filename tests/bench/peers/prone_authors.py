"""The ProNE authors' Python, the fit alone. Arguments: CHECKOUT GRAPH.mat OUT.npy"""

import importlib
import sys
import time

from bench.peers.common import load_network, report, save_embedding


def main(checkout: str, graph: str, out: str) -> None:
    sys.path.insert(0, checkout)
    prone = importlib.import_module("proNE").ProNE
    network = load_network(graph).sign()
    model = prone.__new__(prone)  # Its constructor only reads an edge list.
    model.dimension = 128
    model.node_number = network.shape[0]
    start = time.perf_counter()
    factors = model.pre_factorization(network, network)
    vectors = model.chebyshev_gaussian(network, factors, order=10, mu=0.2, s=0.5)
    seconds = time.perf_counter() - start
    save_embedding(out, vectors)
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
