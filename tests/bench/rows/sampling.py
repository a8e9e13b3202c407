"""DeepWalk, node2vec, LINE and VERSE, on BlogCatalog at width 128.

Each of these variables names a program built from the repository beside it:

    NEBENCH_PEER_DEEPWALK_C    github.com/xgfs/deepwalk-c
    NEBENCH_PEER_NODE2VEC_C    github.com/xgfs/node2vec-c
    NEBENCH_PEER_LINE          github.com/tangjianpku/LINE
    NEBENCH_PEER_VERSE         github.com/xgfs/verse
"""

from pathlib import Path

from bench.row import Peer, Row, Side, embed
from bench.workspace import SCIENTIFIC, Environment, Measurement, Workspace

DATASET = "blogcatalog"
NODES = 10312
VERSE_STEPS_PER_NODE = 10**8 // NODES

GENSIM = Environment(
    "gensim",
    ("numpy==2.4.6", "scipy==1.17.1", "gensim==4.4.0", "numba==0.68.1", "fastnode2vec==0.0.7"),
)
PECANPY = Environment(
    "pecanpy",
    ("numpy==1.26.4", "scipy==1.17.1", "gensim==4.4.0", "numba==0.68.1", "pecanpy==2.0.9"),
)
GRAPE = Environment(
    "grape",
    ("numpy==2.4.6", "scipy==1.17.1", "grape==0.2.5", "ensmallen==0.8.100", "embiggen==0.11.96"),
)


def graph_file(workspace: Workspace) -> Path:
    return workspace.data(DATASET, "blogcatalog.mat")


def package(environment: Environment, library: str, p: float = 1, q: float = 1) -> Side:
    def run(workspace: Workspace, threads: int) -> Measurement:
        out = workspace.new_path(".npy")
        arguments = (library, graph_file(workspace), out, threads, p, q)
        fit = workspace.script(environment, "skip_gram", *arguments, threads=threads)
        return workspace.scored(fit, DATASET, out)

    return run


def program(variable: str, options: str, *, text_files: bool = False) -> Side:
    """Times a whole process, of which reading and writing files is a few percent at most."""
    flag, write, read = (
        ("-train", "write-arcs", "read-text")
        if text_files
        else ("-input", "write-csr", "read-floats")
    )

    def run(workspace: Workspace, threads: int) -> Measurement:
        path = workspace.external(variable)
        graph, vectors, out = (workspace.new_path(suffix) for suffix in ("", "", ".npy"))
        workspace.script(SCIENTIFIC, "sampling_files", write, graph_file(workspace), graph)
        arguments = (flag, graph, "-output", vectors, "-threads", threads, *options.split())
        fit = workspace.run(path, *arguments, threads=threads)
        workspace.script(SCIENTIFIC, "sampling_files", read, vectors, out)
        return workspace.scored(fit, DATASET, out)

    return run


WALKS = "-dim 128 -nwalks 10 -walklen 80 -window 10 -seed 1"

ROWS = [
    Row(
        name="deepwalk-negative",
        work="DeepWalk, negative sampling, 10 walks of 80, BlogCatalog",
        target=10,
        ours=embed("deepwalk", DATASET, objective="negative", walks=10, walk_length=80),
        peers=[Peer("gensim", package(GENSIM, "gensim"))],
    ),
    Row(
        name="deepwalk",
        work="DeepWalk, hierarchical, 10 walks of 80, BlogCatalog",
        target=5,
        ours=embed("deepwalk", DATASET, walks=10, walk_length=80),
        peers=[Peer("deepwalk-c", program("NEBENCH_PEER_DEEPWALK_C", WALKS))],
    ),
    Row(
        name="node2vec",
        work="node2vec, p = 0.25, q = 4, BlogCatalog",
        target=10,
        # The peers thin frequent nodes at this threshold, all but GRAPE.
        ours=embed("node2vec", DATASET, p=0.25, q=4, thinning=0.001),
        peers=[
            Peer("PecanPy", package(PECANPY, "pecanpy", p=0.25, q=4)),
            Peer(
                "node2vec-c",
                program("NEBENCH_PEER_NODE2VEC_C", f"{WALKS} -p 0.25 -q 4 -nsamples 5"),
            ),
            Peer("fastnode2vec", package(GENSIM, "fastnode2vec", p=0.25, q=4), target=2),
            Peer("GRAPE", package(GRAPE, "grape", p=0.25, q=4), target=3),
        ],
    ),
    Row(
        name="line",
        work="LINE, second order, 10⁸ samples, BlogCatalog",
        target=6,
        ours=embed("line", DATASET, order="second", samples=10**8),
        peers=[
            Peer(
                "The authors' C++",
                program("NEBENCH_PEER_LINE", "-size 128 -order 2 -samples 100", text_files=True),
            )
        ],
    ),
    Row(
        name="verse",
        work="VERSE, 10⁸ samples, BlogCatalog",
        target=3,
        ours=embed("verse", DATASET, samples=VERSE_STEPS_PER_NODE * NODES),
        peers=[
            Peer(
                "The authors' C++",
                program("NEBENCH_PEER_VERSE", f"-dim 128 -steps {VERSE_STEPS_PER_NODE}"),
            )
        ],
    ),
]
