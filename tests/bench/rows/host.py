"""What the host itself costs, in a study whose fits and evaluators do next to nothing."""

import resource
import sys
from dataclasses import replace

from bench.row import Row
from bench.workspace import CommandError, Measurement, Workspace

TRIALS = 10_000
LEAST_BUSY = 0.9
EXPERIMENT = f"""
datasets: [karate]
methods: [{{method: random, sweep: {{dim: {list(range(1, 11))}}}}}]
tasks: [{{task: link-prediction, evaluators: [dot], repeats: {TRIALS // 10}}}]
"""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tiny_trials(workspace: Workspace, threads: int) -> Measurement:
    """The time is all that the cores spent, idle or not, for each trial."""
    experiment = workspace.new_path(".yaml")
    experiment.write_text(EXPERIMENT)
    before = cpu_seconds()
    run = workspace.nebench("run", experiment, "--out", workspace.new_path(), "--jobs", threads)
    busy = (cpu_seconds() - before) / (threads * run.seconds)
    print(f"  the cores were {busy:.0%} busy for {run.seconds:.1f} s", file=sys.stderr)
    if busy < LEAST_BUSY:
        raise CommandError(f"the cores must be {LEAST_BUSY:.0%} busy")
    return replace(run, seconds=threads * run.seconds / TRIALS)


ROWS = [
    Row(
        name="host",
        work=f"The host's cost for each of {TRIALS:,} tiny trials",
        target=None,
        ours=tiny_trials,
        threads=[2],
        seconds=0.02,
    ),
]
