"""Mistakes that need no traceback, and the words for all other failures."""

import difflib
import os
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from nebench import NotApplicableError
from nebench._code import BRIDGE, is_local

MESSAGE_BYTES = 900


class SettingError(Exception):
    """The setting is a mistake on any graph."""


class ResultError(Exception):
    """The function returned something that is not what it should be."""


def unknown(kind: str, name: str, known: Iterable[str]) -> SettingError:
    names = list(known)
    hint = "".join(
        f"; did you mean '{near}'?" for near in difflib.get_close_matches(name, names, 1)
    )
    return SettingError(f"unknown {kind} '{name}'{hint or '.'} Known: {', '.join(names) or 'none'}")


def explain(error: BaseException) -> tuple[str, str]:
    """The kind of a failure and its message. Prints the traceback if that would help."""
    plain = {SettingError: "bad-setting", NotApplicableError: "declined", ResultError: "failed"}
    kind = next((plain[each] for each in plain if isinstance(error, each)), None)
    message = str(error)
    if kind is None:
        kind = "out-of-memory" if isinstance(error, MemoryError) else "failed"
        message = _trace(error)
    return kind, message.encode(errors="replace")[:MESSAGE_BYTES].decode(errors="ignore")


def _trace(error: BaseException) -> str:
    details = traceback.TracebackException.from_exception(error)
    details.stack[:] = [
        frame
        for frame in details.stack
        if not frame.filename.startswith((str(BRIDGE), "<frozen importlib"))
    ]
    print("".join(details.format()), end="", file=sys.stderr)

    message = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    if isinstance(error, ModuleNotFoundError):
        message += f" in {sys.executable}"
    for frame in reversed(details.stack):
        if not frame.filename.startswith("<") and is_local(Path(frame.filename)):
            return f"{os.path.relpath(frame.filename)}:{frame.lineno}: {message}"
    return message
