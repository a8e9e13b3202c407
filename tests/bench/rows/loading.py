"""Loading a large edge list."""

from pathlib import Path

from bench.row import Peer, Row
from bench.workspace import ALL_THREADS, Environment, Measurement, Workspace

PANDAS = Environment("pandas", ("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2"))


def edge_list(workspace: Workspace) -> Path:
    path = workspace.scratch / "edges.tsv"
    if not path.exists():
        workspace.script(PANDAS, "loading", "write", 10**7, path)
    return path


def ours(workspace: Workspace, _threads: int) -> Measurement:
    return workspace.nebench("describe", "--brief", edge_list(workspace))


def with_pandas(workspace: Workspace, _threads: int) -> Measurement:
    return workspace.script(PANDAS, "loading", "load", edge_list(workspace))


ROWS = [
    Row(
        name="loading",
        work="Loading 10⁷ edges from text",
        target=3,
        ours=ours,
        threads=ALL_THREADS,
        peers=[Peer("pandas and SciPy", with_pandas, threads=[1])],
    ),
]
