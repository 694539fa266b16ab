"""One process that fills the kernel cache: `python -m redscience.server.builder PARENT_PID NICENESS [GROUP…]`."""

import os
import signal
import sys

from redscience.server.stopping import end_with


def main(parent: str, niceness: str, *keys: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # it can be stopped at any moment, since files are saved whole
    end_with(int(parent))
    os.nice(int(niceness))
    from players import precompile

    precompile.build(keys or precompile.KEYS)


if __name__ == "__main__":
    main(*sys.argv[1:])
