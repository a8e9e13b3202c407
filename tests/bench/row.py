"""What a row of the benchmark is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.workspace import Measurement, Workspace

Side = Callable[[Workspace, int], Measurement]
"""Does the row's work once, on the given number of threads."""


@dataclass(frozen=True)
class Peer:
    name: str
    run: Side
    threads: Sequence[int] | None = None
    """The counts to try, of which the fastest stands. By default, one and all."""
    target: float | None = None
    """A ratio to this peer, which holds beside the row's ratio to the fastest of the others."""
    same_model: bool = True
    """If not, the peer's quality is shown but not compared."""


@dataclass(frozen=True)
class Row:
    name: str
    """As the command line names it."""
    work: str
    target: float | None
    """How many times faster we must be than the fastest peer without a target of its own."""
    ours: Side
    peers: Sequence[Peer] = ()
    threads: Sequence[int] | None = None
    """Ours, as `Peer.threads`."""
    memory_fraction: float | None = None
    """The most that our peak memory may be, as a fraction of each compared peer's."""
    memory_mb: float | None = None
    """The most that our peak memory may be."""
    seconds: float | None = None
    """The most that our time may be."""


def embed(method: str, dataset: str, **parameters: object) -> Side:
    """Our side of most rows: fits a method, and scores it on node classification."""

    def run(workspace: Workspace, threads: int) -> Measurement:
        return workspace.scored(workspace.embed(method, dataset, threads, parameters), dataset)

    return run
