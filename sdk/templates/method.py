import numpy as np
from scipy.sparse import csr_matrix


def embed(graph: csr_matrix, seed: int, dim: int = 128, steps: int = 4) -> np.ndarray:
    """Random vectors, averaged over the neighbours until close nodes have close vectors."""
    vectors = np.random.default_rng(seed).standard_normal((graph.shape[0], dim))
    for _ in range(steps):
        vectors += graph @ vectors
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
