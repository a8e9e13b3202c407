"""The neural methods in PyTorch. Arguments: FUNCTION DATA SPLIT OUT.npy SEED NAME=NUMBER..."""

import math
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, prelu, softplus

from bench.peers.example import load_example
from bench.peers.torch_common import (
    Data,
    Draws,
    Sparse,
    adam,
    convolution,
    dense,
    measure,
    row_normalised,
)


def balanced_loss(logits: Any, target: Any, ones: float) -> Any:
    zeros = target.numel() - ones
    mean = binary_cross_entropy_with_logits(logits, target, pos_weight=torch.tensor(zeros / ones))
    return mean * target.numel() / (2 * zeros)


def with_loops(data: Data) -> Any:
    return dense(data.adjacency).fill_diagonal_(1)


def sample(mean: Any, log: Any, draws: Draws) -> tuple[Any, Any]:
    """A draw, and the divergence from the prior."""
    divergence = (mean**2 + (2 * log).exp() - 1 - 2 * log).sum() / 2
    return mean + log.exp() * draws.normal_like(mean), divergence


def autoencoder(data: Data, dim: int, hidden: int, epochs: int, *, variational: bool) -> Any:
    smooth, x, target = convolution(data.adjacency), Sparse(data.features), with_loops(data)
    draws = Draws(torch.initial_seed())
    first, second = draws.glorot(data.features.shape[1], hidden), draws.glorot(hidden, dim)
    third = draws.glorot(hidden, dim)

    def loss() -> Any:
        h = (smooth @ (x @ first)).relu()
        z, divergence = smooth @ (h @ second), 0
        if variational:
            z, divergence = sample(z, smooth @ (h @ third), draws)
        return balanced_loss(z @ z.T, target, data.adjacency.nnz) + divergence / target.numel()

    adam([first, second, third], 0.01, (loss() for _ in range(epochs)))
    return smooth @ ((smooth @ (x @ first)).relu() @ second)


def pyg_vgae(data: Data, **settings: int) -> Any:
    return load_example("pyg_vgae").embed(data.adjacency, data.features, **settings).embedding


def an2vec(data: Data, dim: int, overlap: int, hidden: int, epochs: int) -> Any:
    """With the shallow decoder, Bernoulli features and full overlap."""
    assert overlap == dim
    smooth, target, raw = convolution(data.adjacency), with_loops(data), dense(data.features)
    x, means = Sparse(data.features), raw.mean(1, keepdim=True)
    lengths = (raw - means).norm(dim=1, keepdim=True)
    draws = Draws(torch.initial_seed())
    first, heads = draws.glorot(raw.shape[1], hidden), [draws.glorot(hidden, dim) for _ in range(4)]
    draws.bits(1)  # The seed of the input's noise, of which there is none.
    decoder = [draws.glorot(dim, hidden), draws.glorot(raw.shape[1], hidden)]

    def encode() -> tuple[Any, Any]:
        h = smooth @ (smooth @ ((x @ first - means * first.sum(0)) / lengths)).relu()
        return (h @ heads[0] + h @ heads[2]) / 2, (h @ heads[1] + h @ heads[3]) / 2

    def loss() -> Any:
        z, divergence = sample(*encode(), draws)
        links = balanced_loss(z @ z.T, target, data.adjacency.nnz)
        words = balanced_loss((z @ decoder[0]).relu() @ decoder[1].T, raw, data.features.nnz)
        decay = sum((weights**2).sum() for weights in decoder)
        return (links + words) / math.log(2) + 1e-3 * divergence / z.numel() + 1e-5 * decay

    adam([first, *heads, *decoder], 0.01, (loss() for _ in range(epochs)))
    return encode()[0]


def dgi(data: Data, dim: int, epochs: int, patience: int) -> Any:
    assert patience == 0
    smooth, x = convolution(data.adjacency), Sparse(row_normalised(data.features))
    draws = Draws(torch.initial_seed())
    weights, bilinear = draws.glorot(data.features.shape[1], dim), draws.glorot(dim, dim)
    biases, threshold = torch.zeros(dim, requires_grad=True), torch.zeros(1, requires_grad=True)
    slope = torch.tensor([0.25], requires_grad=True)

    def encode(projected: Any) -> Any:
        return prelu(smooth @ projected + biases, slope)

    def loss() -> Any:
        projected = x @ weights
        real = encode(projected)
        fake = encode(projected.index_select(0, torch.randperm(len(real))))
        probe = bilinear @ real.mean(0).sigmoid()
        return (softplus(-real @ probe - threshold) + softplus(fake @ probe + threshold)).mean() / 2

    adam([weights, bilinear, biases, threshold, slope], 1e-3, (loss() for _ in range(epochs)))
    return encode(x @ weights)


def sdne(
    data: Data,
    dim: int,
    hidden: int,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    alpha: float,
    beta: float,
    weight_decay: float,
) -> Any:
    nodes = len(data.names)
    widths = [nodes, hidden, dim, hidden, nodes]
    draws, order = Draws(torch.initial_seed()), list(range(nodes))
    weights = [draws.glorot(widths[k], widths[k + 1]) for k in range(3)]
    weights.append(
        draws.glorot(nodes, hidden + 1).detach()[:, :hidden].T.contiguous().requires_grad_()
    )
    biases = [torch.zeros(width, requires_grad=True) for width in widths[1:]]

    def layers(values: Any, first: int) -> Any:
        for k in (first, first + 1):
            values = (values @ weights[k] + biases[k]).sigmoid()
        return values

    def loss(batch: Any) -> Any:
        rows = data.adjacency[batch.numpy()]
        codes, target = layers(Sparse(rows), 0), dense(rows)
        errors = (layers(codes, 2) - target) * (1 + (beta - 1) * target)
        sources, targets = target[:, batch].nonzero().T
        return (errors**2).sum() + alpha * ((codes[sources] - codes[targets]) ** 2).sum()

    batches = (batch for _ in range(epochs) for batch in draws.shuffled(order).split(batch_size))
    adam(weights + biases, learning_rate, map(loss, batches), weight_decay)
    return layers(Sparse(data.adjacency), 0)


