"""What the PyTorch peers share: their data, sparse products and the training loop."""

import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
import torch

from bench.peers.common import load_network, report, save_embedding

warnings.filterwarnings("ignore", message="Sparse")


@dataclass(frozen=True)
class Data:
    names: list[str]
    adjacency: Any
    """Symmetric and binary, in SciPy's CSR form, as `features` is if there are any."""
    features: Any


def load(path: str, split: str) -> Data:
    """A .npz or .mat file, cut down to the training graph in `split` unless that is empty."""
    features, names = None, None
    if path.endswith(".npz"):
        with np.load(path) as arrays:
            adjacency, features = (
                scipy.sparse.csr_matrix(
                    tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr")),
                    shape=arrays[f"{name}_shape"],
                )
                for name in ("adj", "attr")
            )
            names = arrays.get("node_names")
    else:
        adjacency = load_network(path)
    nodes = [str(name) for name in (range(adjacency.shape[0]) if names is None else names)]
    if split:
        row_of = {name: row for row, name in enumerate(nodes)}
        kept, ends = np.unique(np.loadtxt(Path(split) / "train.tsv", str), return_inverse=True)
        nodes, edges = list(kept), tuple(ends.reshape(-1, 2).T)
        adjacency = scipy.sparse.csr_matrix((np.ones(len(edges[0])), edges), (len(nodes),) * 2)
        features = None if features is None else features[[row_of[name] for name in nodes]]
    upper = scipy.sparse.triu(adjacency + adjacency.T, k=1) > 0
    return Data(nodes, (upper + upper.T).astype(np.float32).tocsr(), features)


def dense(matrix: Any) -> Any:
    return torch.from_numpy(matrix.astype(np.float32).toarray())


class Sparse:
    """A constant CSR matrix that keeps its transpose, which torch would make again at each step."""

    def __init__(self, matrix: Any) -> None:
        self.rows, self.columns = (
            torch.sparse_csr_tensor(
                *map(torch.from_numpy, (m.indptr, m.indices, m.data.astype(np.float32))), m.shape
            )
            for m in (matrix.tocsr(), matrix.T.tocsr())
        )

    def __matmul__(self, other: Any) -> Any:
        return SparseProduct.apply(self, other)


class SparseProduct(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, sparse: Sparse, other: Any) -> Any:
        context.sparse = sparse
        return sparse.rows @ other

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return None, context.sparse.columns @ gradient.contiguous()


def row_normalised(matrix: Any) -> Any:
    sums = np.asarray(matrix.sum(axis=1)).ravel()
    return scipy.sparse.diags(1 / np.where(sums > 0, sums, 1)) @ matrix


def convolution(adjacency: Any) -> Sparse:
    loops = adjacency + scipy.sparse.identity(adjacency.shape[0])
    scale = scipy.sparse.diags(np.asarray(loops.sum(axis=1)).ravel() ** -0.5)
    return Sparse(scale @ loops @ scale)


class Weights:
    """Draws from the generator of kit/random.hpp. A peer that makes its parameters in our order
    starts where we do, and most of the luck drops out of the comparison of quality."""

    STEP = np.uint64(0x9E3779B97F4A7C15)

    def __init__(self, seed: int) -> None:
        self.state = self.scramble(self.scramble(np.array([seed], np.uint64) + self.STEP))

    @staticmethod
    def scramble(x: Any) -> Any:
        x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
        x = (x ^ (x >> 27)) * 0x94D049BB133111EB
        return x ^ (x >> 31)

    def glorot(self, rows: int, columns: int) -> Any:
        states = self.state + self.STEP * np.arange(1, rows * columns + 1, dtype=np.uint64)
        self.state = states[-1:]
        signed = (self.scramble(states) >> 11).reshape(rows, columns) * 2.0**-52 - 1
        return torch.from_numpy(signed * (6 / (rows + columns)) ** 0.5).float().requires_grad_()


def adam(
    parameters: Iterable[Any], rate: float, losses: Iterable[Any], weight_decay: float = 0
) -> None:
    """One step for each loss, which `losses` should compute only when it is asked for."""
    optimiser = torch.optim.Adam(parameters, lr=rate, weight_decay=weight_decay, fused=True)
    for loss in losses:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


def measure(
    fit: Callable[..., Any], path: str, split: str, out: str, seed: str, *settings: str
) -> None:
    """Times `fit(data, **settings)`, which returns the node vectors. A setting is NAME=NUMBER."""
    data = load(path, split)
    pairs = (setting.split("=") for setting in settings)
    options = {name: int(text) if text.isdigit() else float(text) for name, text in pairs}
    warm_up = torch.ones(1, requires_grad=True)  # The first optimiser takes seconds to import.
    adam([warm_up], 1, [warm_up.sum()])
    torch.manual_seed(int(seed))
    start = time.perf_counter()
    vectors = fit(data, **options).detach().numpy()
    seconds = time.perf_counter() - start
    save_embedding(out, vectors, data.names)
    report(seconds)
