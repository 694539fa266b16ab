"""An agent's process on its owner's computer. It has no sandbox and no limits but the clock, and is given no token."""

import contextlib
import json
import os
import select
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from common.errors import Refusal
from common.names import printable, quoted
from players.agents import archives, bundles
from players.policies.forfeits import CRASH, ILLEGAL, TIME, Forfeit
from players.policies.replies import reply_in

TOKEN_VARIABLE = "REDSCIENCE_TOKEN"
LOAD_SECONDS = 600  # it may load a large model, or compile the engine
_LINE_BYTES = 4 << 20
_ROOT = Path(__file__).parents[3]


class Program(NamedTuple):
    folder: Path  # it runs here
    entry: str = ""  # for Python: FILE.py, or FILE.py:Class
    command: tuple[str, ...] = ()  # for any other program


def program_at(file: str | None, command: str | None, scratch: Path) -> Program:
    """It runs where it lies, among its other files. An archive is unpacked into `scratch`."""
    path, class_name = bundles.split_class(file or ".")
    place = Path(path).absolute()
    if not place.exists():
        raise Refusal(f"There is no file or folder named {quoted(path)}.")
    if command is not None:
        try:
            words = tuple(shlex.split(command))
        except ValueError as error:
            raise Refusal(f"The command cannot be read: {error}.") from None
        if not words:
            raise Refusal("The command is empty.")
        return Program(place if place.is_dir() else place.parent, command=words)
    if file is None:
        raise Refusal("Give a FILE, or a --command.")
    main = place / bundles.PYTHON_FILE if place.is_dir() else place
    if main.is_file() and bundles.is_python(main.name):
        return Program(main.parent, bundles.entry_for(main.name, class_name))
    bundle = bundles.from_path(path, class_name)
    archives.unpack(bundle.files, scratch)
    return Program(scratch, bundle.entry, tuple(bundle.command))


class Process:
    """It speaks the protocol of docs/agents.md. What it prints besides goes to our standard error."""

    def __init__(self, program: Program, game: dict[str, Any] | None) -> None:
        environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
        words = list(program.command)
        if not words:
            words = [sys.executable, "-P", "-X", "utf8", "-m", f"{__package__}.python_host", json.dumps(game)]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_ROOT), environment.get("PYTHONPATH")]))
        environment.setdefault("PYTHONHASHSEED", "0")  # as on a site, so that sets keep one order
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        try:
            self._child = subprocess.Popen(words, cwd=program.folder, env=environment, process_group=0, **pipes)
        except OSError as error:
            raise Forfeit(CRASH, f"It could not be started: {error.strerror}.", quoted(words[0])) from None
        assert self._child.stdin and self._child.stdout
        self._input = self._child.stdin
        self._output = self._child.stdout
        os.set_blocking(self._input.fileno(), False)
        self._received = b""
        self.is_running = True
        self.is_episodic = False
        if program.entry:
            loaded = self.ask({"type": "load", "entry": program.entry}, LOAD_SECONDS, "to load")
            self.is_episodic = loaded.get("episodic") is True

    def ask(self, request: dict[str, Any], seconds: float, purpose: str) -> dict[str, Any]:
        """After a forfeit the process is gone."""
        try:
            line = self._exchange(json.dumps(request).encode() + b"\n", seconds, purpose)
            return reply_in(line, _forfeit)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self.is_running:
            self.is_running = False
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self._input.close()
            self._output.close()

    def _exchange(self, unsent: bytes, seconds: float, purpose: str) -> bytes:
        deadline = time.monotonic() + seconds
        while b"\n" not in self._received:
            if unsent:
                try:
                    unsent = unsent[self._input.write(unsent) or 0 :]
                except BrokenPipeError:  # its output tells how it ended
                    unsent = b""
            left = max(deadline - time.monotonic(), 0)
            readable, writable, _ = select.select([self._output], [self._input] if unsent else [], [], left)
            if not (readable or writable):
                raise Forfeit(TIME, f"It took more than its {seconds:g} s {purpose}, by the clock.")
            if readable:
                self._read()
        line, _, self._received = self._received.partition(b"\n")
        return line

    def _read(self) -> None:
        if not (data := self._output.read(1 << 16)):
            raise Forfeit(CRASH, "It exited, or closed its output.")
        self._received += data
        if len(self._received) > _LINE_BYTES:
            raise Forfeit(ILLEGAL, f"It wrote more than {_LINE_BYTES >> 20} MB to its standard output.")


def _forfeit(cause: str, reason: str, detail: str) -> Forfeit:
    return Forfeit(cause, printable(reason), printable(detail))
