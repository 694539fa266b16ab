"""The first process in a sandbox: `python -m players.agents.launcher`, with a socket as its standard input.

It reads its settings from the socket, as a line of JSON, and answers READY. Then, again and again: it is sent the
agent's three standard streams, and forks a process, which answers READY once it is confined; it is sent END, kills
that process, empties the temporary folder, and answers with how the process ended and whether the folder is empty.
While a process lives, MARK has the launcher note the state of that folder, and UNCHANGED asks whether it is still so.
When the socket closes, the worker is gone, and so it leaves too.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from players.agents import limits

READY, FAILED = b"+", b"!"  # the answers, which also serve as yes and no
END, MARK, UNCHANGED = b".", b"m", b"?"


class TemporaryFolder:
    """The one place where an agent can write."""

    def __init__(self, sandboxed: bool) -> None:
        self._path = Path(os.environ["TMPDIR"])
        self._sandboxed = sandboxed
        self._mounted = set(self._path.iterdir())  # libraries that the host keeps under its own /tmp
        self._empty = self._marked = self._state()

    def mark(self) -> None:
        self._marked = self._state()

    def is_unchanged(self) -> bool:
        return self._state() == self._marked

    def empty(self) -> bool:
        """Whether that worked. An agent can make files that are hard to delete."""
        self._marked = self._empty
        if not self.is_unchanged():
            with contextlib.suppress(OSError, RecursionError):
                for path in set(self._path.iterdir()) - self._mounted:
                    if path.is_dir() and not path.is_symlink():
                        shutil.rmtree(path)
                    else:
                        path.unlink()
        return self.is_unchanged()

    def _state(self) -> object:
        """In the sandbox the folder is a file system, whose counts include files that are deleted but still open."""
        try:
            if not self._sandboxed:
                return set(self._path.iterdir())
            counts = os.statvfs(self._path)
            return counts.f_bfree, counts.f_ffree, self._path.stat().st_mode
        except OSError:
            return None


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    with control.makefile("rb") as lines:
        settings = json.loads(lines.readline())
    run = _prepared(settings)
    temporary = TemporaryFolder(settings["sandboxed"])
    # The first process of a sandbox gets no signal that it does not handle.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    limits.let_inspect(False)
    gc.freeze()  # or the agent would be charged for going through the libraries' objects
    control.sendall(READY)
    while streams := socket.recv_fds(control, 1, 3)[1]:
        if not (child := os.fork()):
            _become_agent(control, streams, settings, run)
        for stream in streams:
            os.close(stream)
        try:
            while (message := control.recv(1)) in (MARK, UNCHANGED):
                if message == MARK:
                    temporary.mark()
                control.sendall(READY if temporary.is_unchanged() else FAILED)
        finally:
            for kill in (os.killpg, os.kill):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        control.sendall(b"%4d" % status + (READY if temporary.empty() else FAILED))


def _prepared(settings: dict[str, Any]) -> Callable[[], None]:
    """Load all that is ours, once, so that a fresh process costs only a fork."""
    for name in ("PYTHONPATH", "PWD"):
        os.environ.pop(name, None)
    if command := settings["command"]:
        return lambda: _execute(command)
    from players.agents.python_agent import PythonAgent

    return PythonAgent(settings["game"], settings["is_entry"]).serve


def _execute(command: list[str]) -> None:
    try:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)
    except OSError as error:
        hint = "A script needs a first line such as #!/bin/sh, that names a program here, and Unix line ends."
        print(json.dumps({"error": f"It could not be started: {error.strerror}.", "detail": hint}), flush=True)


def _become_agent(
    control: socket.socket, streams: list[int], settings: dict[str, Any], run: Callable[[], None]
) -> NoReturn:
    try:
        try:
            os.setsid()
            limits.let_inspect(True)
            limits.confine(settings["alone"], settings["sandboxed"])
        except Exception:
            traceback.print_exc()
            control.sendall(FAILED)
            raise
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        control.sendall(READY)
        control.close()
        run()
    finally:
        os._exit(1)


if __name__ == "__main__":
    with contextlib.suppress(ConnectionError):
        main()
    os._exit(0)
