"""One classifier grid in scikit-learn, on unit rows, and for links on Hadamard features.

Arguments: nodes EMBEDDING.npy SPLIT JOBS, or links EMBEDDING.npy SPLIT SOLVER
"""

import sys
import time
from pathlib import Path

from sklearn.preprocessing import normalize

from bench.peers.common import load_embedding, report
from bench.peers.grids import LinkSplit, NodeSplit


def classify_nodes(embedding: str, folder: Path, jobs: str) -> None:
    vectors, row_of = load_embedding(embedding)
    split = NodeSplit.load(folder, row_of)
    start = time.perf_counter()
    scores = split.classify([normalize(vectors)], int(jobs))
    report(time.perf_counter() - start, **scores)


def classify_links(embedding: str, folder: Path, solver: str) -> None:
    vectors, row_of = load_embedding(embedding)
    split = LinkSplit.load(folder, row_of)
    start = time.perf_counter()
    scores = split.classify([normalize(vectors)], ["hadamard"], solver)
    report(time.perf_counter() - start, **scores)


if __name__ == "__main__":
    classify = {"nodes": classify_nodes, "links": classify_links}[sys.argv[1]]
    classify(sys.argv[2], Path(sys.argv[3]), sys.argv[4])
