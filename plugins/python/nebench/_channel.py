"""The socket to the plugin.

A message is a series of items, each its size in 8 bytes and then text or an array's bytes. The
plugin sends a request's name and its arguments. This side sends any number of "progress" and
"report" messages, and then "answer" and the results, or the kind of a failure and its text.
Loading the function counts as the first request.
"""

from __future__ import annotations

import os
import socket
import sys
import threading

SIZE_BYTES = 8


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._lock = threading.Lock()
        self._process = os.getpid()

    @property
    def in_fork(self) -> bool:
        return os.getpid() != self._process

    def send(self, *items: str | float | memoryview) -> None:
        """Safe from any thread. From a fork it does nothing."""
        if self.in_fork:
            return
        with self._lock:
            for item in items:
                if not isinstance(item, memoryview):
                    text = item if isinstance(item, str) else repr(float(item))
                    item = memoryview(text.encode(errors="backslashreplace"))
                self._socket.sendall(item.nbytes.to_bytes(SIZE_BYTES, sys.byteorder))
                if item.nbytes > 0:
                    self._socket.sendall(item)

    def size(self) -> int:
        """Starts on the next item, which `fill` then reads."""
        return int.from_bytes(self._bytes(SIZE_BYTES), sys.byteorder)

    def fill(self, buffer: memoryview) -> None:
        while buffer.nbytes > 0:
            received = self._socket.recv_into(buffer, 0, socket.MSG_WAITALL)
            if received == 0:
                sys.exit()  # The plugin has hung up.
            buffer = buffer[received:]

    def text(self) -> str:
        return self._bytes(self.size()).decode(errors="surrogateescape")

    def integer(self) -> int:
        return int(self.text())

    def _bytes(self, size: int) -> bytearray:
        buffer = bytearray(size)
        self.fill(memoryview(buffer))
        return buffer
