"""Judges measurements against targets, and sets them out in Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.row import Peer, Row
from bench.workspace import METRICS, Measurement

QUALITY_MARGIN = 0.005
HEADER = (
    "Row",
    "Peer",
    "Our time",
    "Its time",
    "Ratio",
    "Target",
    "Met",
    "Our quality",
    "Its quality",
    "Our memory",
    "Its memory",
)


@dataclass(frozen=True)
class Outcome:
    """A side at its fastest number of threads, or why there is no measurement."""

    best: Measurement | None = None
    threads: int = 0
    absence: str = ""


@dataclass(frozen=True)
class Line:
    cells: Sequence[str]
    failed: bool


def describe(outcome: Outcome) -> tuple[str, str, str]:
    """Its time, quality and memory."""
    best = outcome.best
    if best is None:
        return "", "", ""
    seconds = f"{best.seconds:.3g}" if best.seconds < 100 else f"{best.seconds:.0f}"
    quality = [f"{100 * best.quality[name]:.1f}" for name in METRICS if name in best.quality]
    return f"{seconds} s ({outcome.threads}t)", " / ".join(quality), f"{best.peak_mb:.0f} MB"


def judge(
    row: Row, ours: Measurement, peer: Peer | None, theirs: Measurement | None, ratio: float | None
) -> tuple[str, str]:
    """The targets that apply, and whether they are met."""
    targets = []
    missed = []
    if row.seconds is not None:
        targets.append(f"under {row.seconds:g} s")
        missed += ["time"] * (ours.seconds > row.seconds)
    if row.memory_mb is not None:
        targets.append(f"under {row.memory_mb:g} MB")
        missed += ["memory"] * (ours.peak_mb > row.memory_mb)
    if peer and theirs and ratio is not None:
        targets.insert(0, f"{ratio:g}x")
        missed += ["time"] * (theirs.seconds < ratio * ours.seconds)
        if row.memory_fraction is not None:
            targets.append(f"{row.memory_fraction:.0%} of the memory")
            missed += ["memory"] * (ours.peak_mb > row.memory_fraction * theirs.peak_mb)
    if peer and theirs and peer.same_model:
        shared = ours.quality.keys() & theirs.quality.keys()
        if any(ours.quality[name] < theirs.quality[name] - QUALITY_MARGIN for name in shared):
            missed.append("quality")
    if missed:
        return ", ".join(targets), f"no: {', '.join(sorted(set(missed)))}"
    return ", ".join(targets), "yes" if targets else ""


def lines_of(row: Row, ours: Outcome, peers: Sequence[tuple[Peer, Outcome]]) -> list[Line]:
    """One line for each peer, or a single one for a row that has none."""
    times = [(it.best.seconds, p.name) for p, it in peers if it.best and p.target is None]
    fastest = min(times)[1] if times else None
    lines = []
    for peer, theirs in list[tuple[Peer | None, Outcome]](peers) or [(None, Outcome())]:
        ratio, target, met = "", "", theirs.absence or ours.absence
        if ours.best and not theirs.absence:
            wanted = row.target if peer is None or peer.name == fastest else peer.target
            target, met = judge(row, ours.best, peer, theirs.best, wanted)
            ratio = f"{theirs.best.seconds / ours.best.seconds:.1f}x" if theirs.best else ""
        seconds, qualities, memories = zip(describe(ours), describe(theirs), strict=True)
        cells = (row.work, peer.name if peer else "", *seconds, ratio, target, met)
        lines.append(Line((*cells, *qualities, *memories), met.startswith(("no", "failed"))))
    return lines


def markdown(lines: Sequence[Line]) -> str:
    rows = [HEADER, ["---"] * len(HEADER), *(line.cells for line in lines)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
