"""The factorisation methods, on BlogCatalog."""

from collections.abc import Callable

from bench.row import Peer, Row, Side, embed
from bench.workspace import SCIENTIFIC, Environment, Measurement, Workspace

DATASET = "blogcatalog"
# Its own pins no longer install, so these are the packages that its M-NMF imports. Under
# NetworkX 2 it would form the cube of the adjacency matrix, and be far slower.
NEEDED = ("numpy==2.4.6", "scipy==1.17.1", "networkx==3.6.1", "tqdm==4.67.1")
KARATECLUB = Environment("karateclub", ("--no-deps", "karateclub==1.3.3", *NEEDED))


def script(
    environment: Environment, name: str, arguments: Callable[[Workspace], list[object]]
) -> Side:
    """A script whose last arguments are the graph and the file to write."""

    def run(workspace: Workspace, threads: int) -> Measurement:
        out = workspace.new_path(".npy")
        words = (*arguments(workspace), workspace.data(DATASET, "blogcatalog.mat"), out)
        fit = workspace.script(environment, name, *words, threads=threads)
        return workspace.scored(fit, DATASET, out)

    return run


def formulas(method: str) -> Peer:
    return Peer("SciPy", script(SCIENTIFIC, "factorisation", lambda _: [method]))


def authors(method: str, variable: str) -> Peer:
    """`variable` names a checkout of the authors' repository."""
    run = script(SCIENTIFIC, f"{method}_authors", lambda workspace: [workspace.external(variable)])
    return Peer("The authors' Python", run)


def row(
    method: str, title: str, target: float, peer: Peer, memory: float | None = None, **settings: int
) -> Row:
    ours = embed(method, DATASET, **settings)
    return Row(method, f"{title}, BlogCatalog", target, ours, [peer], memory_fraction=memory)


KARATECLUB_MNMF = script(KARATECLUB, "karateclub_mnmf", lambda _: [])

ROWS = [
    row("netmf", "NetMF, window 10, rank 256", 8, authors("netmf", "NEBENCH_PEER_NETMF"), 1 / 4),
    row("grarep", "GraRep, 4 steps", 3, formulas("grarep"), 1 / 4, steps=4),
    row("mnmf", "M-NMF, 200 rounds", 4, Peer("karateclub", KARATECLUB_MNMF, same_model=False), 0.1),
    row("eigenmaps", "Eigenmaps", 2, formulas("eigenmaps")),
    row("spectral", "Spectral clustering", 2, formulas("spectral")),
    row("hope", "HOPE", 2, formulas("hope")),
    row("prone", "ProNE", 3, authors("prone", "NEBENCH_PEER_PRONE")),
    row("sketchne", "SketchNE", 2, formulas("sketchne")),
    row("fastrp", "FastRP", 2, formulas("fastrp")),
]
