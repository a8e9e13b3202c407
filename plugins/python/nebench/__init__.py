"""What a Python method may use beyond its arguments. All of it is optional.

Outside nebench, the decorator changes nothing and the reports go nowhere.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

__all__ = ["NotApplicableError", "Result", "method", "progress", "report"]

_Function = TypeVar("_Function", bound="Callable[..., Any]")
_listeners: list[Callable[[str, str, float], None]] = []


class NotApplicableError(Exception):
    """The method does not apply to this graph with these parameters. That is no failure."""


@dataclass
class Result:
    """What a function returns if it has more than node vectors. Any object like it will do."""

    embedding: Any
    context: Any = None
    score_pairs: Callable[..., Any] | None = None
    """From two arrays of nodes, a score for each pair: the higher, the likelier an arc."""
    embed_unseen: Callable[..., Any] | None = None
    """From another adjacency matrix, and its features if the function takes any, its vectors."""


@dataclass(frozen=True)
class method:  # noqa: N801 (It is used as a decorator.)
    """Says what a function uses and makes: `@nebench.method(weighted=True)`."""

    directed: bool = False
    """If not, the graph is symmetrised."""
    weighted: bool = False
    """If not, its weights are all 1."""
    features: bool = False
    """Needs node features. A parameter named `features` asks for them too."""
    context: bool = False
    """Returns context vectors. They are used even without this, but only `run` expects them."""
    score_pairs: bool | None = None
    embed_unseen: bool | None = None
    """Each is by default whether the function, or a class that it names, has that word in it."""
    thread_invariant: bool = False
    """Gives the same bytes at any number of threads, and so may take idle cores."""
    memory: float | Callable[..., float] = 0
    """The fit's own peak in bytes, or a function of any of `nodes`, `arcs` and its parameters."""
    files: Sequence[str] = ()
    """Patterns, relative to the script, of other files whose change should rerun the trials."""

    def __post_init__(self) -> None:
        if callable(self.directed):
            raise TypeError("write @nebench.method(...), with its parentheses")
        if isinstance(self.files, str):
            raise TypeError("`files` is a list of patterns")

    def __call__(self, function: _Function) -> _Function:
        function.__nebench__ = self  # type: ignore[attr-defined]
        return function


def progress(fraction: float) -> None:
    """Reports how much of the fit is done, from 0 to 1."""
    for listener in _listeners:
        listener("progress", "", float(fraction))


def report(name: str, value: float) -> None:
    """Records a number, such as a loss, with the trial. The last value of a name stands."""
    for listener in _listeners:
        listener("report", str(name), float(value))
