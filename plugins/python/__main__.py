"""Serves the plugin. Arguments: FUNCTION SOCKET."""

import sys

from nebench._channel import Channel

NEEDS = "Python 3.10 or later, NumPy and SciPy"
OLDEST = (3, 10)


def main(function: str, socket: str) -> None:
    channel = Channel(int(socket))
    modules_at_start = set(sys.modules)
    try:
        if sys.version_info < OLDEST:
            raise ImportError("it is version " + sys.version.split()[0])
        from nebench._serve import serve
    except ImportError as error:
        channel.send(
            "bad-setting",
            f"{sys.executable} will not do ({error}): the bridge needs {NEEDS}. Activate an "
            "environment that has them, or set `interpreter` to its Python",
        )
    else:
        serve(channel, function, modules_at_start)


if __name__ == "__main__":
    main(*sys.argv[1:])
