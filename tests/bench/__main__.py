"""The command line. The exit status is 1 if a command failed or a target was missed."""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from bench import rows
from bench.row import Row, Side
from bench.table import Line, Outcome, describe, lines_of, markdown
from bench.workspace import (
    ALL_THREADS,
    TESTS,
    CommandError,
    Measurement,
    UnavailableError,
    Workspace,
)

# A side is repeated until it has taken this long, because one short run is mostly noise.
STEADY_SECONDS = 2
MOST_RUNS = 5
# A side may report a small part of a long run, which is then steady enough.
MOST_SECONDS = 10


def find_rows() -> dict[str, Row]:
    modules = (f"bench.rows.{module.name}" for module in pkgutil.iter_modules(rows.__path__))
    return {row.name: row for name in modules for row in importlib.import_module(name).ROWS}


def repeat(side: Side, workspace: Workspace, threads: int) -> list[Measurement]:
    end = time.perf_counter() + MOST_SECONDS
    runs = [side(workspace, threads)]
    while len(runs) < MOST_RUNS and time.perf_counter() < end:
        if sum(run.seconds for run in runs) >= STEADY_SECONDS:
            break
        runs.append(side(workspace, threads))
    return runs


def measure(name: str, side: Side, counts: Sequence[int] | None, workspace: Workspace) -> Outcome:
    """The median run at the side's best number of threads."""
    best = Outcome()
    for threads in counts or sorted({1, *ALL_THREADS}):
        try:
            runs = repeat(side, workspace, threads)
        except UnavailableError as reason:
            return Outcome(absence=f"skipped: {reason}")
        except (CommandError, OSError) as error:
            print(f"  {name}: {error}", file=sys.stderr)
            return Outcome(absence=f"failed: {name}")
        median = sorted(runs, key=lambda run: run.seconds)[(len(runs) - 1) // 2]
        outcome = Outcome(median, threads)
        print(f"  {name}: {', '.join(filter(None, describe(outcome)))}", file=sys.stderr)
        if best.best is None or median.seconds < best.best.seconds:
            best = outcome
    return best


def run_row(row: Row, build: Path, program: Path, *, with_peers: bool) -> list[Line]:
    print(f"{row.name}: {row.work}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="nebench-bench-") as scratch:
        workspace = Workspace(build, program, Path(scratch))
        ours = measure("nebench", row.ours, row.threads, workspace)
        peers = [
            (peer, measure(peer.name, peer.run, peer.threads, workspace))
            for peer in row.peers
            if with_peers and ours.best
        ]
    return lines_of(row, ours, peers)


def main() -> int:
    known = find_rows()
    parser = argparse.ArgumentParser(prog="bench", description="Times nebench beside its peers.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help="by default, all")
    parser.add_argument("--list", action="store_true", help="list the rows")
    parser.add_argument("--no-peers", action="store_true", help="time our side alone")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", metavar="DIR")
    parser.add_argument("--program", type=Path, help="by default, bin/nebench in the build folder")
    options = parser.parse_args()
    if options.list:
        print("\n".join(f"{row.name:24}{row.work}" for row in known.values()))
        return 0

    names = [name for word in options.rows for name in word.split(",") if name] or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(known)}")
    build = options.build.resolve()
    program = (options.program or build / "bin" / "nebench").resolve()
    if not program.exists():
        parser.error(f"{program} is missing; build it first")
    if os.environ.get("NEBENCH_DATA"):  # Commands run in a folder of their own.
        os.environ["NEBENCH_DATA"] = str(Path(os.environ["NEBENCH_DATA"]).resolve())

    lines = []
    for name in names:
        lines += run_row(known[name], build, program, with_peers=not options.no_peers)
    print(markdown(lines))
    return int(any(line.failed for line in lines))


if __name__ == "__main__":
    sys.exit(main())
