"""The protocol's EigenPro evaluator in PyTorch, on unit rows and a split that nebench wrote.

Arguments: EMBEDDING.npy SPLIT SOLVER. The solver `dense` damps up to 1000 directions of a full
eigendecomposition; `subspace` damps up to 160 from a randomised one, as nebench does.
"""

import sys
import time
from pathlib import Path
from typing import Any

import torch

from bench.peers.common import load_embedding, load_table, report

BANDWIDTHS = [8, 4, 2, 1, 0.5, 0.25, 0.125]
DAMPING = 0.95


def gaussian(points: Any, centres: Any, bandwidth: float) -> Any:
    half_squares = (points.square().sum(1, keepdim=True) + centres.square().sum(1)).div_(2)
    exponents = torch.addmm(half_squares, points, centres.T, beta=-1).div_(bandwidth**2)
    return exponents.clamp_(-40, 0).exp_()


def leading_pairs(kernel: Any, solver: str) -> tuple[Any, Any]:
    if solver == "dense":
        values, vectors = torch.linalg.eigh(kernel)
        return values.flip(0)[:1000], vectors.flip(1)[:, :1000]
    basis = torch.randn(len(kernel), 192)
    for _ in range(2):
        basis = torch.linalg.qr(kernel @ basis).Q
    values, vectors = torch.linalg.eigh(basis.T @ (kernel @ basis))
    return values.flip(0)[:160], basis @ vectors.flip(1)[:, :160]


def fit(kernel: Any, targets: Any, epochs: int, solver: str) -> Any:
    sample = min(len(kernel), 2000)
    values, vectors = leading_pairs(kernel[:sample, :sample], solver)
    last = max(5, int((values > sample ** (1 - 1 / DAMPING)).sum()) - 1) - 1
    vectors = vectors[:, :last]
    projections = kernel[:, :sample] @ vectors
    directions = vectors * (1 - (values[last] / values[:last]) ** DAMPING) / values[:last]
    diagonal = 1 - float(vectors.square().sum(1).min())
    top = float(values[0] ** (1 - DAMPING) * values[last] ** DAMPING) / sample
    critical = diagonal / top + 1
    size = int(min(critical, sample))
    step = 1 / diagonal if size < critical else 1.98 / (diagonal + (size - 1) * top)

    weights = torch.zeros_like(targets)
    for _ in range(epochs):
        for batch in torch.randperm(len(kernel)).split(size):
            errors = kernel[batch] @ weights - targets[batch]
            weights.index_add_(0, batch, errors, alpha=-step)
            weights[:sample].addmm_(directions, projections[batch].T @ errors, alpha=step)
    return weights


def f1_scores(scores: Any, truth: Any) -> tuple[float, float]:
    """Micro and macro. Gives a node with k labels its k best-scoring ones."""
    predicted = scores.argsort(1, descending=True).argsort(1) < truth.sum(1, keepdim=True)
    hits, mentions = 2 * (predicted * truth).sum(0), predicted.sum(0) + truth.sum(0)
    return float(hits.sum() / mentions.sum()), float((hits / mentions.clamp(min=1)).mean())


def main(embedding: str, split: Path, solver: str) -> None:
    vectors, row_of = load_embedding(embedding)
    table = load_table(split / "nodes.tsv")
    columns = {label: index for index, label in enumerate(sorted({row[1] for row in table}))}
    truth = torch.zeros(len(vectors), len(columns))
    truth[[row_of[row[0]] for row in table], [columns[row[1]] for row in table]] = 1
    train, test = (
        list(dict.fromkeys(row_of[row[0]] for row in table if row[2] == part))
        for part in ("train", "test")
    )
    torch.manual_seed(1)

    start = time.perf_counter()
    unit = torch.nn.functional.normalize(torch.from_numpy(vectors))
    points = (unit - unit[train[:200]].median(0).values) / torch.pdist(unit[train[:200]]).median()

    def score(fitted: list[int], tested: list[int], width: float, epochs: int) -> tuple[float, ...]:
        centres = points[fitted]
        weights = fit(gaussian(centres, centres, width), truth[fitted], epochs, solver)
        return f1_scores(gaussian(points[tested], centres, width) @ weights, truth[tested])

    held = -(-len(train) // 5)
    best = max(BANDWIDTHS, key=lambda width: score(train[held:], train[:held], width, 10)[0])
    micro, macro = score(train, test, best, 20)
    report(time.perf_counter() - start, micro_f1=micro, macro_f1=macro)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
