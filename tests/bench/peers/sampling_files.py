"""Translates the files of the C++ programs for DeepWalk, node2vec, LINE and VERSE.

Arguments: write-csr|write-arcs GRAPH.mat OUT, or read-floats|read-text VECTORS OUT.npy
"""

import sys
from pathlib import Path

import numpy as np

from bench.peers.common import load_network, report, save_embedding

DIM = 128


def write_csr(graph: str, out: str) -> None:
    """Tsitsulin's binary format."""
    network = load_network(graph).sorted_indices()
    sizes = np.array([network.shape[0], network.nnz], dtype=np.int64)
    arrays = np.concatenate([network.indptr[:-1], network.indices]).astype(np.int32)
    Path(out).write_bytes(b"XGFS" + sizes.tobytes() + arrays.tobytes())


def write_arcs(graph: str, out: str) -> None:
    arcs = load_network(graph).tocoo()
    np.savetxt(out, np.transpose([arcs.row, arcs.col, arcs.data]), fmt="%d %d %g")


def read_floats(vectors: str, out: str) -> None:
    save_embedding(out, np.fromfile(vectors, dtype=np.float32).reshape(-1, DIM))


def read_text(vectors: str, out: str) -> None:
    rows = np.loadtxt(vectors, skiprows=1)
    save_embedding(out, rows[:, 1:], rows[:, 0].astype(int))


def main(action: str, source: str, out: str) -> None:
    actions = {
        "write-csr": write_csr,
        "write-arcs": write_arcs,
        "read-floats": read_floats,
        "read-text": read_text,
    }
    actions[action](source, out)
    report(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
