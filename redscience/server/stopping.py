"""End a long-running process on a signal, or when its parent dies."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

GRACE_SECONDS = 5  # a child that takes longer to stop is killed


def exit_on_signals() -> None:
    """Let Ctrl-C, a closed terminal and a service manager all end the process in the same orderly way."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # respect nohup
        numbers.remove(signal.SIGHUP)

    def handle(handler: Callable[..., None]) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def leave(*_: object) -> None:
        handle(lambda *_: None)  # with SIG_IGN, one that is on its way prints a traceback
        sys.exit(0)

    handle(leave)
    repeat_lost_stops(lambda: handle(leave))


def repeat_lost_stops(rearm: Callable[[], None] = lambda: None) -> None:
    """Send a signal again if it arrived during a finaliser, where Python ignores exceptions."""

    def hook(lost: Any) -> None:
        if isinstance(lost.exc_value, KeyboardInterrupt | SystemExit):
            rearm()
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = hook


def end_with(parent: int) -> None:
    """Stop this process when its parent is gone, since one that is killed outright cannot stop its children."""

    def watch() -> None:
        while os.name != "posix" or os.getppid() == parent:
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
