"""node2vec with GRAPE, whose threads come from the environment. Needs: pip install grape"""

from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from embiggen.embedders import Node2VecSkipGramEnsmallen
from ensmallen import Graph


def to_graph(adjacency: Any) -> Any:
    with NamedTemporaryFile(suffix=".tsv") as file:
        np.savetxt(file.name, np.transpose(adjacency.nonzero()), fmt="%d", delimiter="\t")
        return Graph.from_csv(
            edge_path=file.name,
            edge_list_separator="\t",
            edge_list_header=False,
            edge_list_numeric_node_ids=True,
            sources_column_number=0,
            destinations_column_number=1,
            number_of_nodes=adjacency.shape[0],
            directed=False,
        )


def train(
    graph: Any, dim: int, p: float, q: float, walks: int, walk_length: int, window: int, seed: int
) -> Any:
    """At GRAPE's own learning rate, with which it scores better than with word2vec's."""
    model = Node2VecSkipGramEnsmallen(
        embedding_size=dim,
        epochs=1,
        iterations=walks,
        walk_length=walk_length,
        window_size=window,
        number_of_negative_samples=5,
        return_weight=1 / p,
        explore_weight=1 / q,
        random_state=seed,
        verbose=False,
    )
    return model.fit_transform(graph, return_dataframe=False).get_all_node_embedding()[0]


def embed(
    adjacency: Any,
    dim: int = 128,
    p: float = 1,
    q: float = 1,
    walks: int = 10,
    walk_length: int = 80,
    window: int = 10,
    seed: int = 1,
) -> Any:
    return train(to_graph(adjacency), dim, p, q, walks, walk_length, window, seed)
