"""Skip-gram on 10 walks of 80 nodes, with window 10, width 128 and 5 negatives.

Arguments: gensim|pecanpy|fastnode2vec|grape GRAPH.mat OUT.npy THREADS P Q
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from bench.peers.common import load_network, report, save_embedding

WALKS, LENGTH, WINDOW, DIM, NEGATIVES = 10, 80, 10, 128, 5
FIRST_RATE, LAST_RATE = 0.025, 0.0001

Fit = Callable[[], Any]
"""The work that is timed. It returns a row for each node, in order."""


def with_gensim(network: Any, threads: int, p: float, q: float) -> Fit:
    """Training alone, on uniform walks, from a file: gensim's fastest way with several threads."""
    from gensim.models import Word2Vec

    if (p, q) != (1, 1):
        raise ValueError("these walks are uniform")
    random = np.random.default_rng(1)
    nodes = network.shape[0]
    steps = [np.concatenate([random.permutation(nodes) for _ in range(WALKS)])]
    while len(steps) < LENGTH:
        arcs = random.integers(network.indptr[steps[-1]], network.indptr[steps[-1] + 1])
        steps.append(network.indices[arcs])
    np.savetxt("walks.txt", np.transpose(steps), fmt="%d")
    model = Word2Vec(
        vector_size=DIM,
        window=WINDOW,
        negative=NEGATIVES,
        sg=1,
        sample=0,
        min_count=0,
        workers=threads,
        # From a file, each worker measures its progress against the whole corpus, so the rate
        # would fall only part of the way. This makes it end where it does on one thread.
        min_alpha=FIRST_RATE - threads * (FIRST_RATE - LAST_RATE),
    )
    model.build_vocab(corpus_file="walks.txt")

    def fit() -> Any:
        model.train(corpus_file="walks.txt", total_words=model.corpus_total_words, epochs=1)
        return model.wv[[str(node) for node in range(nodes)]]

    return fit


def with_pecanpy(network: Any, threads: int, p: float, q: float) -> Fit:
    from pecanpy.pecanpy import SparseOTF

    np.savez("graph.npz", data=network.data, indptr=network.indptr, indices=network.indices)
    graph = SparseOTF(p=p, q=q, workers=threads)
    graph.read_npz("graph.npz", weighted=False, implicit_ids=True)
    return lambda: graph.embed(dim=DIM, num_walks=WALKS, walk_length=LENGTH, window_size=WINDOW)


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
    """Its threads come from the environment. It scores better at its own rate than at 0.025."""
    from embiggen.embedders import Node2VecSkipGramEnsmallen
    from ensmallen import Graph

    np.savetxt("arcs.tsv", np.transpose(network.nonzero()), fmt="%d", delimiter="\t")
    graph = Graph.from_csv(
        edge_path="arcs.tsv",
        edge_list_separator="\t",
        edge_list_header=False,
        edge_list_numeric_node_ids=True,
        sources_column_number=0,
        destinations_column_number=1,
        number_of_nodes=network.shape[0],
        directed=False,
    )
    model = Node2VecSkipGramEnsmallen(
        embedding_size=DIM,
        epochs=1,
        iterations=WALKS,
        walk_length=LENGTH,
        window_size=WINDOW,
        number_of_negative_samples=NEGATIVES,
        return_weight=1 / p,
        explore_weight=1 / q,
        verbose=False,
    )
    return lambda: model.fit_transform(graph, return_dataframe=False).get_all_node_embedding()[0]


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
