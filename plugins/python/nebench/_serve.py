"""Answers the plugin's requests for one function."""

import faulthandler
import inspect
import os
import random
import re
import resource
import signal
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import nebench
from nebench._arrays import as_rows, receive_array, receive_data
from nebench._channel import Channel
from nebench._errors import ResultError, explain
from nebench._function import DEFAULT_DIM, Function

Answer = list[Any]
ABILITIES = ("score_pairs", "embed_unseen")


def seed_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def peak_bytes() -> int:
    """Unlike getrusage, this leaves out the process that started the interpreter."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


class Server:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.function: Function
        self.arguments: dict[str, Any] = {}
        self.threads = 1
        self.result: Any = None
        self.width = 0
        self.last_progress = 0.0

    def answer(self, work: Callable[[], Answer]) -> bool:
        """Sends what `work` returns, or why it failed, and says which."""
        try:
            message = ["answer", *work()]
        except BaseException as error:
            if self.channel.in_fork and isinstance(error, SystemExit):
                raise
            message = list(explain(error))
        if self.channel.in_fork:
            os._exit(0)
        self.channel.send(*message)
        return bool(message[0] == "answer")

    def next_request(self) -> Callable[[], Answer]:
        """Reads all of it, so that the socket stays in step whatever then fails."""
        channel = self.channel
        request = channel.text()
        if request == "configure":
            names = ("nodes", "arcs", "feature_columns", "feature_values", "threads")
            data = {name: channel.integer() for name in names}
            pairs = [(channel.text(), channel.text()) for _ in range(channel.integer())]
            return partial(self.configure, dict(pairs), data)
        if request == "fit":
            return partial(self.fit, channel.integer(), *receive_data(channel))
        if request == "score_pairs":
            return partial(self.score_pairs, *(receive_array(channel, np.uint32) for _ in range(2)))
        return partial(self.embed_unseen, *receive_data(channel))

    def listen(self, kind: str, name: str, value: float) -> None:
        if kind == "progress":
            if not abs(value - self.last_progress) >= 0.001:
                return
            self.last_progress = value
        self.channel.send(kind, name, value)

    def load(self, reference: str, modules_at_start: set[str]) -> Answer:
        seed_libraries(0)
        self.function = Function(reference, modules_at_start)
        return []

    def configure(self, setting: dict[str, str], data: dict[str, int]) -> Answer:
        function, declared = self.function, self.function.declared
        self.arguments, self.threads = function.arguments(setting), data["threads"]
        if function.needs_features and data["feature_columns"] == 0:
            raise nebench.NotApplicableError("the method needs node features")

        known = data | function.with_defaults(self.arguments)
        dim = known.get("dim")
        width = dim if isinstance(dim, int) and dim > 0 else DEFAULT_DIM
        context_width = width if declared.context else 0
        memory = declared.memory
        if callable(memory):
            memory = memory(**{name: known[name] for name in inspect.signature(memory).parameters})
        # The interpreter, its copy of the input, and the output in double and single precision.
        entries = 2 * data["arcs"] + (data["feature_values"] if function.takes_features else 0)
        memory += peak_bytes() + 8 * entries + 12 * data["nodes"] * (width + context_width)
        return [
            width,
            context_width,
            declared.directed,
            declared.weighted,
            function.takes_features,
            declared.thread_invariant,
            min(max(0.0, float(memory)), 2**62),
            function.fingerprint,
            *map(function.promises, ABILITIES),
        ]

    def fit(self, seed: int, adjacency: Any, features: Any) -> Answer:
        nodes = adjacency.shape[0]
        arguments = self.arguments | self.function.supplied(seed, self.threads, features)
        seed_libraries(seed)
        start, cpu_start = time.perf_counter(), cpu_seconds()
        result = self.function.call(adjacency, **arguments)
        seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu_start

        if isinstance(result, Mapping) and "embedding" in result:
            result = SimpleNamespace(**result)
        self.result = result if hasattr(result, "embedding") else nebench.Result(result)
        self.check_abilities()
        node = as_rows(self.result.embedding, "the embedding", nodes)
        context = getattr(self.result, "context", None)
        context = node[:, :0] if context is None else as_rows(context, "the context", nodes)
        self.width = node.shape[1]
        return [self.width, context.shape[1], node.data, context.data, seconds, cpu, peak_bytes()]

    def check_abilities(self) -> None:
        for name in ("context", *ABILITIES):
            present = getattr(self.result, name, None) is not None
            declared = getattr(self.function.declared, name)
            if declared and not present:
                raise ResultError(f"{self.function.name} declares `{name}`, but returned none")
            if present and declared is None and not self.function.promises(name):
                print(f"`{name}` is not used without @nebench.method({name}=True)", file=sys.stderr)

    def ability(self, name: str) -> Any:
        if getattr(self.result, name, None) is None:
            raise nebench.NotApplicableError(f"{self.function.name} returned no `{name}`")
        return getattr(self.result, name)

    def score_pairs(self, sources: Any, targets: Any) -> Answer:
        scores = self.ability("score_pairs")(sources.astype(np.int64), targets.astype(np.int64))
        return [as_rows(scores, "score_pairs", len(sources), 1).data]

    def embed_unseen(self, adjacency: Any, features: Any) -> Answer:
        nodes = adjacency.shape[0]
        data = (adjacency, features) if self.function.takes_features else (adjacency,)
        vectors = self.ability("embed_unseen")(*data)
        return [as_rows(vectors, "embed_unseen", nodes, self.width).data]


def serve(channel: Channel, reference: str, modules_at_start: set[str]) -> None:
    """The modules that the environment loads by itself are no part of the method."""
    faulthandler.enable()
    # To be stopped is to be interrupted: `finally` blocks run, and the log shows where it stood.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))

    server = Server(channel)
    nebench._listeners.append(server.listen)
    if server.answer(partial(server.load, reference, modules_at_start)):
        try:
            while True:
                server.answer(server.next_request())
        except KeyboardInterrupt:
            return
