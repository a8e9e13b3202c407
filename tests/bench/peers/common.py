"""What the peers' scripts share. It needs NumPy and SciPy."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import ArrayLike, NDArray


def load_network(path: str | Path) -> Any:
    """The graph of a .mat file as nebench reads it: a CSR matrix without self-loops."""
    network = scipy.sparse.csr_matrix(scipy.io.loadmat(path)["network"], dtype=np.float64)
    network.setdiag(0)
    network.eliminate_zeros()
    return network


def save_embedding(path: str | Path, vectors: ArrayLike, names: Iterable[object] = ()) -> None:
    """Writes a .npy file for `nebench score`. By default the nodes are named 0, 1, ..."""
    rows = np.ascontiguousarray(vectors, dtype=np.float32)
    np.save(path, rows)
    lines = (f"{name}\n" for name in list(names) or range(len(rows)))
    Path(f"{path}.names.txt").write_text("".join(lines))


def load_embedding(path: str | Path) -> tuple[NDArray[np.float32], dict[str, int]]:
    """The vectors of a .npy file, and the row of each name."""
    names = Path(f"{path}.names.txt").read_text().splitlines()
    return np.load(path), {name: row for row, name in enumerate(names)}


def load_table(path: str | Path) -> list[list[str]]:
    """The rows of a TSV file of `nebench split`, without the header."""
    return [line.split("\t") for line in Path(path).read_text().splitlines()[1:]]


def report(seconds: float, **figures: float) -> None:
    """Hands the harness the time of the work alone, and any metrics or `peak_mb`."""
    print("\n" + json.dumps({"seconds": seconds} | {k: float(v) for k, v in figures.items()}))