def wys(data: Data, dim: int, window: int, epochs: int) -> Any:
    nodes, adjacency = len(data.names), dense(data.adjacency)
    step, non_edges = Sparse(row_normalised(data.adjacency)), 1 - adjacency
    powers = torch.empty(window, nodes, nodes)
    powers[0] = step.rows.to_dense()
    for k in range(1, window):
        powers[k] = step.rows @ powers[k - 1]
    visits = powers.mul_(80 * nodes * adjacency.sum(1, keepdim=True)).view(window, -1)
    left, right = (torch.empty(nodes, dim).uniform_(-0.1, 0.1).requires_grad_() for _ in range(2))
    logits = torch.ones(window, requires_grad=True)
    for epoch in range(epochs):
        scores = (left @ right.T).view(-1)
        expected = logits.softmax(0) @ visits
        loss = (expected @ softplus(-scores) + non_edges.view(-1) @ softplus(scores)) / nodes**2
        loss = loss + 0.1 * (logits**2).mean() + 1e-6 * ((left**2).mean() + (right**2).mean())
        tables = (left, right, logits)
        for table, gradient in zip(tables, torch.autograd.grad(loss, tables), strict=True):
            relative = (gradient.abs() / (table.data.abs() + 1e-5)).mean() + 1e-5
            table.data -= 0.2 * (1 - 0.99 * epoch / epochs) / relative * gradient
    return left


def graphsage(data: Data, dim: int, hidden: int, walks: int, learning_rate: float) -> Any:
    """Without features. As in PyG's loaders, a batch computes each node once. Neighbours are drawn
    with replacement where there are too many, which is the cheaper way."""
    graph, nodes = data.adjacency, len(data.names)
    degrees, random = np.diff(graph.indptr), np.random.default_rng(torch.initial_seed())
    draws = Draws(torch.initial_seed())
    weights = [
        draws.glorot(*shape) for shape in [(nodes, hidden // 2)] * 2 + [(hidden, dim // 2)] * 2
    ]

    def sampled_means(rows: Any, fan_out: int) -> Any:
        counts = np.minimum(degrees[rows], fan_out)
        offsets = np.concatenate([[0], counts.cumsum()])
        places = np.arange(offsets[-1]) - offsets[:-1].repeat(counts)
        sizes = degrees[rows].repeat(counts)
        places = np.where(sizes > fan_out, (random.random(len(sizes)) * sizes).astype(int), places)
        columns = graph.indices[graph.indptr[rows].repeat(counts) + places]
        shares = 1 / counts.repeat(counts).astype(np.float32)
        return scipy.sparse.csr_matrix((shares, columns, offsets), (len(rows), nodes))

    def encode(targets: Any, fan_out: int, second_fan_out: int) -> Any:
        means = sampled_means(targets, fan_out)
        reached, numbers = np.unique(np.concatenate([targets, means.indices]), return_inverse=True)
        own, others = np.split(numbers, [len(targets)])
        means = scipy.sparse.csr_matrix(
            (means.data, others, means.indptr), (len(own), len(reached))
        )
        below = Sparse(sampled_means(reached, second_fan_out)) @ weights[1]
        h = torch.cat([rows_of(weights[0], reached), below], 1).relu()
        return normalize(
            torch.cat([rows_of(h, own) @ weights[2], Sparse(means) @ h @ weights[3]], 1)
        )

    def rows_of(matrix: Any, rows: Any) -> Any:
        return matrix.index_select(0, torch.from_numpy(rows))

    def losses() -> Iterator[Any]:
        starts = at = np.flatnonzero(degrees).repeat(walks)
        steps = []
        for _ in range(4):
            at = graph.indices[graph.indptr[at] + random.integers(degrees[at])]
            steps.append(np.stack([starts, at], 1))
        pairs = random.permutation(np.concatenate(steps))
        noise = np.cumsum(degrees**0.75)
        for batch in np.split(pairs, range(512, len(pairs), 512)):
            ends = batch[batch[:, 0] != batch[:, 1]].T
            drawn = noise.searchsorted(random.random(20) * noise[-1])
            targets, numbers = np.unique(np.concatenate([*ends, drawn]), return_inverse=True)
            u, v, w = rows_of(encode(targets, 10, 25), numbers).split([len(ends[0])] * 2 + [20])
            yield (softplus(-(u * v).sum(1)) + softplus(u @ w.T).sum(1)).mean()

    adam(weights, learning_rate, losses())
    return encode(np.arange(nodes), nodes, nodes)


if __name__ == "__main__":
    if sys.argv[1] == "pyg_vgae":
        load_example("pyg_vgae")  # It takes seconds, which must not be timed.
    gae, vgae = (partial(autoencoder, variational=flag) for flag in (False, True))
    measure(globals()[sys.argv[1]], *sys.argv[2:])
