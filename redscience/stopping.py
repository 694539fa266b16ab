"""How a long-running process ends."""

import os
import signal
import sys
import threading
import time


def exit_on_signals() -> None:
    """Let Ctrl-C, a closed terminal and a service manager all end the process in the same orderly way."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

    def leave(*_: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *_: None)  # with SIG_IGN, one that is on its way prints a traceback
        sys.exit(0)

    for number in numbers:
        if signal.getsignal(number) != signal.SIG_IGN or number != getattr(signal, "SIGHUP", None):  # respect nohup
            signal.signal(number, leave)


def end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its children, so they watch it."""

    def watch() -> None:
        while os.name != "posix" or os.getppid() == parent:
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
