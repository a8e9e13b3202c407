"""Factorisation methods as formulas in NumPy and SciPy. Arguments: METHOD GRAPH.mat OUT.npy

All work in single precision and stop at our solvers' tolerance, so that neither side does less.
The graph must be connected.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import scipy.special
from scipy.sparse.linalg import eigsh, svds

from bench.peers.common import load_network, report, save_embedding

DIM = 128
TOLERANCE = 1e-4
RANDOM = np.random.default_rng(1)


def degrees(graph: Any) -> Any:
    return np.asarray(graph.sum(axis=1)).ravel()


def scaled_rows(factors: Any, matrix: Any) -> Any:
    return scipy.sparse.diags(factors) @ matrix


def unit_rows(vectors: Any) -> Any:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def top_of_spectrum(graph: Any, count: int) -> tuple[Any, Any]:
    """The largest eigenpairs of the normalised adjacency matrix, rising."""
    scale = degrees(graph) ** -0.5
    normalised = scaled_rows(scale, graph) @ scipy.sparse.diags(scale)
    # ARPACK's tolerance is relative to each eigenvalue, and ours to its distance from 1.
    shifted = normalised - scipy.sparse.identity(len(scale), dtype=np.float32)
    values, vectors = eigsh(shifted, count, which="LA", tol=TOLERANCE)
    return values + 1, vectors


def eigenmaps(graph: Any) -> Any:
    return scaled_rows(degrees(graph) ** -0.5, top_of_spectrum(graph, DIM + 1)[1][:, :-1])


def spectral(graph: Any) -> Any:
    return top_of_spectrum(graph, DIM)[1]


def hope(graph: Any) -> Any:
    """Ranks the eigenvalues before the Katz map, which spares the peer from finding any extra."""
    values, vectors = eigsh(graph, DIM, which="LM", tol=TOLERANCE)
    decayed = 0.5 * values / values.max()
    return vectors * np.sqrt(np.abs(decayed / (1 - decayed)))


def grarep(graph: Any, steps: int = 4) -> Any:
    walk = scaled_rows(1 / degrees(graph), graph)
    power = walk.toarray()
    parts = []
    for step in range(steps):
        if step > 0:
            power = walk @ power
        matrix = power * (len(power) / power.sum(axis=0))
        np.log(np.maximum(matrix, 1, out=matrix), out=matrix)
        operand = scipy.sparse.csr_matrix(matrix) if step == 0 else matrix
        left, values, _ = svds(operand, DIM // steps, tol=TOLERANCE**0.5)  # It squares `tol`.
        parts.append(unit_rows(left * np.sqrt(values)))
    return np.hstack(parts)


def propagated(graph: Any, start: Any, order: int = 10, mu: float = 0.2, theta: float = 0.5) -> Any:
    identity = scipy.sparse.identity(len(start), dtype=np.float32)
    looped = graph + identity
    shifted = (1 - mu) * identity - scaled_rows(1 / degrees(looped), looped)
    terms = [start, shifted @ (shifted @ start) / 2 - start]
    while len(terms) < order:
        terms.append(shifted @ (shifted @ terms[-1]) - 2 * terms[-1] - terms[-2])
    weights = [(2 if i else 1) * (-1) ** i * scipy.special.iv(i, theta) for i in range(order)]
    smooth = sum(float(weight) * term for weight, term in zip(weights, terms, strict=True))
    left, values, _ = np.linalg.svd(looped @ (start - smooth), full_matrices=False)
    return unit_rows(left * np.sqrt(values))


def sign_sketch(nodes: int, width: int) -> tuple[Any, Any]:
    """The nodes that a sparse sign matrix touches, and its transpose on those nodes."""
    drawn = np.concatenate([RANDOM.choice(nodes, 8, replace=False) for _ in range(width)])
    touched, positions = np.unique(drawn, return_inverse=True)
    signs = RANDOM.choice(np.array([-1, 1], np.float32), len(drawn))
    return touched, scipy.sparse.csr_matrix((signs, positions, np.arange(0, len(drawn) + 1, 8)))


def sketchne(graph: Any, window: int = 10, rank: int = 256) -> Any:
    values, vectors = top_of_spectrum(graph, rank)
    filtered = np.maximum(sum(values**step for step in range(1, window + 1)) / window, 0)
    factor = scaled_rows(degrees(graph) ** -0.5, vectors) * np.sqrt(filtered * graph.sum())

    def entries(rows: Any, columns: Any) -> Any:
        block = rows @ columns.T
        return np.log(np.maximum(block, 1, out=block), out=block)

    touched, first = sign_sketch(len(factor), DIM + 100)
    basis = np.linalg.qr((first @ entries(factor[touched], factor)).T).Q
    touched, second = sign_sketch(len(factor), DIM + 1000)
    rows = factor[touched]
    inverse = np.linalg.pinv(second @ basis[touched])
    core = inverse @ (second @ (second @ entries(rows, rows)).T) @ inverse.T
    left, values, _ = np.linalg.svd(core)
    return propagated(graph, basis @ (left * np.sqrt(values))[:, :DIM])


def fastrp(graph: Any) -> Any:
    nodes = graph.shape[0]
    projection = scipy.sparse.random(nodes, DIM, nodes**-0.5, dtype=np.float32, rng=RANDOM)
    projection.data = np.sign(projection.data - 0.5)
    walk = scaled_rows(1 / degrees(graph), graph)
    current = (walk @ scaled_rows(degrees(graph) ** -0.628, projection)).toarray()
    total = np.zeros_like(current)
    for weight in (0, 7.81, 45.28):
        current = walk @ current
        if weight > 0:
            total += weight * unit_rows(current)
    return (total - total.mean(axis=0)) / total.std(axis=0)


METHODS: dict[str, Callable[[Any], Any]] = {
    method.__name__: method for method in (eigenmaps, spectral, hope, grarep, sketchne, fastrp)
}


def main(method: str, graph: str, out: str) -> None:
    network = load_network(graph).astype(np.float32)
    start = time.perf_counter()
    vectors = METHODS[method](network)
    seconds = time.perf_counter() - start
    save_embedding(out, vectors)
    report(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
