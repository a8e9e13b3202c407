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
import xxhash

from bench.peers.common import load_network, report, save_embedding

warnings.filterwarnings("ignore", message="Sparse")


@dataclass(frozen=True)
class Data:
    names: list[str]
    adjacency: Any
    """Symmetric and binary, in SciPy's CSR form, as `features` is if there are any."""
    features: Any


def load(path: str, split: str) -> Data:
    """A .npz or .mat file, cut down to the training graph in `split` unless that is empty. The
    nodes are in nebench's order, which is that of their names' hashes."""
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
    in_file = range(adjacency.shape[0]) if names is None else names
    file_row = {str(name): row for row, name in enumerate(in_file)}
    ends = np.loadtxt(Path(split) / "train.tsv", str) if split else np.array(list(file_row))
    ordered = sorted(set(ends.flat), key=lambda name: xxhash.xxh3_64_intdigest(name.encode()))
    nodes = {name: row for row, name in enumerate(ordered)}
    rows = [file_row[name] for name in nodes]
    adjacency, features = adjacency[rows][:, rows], None if features is None else features[rows]
    if split:
        edges = np.vectorize(nodes.get)(ends)
        adjacency = scipy.sparse.csr_matrix((np.ones(len(edges)), tuple(edges.T)), adjacency.shape)
    upper = scipy.sparse.triu(adjacency + adjacency.T, k=1) > 0
    return Data(list(nodes), (upper + upper.T).astype(np.float32).tocsr(), features)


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


class Draws:
    """The random numbers of kit/random.hpp. A peer that draws them in our order trains the same
    model, so that luck drops out of the comparison of quality."""

    STEP = np.uint64(0x9E3779B97F4A7C15)
    PIECE = 8192

    def __init__(self, seed: Any, stream: int = 0) -> None:
        start = self.scramble(np.array([seed], np.uint64) + self.STEP)
        self.state = self.scramble(start + np.array([stream], np.uint64) * self.STEP)

    @staticmethod
    def scramble(x: Any) -> Any:
        x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
        x = (x ^ (x >> 27)) * 0x94D049BB133111EB
        return x ^ (x >> 31)

    def bits(self, count: int) -> Any:
        states = self.state + self.STEP * np.arange(1, count + 1, dtype=np.uint64)
        self.state = states[-1:]
        return self.scramble(states)

    def glorot(self, rows: int, columns: int) -> Any:
        signed = (self.bits(rows * columns) >> 11).reshape(rows, columns) * 2.0**-52 - 1
        return torch.from_numpy(signed * (6 / (rows + columns)) ** 0.5).float().requires_grad_()

    def normal_like(self, shape: Any) -> Any:
        seed, pieces = self.bits(1)[0], []
        for first in range(0, shape.numel(), self.PIECE):
            size = min(self.PIECE, shape.numel() - first)
            bits = Draws(seed, first // self.PIECE).bits((size + 1) // 2)
            radius = np.sqrt(-2 * np.log(((bits >> 40) + 1).astype(np.float32) * 2.0**-24))
            angle = bits.astype(np.int32).astype(np.float32) * (2.0**-31 * np.pi)
            pieces += [radius * np.cos(angle), (radius * np.sin(angle))[: size // 2]]
        return torch.from_numpy(np.concatenate(pieces)).view_as(shape)

    def shuffled(self, items: list[int]) -> Any:
        """Also shuffles `items` in place."""
        sizes = range(len(items), 1, -1)
        for left, bits in zip(sizes, self.bits(len(sizes)).tolist(), strict=True):
            other = bits * left >> 64
            items[left - 1], items[other] = items[other], items[left - 1]
        return torch.tensor(items)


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
