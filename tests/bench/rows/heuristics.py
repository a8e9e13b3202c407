"""The node heuristics."""

from bench.row import Peer, Row, Side, embed
from bench.workspace import SCIENTIFIC, Measurement, Workspace


def computed_by(library: str) -> Side:
    def run(workspace: Workspace, threads: int) -> Measurement:
        graph = workspace.data("ppi", "Homo_sapiens.mat")
        out = workspace.new_path(".npy")
        fit = workspace.script(SCIENTIFIC, "node_heuristics", library, graph, out, threads=threads)
        return workspace.scored(fit, "ppi", out)

    return run


ROWS = [
    Row(
        name="node-heuristics",
        work="Node heuristics, PPI",
        target=100,
        ours=embed("node-heuristics", "ppi"),
        peers=[
            Peer("NetworkX", computed_by("networkx"), threads=[1]),
            Peer("NetworKit", computed_by("networkit"), target=2),
        ],
    ),
]
