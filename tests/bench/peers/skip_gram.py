"""Skip-gram on 10 walks of 80 nodes, with window 10, width 128 and 5 negatives.

Arguments: gensim|pecanpy|fastnode2vec|grape GRAPH.mat OUT.npy THREADS P Q
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench.peers.common import load_network, report, save_embedding
from bench.peers.example import load_example

WALKS, LENGTH, WINDOW, DIM = 10, 80, 10, 128

Fit = Callable[[], Any]
"""The work that is timed. It returns a row for each node, in order."""


def with_gensim(network: Any, threads: int, p: float, q: float) -> Fit:
    """Training alone, on uniform walks."""
    if (p, q) != (1, 1):
        raise ValueError("these walks are uniform")
    example, corpus = load_example("gensim_deepwalk"), Path("walks.txt")
    example.write_walks(network, corpus, WALKS, LENGTH, seed=1)
    train: Fit = example.prepare(corpus, DIM, WINDOW, seed=1, threads=threads)
    return train


def with_pecanpy(network: Any, threads: int, p: float, q: float) -> Fit:
    example = load_example("pecanpy_node2vec")
    graph = example.to_graph(network, p, q, seed=1, threads=threads)
    return partial(example.train, graph, DIM, WALKS, LENGTH, WINDOW)


def with_fastnode2vec(network: Any, threads: int, p: float, q: float) -> Fit:
    from fastnode2vec import Graph, Node2Vec

    arcs = [(str(source), str(target)) for source, target in np.transpose(network.nonzero())]
    graph = Graph(arcs, directed=True, weighted=False, verbose=False)
    graph.generate_random_walk(LENGTH, p, q, 0)  # Compiles it.

    def fit() -> Any:
        model = Node2Vec(graph, DIM, LENGTH, WINDOW, p=p, q=q, workers=threads)
        model.train(epochs=WALKS, verbose=False)
        return model.wv[[str(node) for node in range(network.shape[0])]]

    return fit


def with_grape(network: Any, _threads: int, p: float, q: float) -> Fit:
    example = load_example("grape_node2vec")
    graph = example.to_graph(network)
    return partial(example.train, graph, DIM, p, q, WALKS, LENGTH, WINDOW, seed=42)


def main(library: str, graph: str, out: str, threads: str, p: str, q: str) -> None:
    prepare = {
        "gensim": with_gensim,
        "pecanpy": with_pecanpy,
        "fastnode2vec": with_fastnode2vec,
        "grape": with_grape,
    }[library]
    fit = prepare(load_network(graph), int(threads), float(p), float(q))
    start = time.perf_counter()
    vectors = fit()
    seconds = time.perf_counter() - start
    save_embedding(out, vectors)
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
