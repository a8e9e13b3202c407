"""The classifier grids. Both sides get the same DeepWalk embedding and the same split."""

from pathlib import Path

from bench.row import Peer, Row, Side
from bench.rows.neural import TORCH
from bench.workspace import SCIENTIFIC, Measurement, Workspace

DATASET = "ppi"


def embedding(workspace: Workspace, split: Path | None = None) -> Path:
    path = workspace.scratch / "deepwalk.npy"
    if not path.exists():
        on_split = ["--split", split] if split else []
        workspace.nebench("embed", "deepwalk", DATASET, "-o", path, "--threads", 1, *on_split)
    return path


def our_nodes(evaluator: str) -> Side:
    def run(workspace: Workspace, threads: int) -> Measurement:
        arguments = ("--evaluator", evaluator, "--repeats", 1, "--threads", threads)
        return workspace.score(embedding(workspace), DATASET, *arguments, scaling="unit")

    return run


def eigenpro_by(solver: str) -> Side:
    def run(workspace: Workspace, threads: int) -> Measurement:
        split = workspace.split(DATASET, "node-classification")
        arguments = (embedding(workspace), split, solver)
        return workspace.script(TORCH, "eigenpro", *arguments, threads=threads)

    return run


def grid_search(workspace: Workspace, jobs: int) -> Measurement:
    split = workspace.split(DATASET, "node-classification")
    arguments = ("nodes", embedding(workspace), split, jobs)
    return workspace.script(SCIENTIFIC, "classifiers", *arguments, threads=1)


def our_links(workspace: Workspace, threads: int) -> Measurement:
    split = workspace.split(DATASET)
    arguments = ("--split", split, "--threads", threads)
    return workspace.score(
        embedding(workspace, split), DATASET, *arguments, scaling="unit", pair_feature="hadamard"
    )


def links_by(solver: str) -> Side:
    def run(workspace: Workspace, threads: int) -> Measurement:
        split = workspace.split(DATASET)
        arguments = ("links", embedding(workspace, split), split, solver)
        return workspace.script(SCIENTIFIC, "classifiers", *arguments, threads=threads)

    return run


ROWS = [
    Row(
        name="node-classifier",
        work="Node classifier grid, one shuffle and scaling, PPI",
        target=60,
        ours=our_nodes("logistic"),
        peers=[Peer("scikit-learn GridSearchCV, liblinear", grid_search)],
    ),
    Row(
        name="eigenpro",
        work="EigenPro, seven bandwidths, one shuffle and scaling, PPI",
        target=3,
        ours=our_nodes("eigenpro"),
        peers=[
            Peer(f"PyTorch, {solver} eigensolver", eigenpro_by(solver))
            for solver in ("dense", "subspace")
        ],
    ),
    Row(
        name="link-classifier",
        work="Link classifier grid, L2, Hadamard, PPI",
        target=10,
        ours=our_links,
        peers=[
            Peer(f"scikit-learn, {solver}", links_by(solver))
            for solver in ("lbfgs", "newton-cg", "newton-cholesky", "liblinear")
        ],
    ),
]
