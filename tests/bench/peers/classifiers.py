"""The protocol's classifier grids in scikit-learn, on unit rows and a split that nebench wrote.

Arguments: nodes EMBEDDING.npy SPLIT JOBS, or links EMBEDDING.npy SPLIT SOLVER
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from bench.peers.common import load_embedding, load_table, report

GRID = [0.001, 0.01, 0.1, 1, 10, 100]


def top_k_f1(model: Any, features: Any, truth: Any, average: str = "micro") -> float:
    """Gives a node with k labels its k best-scoring ones."""
    ranks = np.argsort(-model.decision_function(features), axis=1, kind="stable").argsort(axis=1)
    predicted = ranks < truth.sum(axis=1, keepdims=True)
    return float(f1_score(truth, predicted, average=average, zero_division=0))


def classify_nodes(embedding: str, split: Path, jobs: str) -> None:
    vectors, row_of = load_embedding(embedding)
    labels: dict[str, list[str]] = {}
    in_training = {}
    for node, label, part in load_table(split / "nodes.tsv"):
        labels.setdefault(node, []).append(label)
        in_training[node] = part == "train"
    truth = MultiLabelBinarizer().fit_transform(labels.values())
    train = np.array(list(in_training.values()))

    start = time.perf_counter()
    features = normalize(vectors[[row_of[node] for node in labels]])
    search = GridSearchCV(
        OneVsRestClassifier(LogisticRegression(solver="liblinear", random_state=0)),
        [{"estimator__l1_ratio": [l1_ratio], "estimator__C": GRID} for l1_ratio in (0, 1)],
        scoring=top_k_f1,
        cv=KFold(5),
        n_jobs=int(jobs),
    ).fit(features[train], truth[train])
    micro, macro = (
        top_k_f1(search, features[~train], truth[~train], a) for a in ("micro", "macro")
    )
    report(time.perf_counter() - start, micro_f1=micro, macro_f1=macro)


def classify_links(embedding: str, split: Path, solver: str) -> None:
    """Hadamard features. As nebench does, it chooses C on each half of the test pairs in turn."""
    vectors, row_of = load_embedding(embedding)
    table = load_table(split / "pairs.tsv")
    pairs = np.array([(row_of[row[0]], row_of[row[1]], int(row[2])) for row in table])
    train = np.array([row[3] == "train" for row in table])

    start = time.perf_counter()
    unit = normalize(vectors)
    (features, truth), (test_features, test_truth) = (
        (unit[part[:, 0]] * unit[part[:, 1]], part[:, 2]) for part in (pairs[train], pairs[~train])
    )
    halves = np.array_split(np.arange(len(test_truth)), 2)
    model = LogisticRegression(solver=solver, warm_start=True, max_iter=1000, random_state=0)
    results = []
    for c in GRID:
        scores = model.set_params(C=c).fit(features, truth).decision_function(test_features)
        metrics = (roc_auc_score, average_precision_score)
        results.append([[metric(test_truth[h], scores[h]) for metric in metrics] for h in halves])
    by_c = np.array(results)
    first, second = by_c[:, :, 0].argmax(axis=0)
    auroc, precision = (by_c[first, 1] + by_c[second, 0]) / 2
    report(time.perf_counter() - start, auroc=auroc, average_precision=precision)


if __name__ == "__main__":
    classify = {"nodes": classify_nodes, "links": classify_links}[sys.argv[1]]
    classify(sys.argv[2], Path(sys.argv[3]), sys.argv[4])
