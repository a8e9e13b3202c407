"""A whole study, from the dataset's file to the scores. Quality is the mean over its methods."""

from dataclasses import replace
from statistics import fmean

from bench.row import Peer, Row
from bench.workspace import ALL_THREADS, METRICS, Environment, Measurement, Workspace

DATASET = "ppi"
STACK = Environment(
    "study", ("numpy==2.4.6", "scipy==1.17.1", "gensim==4.4.0", "scikit-learn==1.9.1")
)
DEEPWALK = {"objective": "negative", "walks": 10, "walk_length": 80}
EXPERIMENT = {
    "repeats": 1,
    "datasets": [DATASET],
    "methods": [{"method": "deepwalk", "params": DEEPWALK}, "netmf"],
    "tasks": ["link-prediction", {"task": "node-classification", "shuffles": 1}],
}


def ours(workspace: Workspace, jobs: int) -> Measurement:
    """The whole command, with its report and figures."""
    run, summary = workspace.experiment(EXPERIMENT, "--jobs", jobs)
    scores = {m: [float(row["score"]) for row in summary if row["metric"] == m] for m in METRICS}
    return replace(run, quality={metric: fmean(values) for metric, values in scores.items()})


def python_stack(workspace: Workspace, cores: int) -> Measurement:
    """It is given our splits."""
    arguments = (
        workspace.external("NEBENCH_PEER_NETMF"),
        workspace.data(DATASET, "Homo_sapiens.mat"),
        workspace.split(DATASET, "node-classification"),
        workspace.split(DATASET),
    )
    return workspace.script(STACK, "study", *arguments, cores, threads=cores)


ROWS = [
    Row(
        name="study",
        work="A whole study: DeepWalk and NetMF, both tasks, one repeat, PPI",
        target=40,
        ours=ours,
        peers=[Peer("gensim, the NetMF authors' Python, scikit-learn", python_stack, ALL_THREADS)],
    )
]
