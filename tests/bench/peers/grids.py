"""The protocol's classifier grids in scikit-learn, on splits that nebench wrote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from bench.peers.common import load_table

GRID = [0.001, 0.01, 0.1, 1, 10, 100]
PAIR_FEATURES: dict[str, Callable[[Any, Any], Any]] = {
    "hadamard": lambda u, v: u * v,
    "l2": lambda u, v: (u - v) ** 2,
    "concat": lambda u, v: np.hstack([u, v]),
}


def top_k_f1(model: Any, features: Any, truth: Any, average: str = "micro") -> float:
    """Gives a node with k labels its k best-scoring ones."""
    ranks = np.argsort(-model.decision_function(features), axis=1, kind="stable").argsort(axis=1)
    predicted = ranks < truth.sum(axis=1, keepdims=True)
    return float(f1_score(truth, predicted, average=average, zero_division=0))


@dataclass(frozen=True)
class NodeSplit:
    rows: Any
    truth: Any
    train: Any

    @staticmethod
    def load(folder: Path, row_of: Mapping[str, int]) -> "NodeSplit":
        labels: dict[str, list[str]] = {}
        in_training = {}
        for node, label, part in load_table(folder / "nodes.tsv"):
            labels.setdefault(node, []).append(label)
            in_training[node] = part == "train"
        truth = MultiLabelBinarizer().fit_transform(labels.values())
        return NodeSplit(
            [row_of[node] for node in labels], truth, np.array([*in_training.values()])
        )

    def classify(self, candidates: Sequence[Any], jobs: int) -> dict[str, float]:
        """The scores of the vectors, penalty and C that cross-validate best."""
        results = []
        for vectors in candidates:
            features = vectors[self.rows]
            search = GridSearchCV(
                OneVsRestClassifier(LogisticRegression(solver="liblinear", random_state=0)),
                [{"estimator__l1_ratio": [ratio], "estimator__C": GRID} for ratio in (0, 1)],
                scoring=top_k_f1,
                cv=KFold(5),
                n_jobs=jobs,
            ).fit(features[self.train], self.truth[self.train])
            test = features[~self.train], self.truth[~self.train]
            scores = {f"{mean}_f1": top_k_f1(search, *test, mean) for mean in ("micro", "macro")}
            results.append((search.best_score_, scores))
        return max(results, key=lambda result: result[0])[1]


@dataclass(frozen=True)
class LinkSplit:
    """Each part has a row of source, target and label for each pair."""

    train: Any
    test: Any

    @staticmethod
    def load(folder: Path, row_of: Mapping[str, int]) -> "LinkSplit":
        table = load_table(folder / "pairs.tsv")
        pairs = np.array([(row_of[row[0]], row_of[row[1]], int(row[2])) for row in table])
        train = np.array([row[3] == "train" for row in table])
        return LinkSplit(pairs[train], pairs[~train])

    def classify(
        self, candidates: Sequence[Any], pair_features: Sequence[str], solver: str
    ) -> dict[str, float]:
        """As nebench does, it chooses on each half of the test pairs in turn."""
        halves = np.array_split(np.arange(len(self.test)), 2)
        metrics = (roc_auc_score, average_precision_score)
        results = []
        for vectors, name in ((each, name) for each in candidates for name in pair_features):
            train, test = (
                PAIR_FEATURES[name](vectors[part[:, 0]], vectors[part[:, 1]])
                for part in (self.train, self.test)
            )
            model = LogisticRegression(
                solver=solver, warm_start=True, max_iter=1000, random_state=0
            )
            for c in GRID:
                scores = model.set_params(C=c).fit(train, self.train[:, 2]).decision_function(test)
                results.append([[of(self.test[h, 2], scores[h]) for of in metrics] for h in halves])
        table = np.array(results)
        first, second = table[:, :, 0].argmax(axis=0)
        auroc, precision = (table[first, 1] + table[second, 0]) / 2
        return {"auroc": auroc, "average_precision": precision}
