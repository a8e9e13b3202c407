"""node2vec with PecanPy. Needs: pip install pecanpy"""

from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from pecanpy.pecanpy import SparseOTF

import nebench


def to_graph(adjacency: Any, p: float, q: float, seed: int, threads: int) -> Any:
    graph = SparseOTF(p=p, q=q, workers=threads, random_state=seed)
    with NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, data=adjacency.data, indptr=adjacency.indptr, indices=adjacency.indices)
        graph.read_npz(file.name, weighted=True, implicit_ids=True)
    return graph


def train(graph: Any, dim: int, walks: int, walk_length: int, window: int) -> Any:
    return graph.embed(dim=dim, num_walks=walks, walk_length=walk_length, window_size=window)


@nebench.method(weighted=True)
def embed(
    adjacency: Any,
    dim: int = 128,
    p: float = 1,
    q: float = 1,
    walks: int = 10,
    walk_length: int = 80,
    window: int = 10,
    seed: int = 1,
    threads: int = 1,
) -> Any:
    return train(to_graph(adjacency, p, q, seed, threads), dim, walks, walk_length, window)
