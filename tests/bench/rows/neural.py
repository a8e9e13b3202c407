"""The neural methods, beside the same formulas in PyTorch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from bench.row import Peer, Row, Side
from bench.workspace import ALL_THREADS, Environment, Measurement, Workspace, flagged

TORCH = Environment(
    "torch",
    ("torch==2.16.0", "torch-geometric==2.8.1", "numpy==2.4.6", "scipy==1.17.1", "xxhash==4.1.0"),
)
FILES = {"cora": "cora.npz", "pubmed": "pubmed.npz", "ppi": "Homo_sapiens.mat"}

Fit = Callable[[Workspace, int, int, Path], Measurement]
"""Given the number of threads and the seed, it writes an embedding to the path."""


@dataclass(frozen=True)
class Work:
    method: str
    dataset: str
    settings: Mapping[str, object]
    task: str | None
    """What the quality is measured on: links, nodes, or nothing for a fit too short to have any."""
    seeds: int = 1
    """Time and quality are means over this many fits, where one fit's quality is too noisy."""
    evaluator: str = "dot"
    """Of links."""

    def split(self, workspace: Workspace) -> Path | None:
        return workspace.split(self.dataset) if self.task == "links" else None

    def side(self, fit: Fit) -> Side:
        def once(workspace: Workspace, threads: int, seed: int) -> Measurement:
            out = workspace.new_path(".npy")
            run = fit(workspace, threads, seed, out)
            if split := self.split(workspace):
                score = workspace.score(
                    out, self.dataset, "--split", split, "--evaluator", self.evaluator
                )
                return replace(run, quality=score.quality)
            if self.task is None:
                return run
            # With C fixed at 1 these vectors underfit, and macro-F1 moves by points with the seed.
            return replace(run, quality=workspace.score(out, self.dataset, penalty="l2").quality)

        def mean(workspace: Workspace, threads: int) -> Measurement:
            runs = [once(workspace, threads, seed + 1) for seed in range(self.seeds)]
            quality = {name: fmean(run.quality[name] for run in runs) for name in runs[0].quality}
            return replace(runs[0], seconds=fmean(run.seconds for run in runs), quality=quality)

        return mean

    def ours(self, workspace: Workspace, threads: int, seed: int, out: Path) -> Measurement:
        split = self.split(workspace)
        arguments = [*flagged("-p", self.settings), *(["--split", split] if split else [])]
        command = ("embed", self.method, self.dataset, "-o", out, "--threads", threads, "--json")
        return workspace.nebench(*command, "--seed", seed, *arguments).as_reported("fit_seconds")

    def theirs(self, function: str) -> Side:
        def fit(workspace: Workspace, threads: int, seed: int, out: Path) -> Measurement:
            data = workspace.data(self.dataset, FILES[self.dataset])
            settings = (f"{name}={value}" for name, value in self.settings.items())
            arguments = (function, data, self.split(workspace) or "", out, seed, *settings)
            return workspace.script(TORCH, "neural", *arguments, threads=threads)

        return self.side(fit)

    def row(self, name: str, work: str, target: float, others: Sequence[Peer] = ()) -> Row:
        # Passes over n-by-n matrices gain from every thread, and are too slow to run twice.
        dense = self.method in {"gae", "vgae", "an2vec", "wys"}
        peers = [Peer("PyTorch", self.theirs(self.method), ALL_THREADS if dense else None), *others]
        return Row(name, work, target, self.side(self.ours), peers)


def large_an2vec(workspace: Workspace, threads: int) -> Measurement:
    """The largest graph and the model of the authors' study of cost."""
    settings = {"hidden": 100, "decoder": "deep", "first_layer": "unshared", "epochs": 2}
    experiment = {
        "name": "large",
        "protocol": "lerique",
        "datasets": [{"generator": "featured-sbm", "communities": 5000, "alpha": 0.8}],
        "methods": [{"method": "an2vec", "params": settings, "threads": threads}],
        "tasks": [{"task": "fit", "repeats": 1}],
    }
    fit = workspace.experiment(experiment)[1][0]
    return Measurement(float(fit["fit_seconds"]), float(fit["peak_mb"]))


NARROW = {"hidden": 32, "dim": 16}
VGAE = Work("vgae", "cora", NARROW | {"epochs": 200}, "links")
PYG = Peer("PyG, sampled loss", VGAE.theirs("pyg_vgae"), target=3, same_model=False)
GAE = Work("gae", "cora", NARROW | {"epochs": 100}, "links")
PUBMED = Work("vgae", "pubmed", NARROW | {"epochs": 2}, None)
AN2VEC = Work("an2vec", "cora", NARROW | {"overlap": 16, "epochs": 100}, "links")
SDNE_MODEL = {"dim": 128, "hidden": 500, "alpha": 0.01, "beta": 10, "weight_decay": 0.01}
SDNE_TRAINING = {"batch_size": 128, "learning_rate": 0.003, "epochs": 10}
SDNE = Work("sdne", "ppi", SDNE_MODEL | SDNE_TRAINING, "nodes")
WYS = Work("wys", "ppi", {"dim": 128, "window": 5, "epochs": 20}, "links")
SAGE_MODEL = {"dim": 128, "hidden": 256, "learning_rate": 0.001}
SAGE = Work("graphsage", "ppi", SAGE_MODEL | {"walks": 15}, "links", seeds=8, evaluator="logistic")
DGI = Work("dgi", "cora", {"dim": 128, "epochs": 300, "patience": 0}, "nodes", seeds=3)

ROWS = [
    GAE.row("gae", "GAE, exact loss, 32-16, 100 steps, Cora", 10),
    VGAE.row("vgae", "VGAE, exact loss, 32-16, Cora", 10, [PYG]),
    replace(PUBMED.row("vgae-pubmed", "VGAE, two steps, PubMed", 25), memory_mb=250),
    AN2VEC.row("an2vec", "AN2VEC-S-16, 100 steps, Cora", 3),
    Row(
        "an2vec-large",
        "AN2VEC, exact loss, two steps, 50,000 nodes",
        None,
        large_an2vec,
        threads=ALL_THREADS,
        memory_mb=1024,
    ),
    SDNE.row("sdne", "SDNE, 10 epochs, PPI", 3),
    WYS.row("wys", "Watch Your Step, 20 steps, PPI", 3),
    SAGE.row("graphsage", "GraphSAGE, 15 walks, PPI", 3),
    DGI.row("dgi", "DGI, 300 steps, Cora", 3),
]
