"""Edge lists. Arguments: write EDGES FILE, or load FILE"""

import sys
import time

import numpy as np
import pandas as pd
import scipy.sparse

from bench.peers.common import report


def write(edges: str, path: str) -> None:
    """Edges in no order, among a tenth as many nodes, of which some are hubs."""
    count = int(edges)
    random = np.random.default_rng(1)
    names = random.permutation(count // 10)
    ends = names[(len(names) * random.random((count, 2)) ** 2).astype(int)]
    pd.DataFrame(ends).to_csv(path, sep="\t", header=False, index=False)
    report(0)


def load(path: str) -> None:
    """Builds what nebench does: the sorted rows of the simple, undirected graph."""
    start = time.perf_counter()
    table = pd.read_csv(path, sep="\t", header=None)
    codes, names = pd.factorize(table.to_numpy().ravel(order="F"))
    sources, targets = codes.astype(np.int32).reshape(2, -1)
    arcs = scipy.sparse.csr_array(
        (sources != targets, (sources, targets)), shape=(len(names), len(names))
    )
    graph = arcs + arcs.T  # Of truth values, so repeats merge and self-loops drop out.
    report(time.perf_counter() - start, edges=graph.nnz // 2)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(*sys.argv[2:])
    else:
        load(*sys.argv[2:])
