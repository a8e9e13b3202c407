"""DeepWalk with gensim's skip-gram. Needs: pip install gensim"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.sparse
from gensim.models import Word2Vec

FIRST_RATE, LAST_RATE = 0.025, 0.0001


def write_walks(adjacency: Any, path: Path, walks: int, walk_length: int, seed: int) -> None:
    """One walk on each line, so gensim's words are the nodes' numbers, as strings."""
    # A walk from a node without neighbours stays there.
    graph = (adjacency + scipy.sparse.diags(1.0 * (np.diff(adjacency.indptr) == 0))).tocsr()
    random = np.random.default_rng(seed)
    steps = [np.concatenate([random.permutation(graph.shape[0]) for _ in range(walks)])]
    while len(steps) < walk_length:
        arcs = random.integers(graph.indptr[steps[-1]], graph.indptr[steps[-1] + 1])
        steps.append(graph.indices[arcs])
    np.savetxt(path, np.transpose(steps), fmt="%d")


def prepare(corpus: Path, dim: int, window: int, seed: int, threads: int) -> Callable[[], Any]:
    """Returns the training. A file is gensim's fastest input with several threads."""
    model = Word2Vec(
        vector_size=dim,
        window=window,
        negative=5,
        sg=1,
        sample=0,
        min_count=0,
        seed=seed,
        workers=threads,
        # From a file, each worker measures its progress against the whole corpus, so the rate
        # would fall only part of the way. This makes it end where it does on one thread.
        min_alpha=FIRST_RATE - threads * (FIRST_RATE - LAST_RATE),
    )
    model.build_vocab(corpus_file=str(corpus))

    def train() -> Any:
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=1)
        return model.wv[[str(node) for node in range(len(model.wv))]]

    return train


def embed(
    adjacency: Any,
    dim: int = 128,
    walks: int = 10,
    walk_length: int = 80,
    window: int = 10,
    seed: int = 1,
    threads: int = 1,
) -> Any:
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "walks.txt")
        write_walks(adjacency, corpus, walks, walk_length, seed)
        return prepare(corpus, dim, window, seed, threads)()
