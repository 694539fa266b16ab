"""A running launcher, seen from the worker: the agent's files, the sandbox around them, and the process within."""

import codecs
import contextlib
import functools
import json
import logging
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from common.errors import Refusal
from common.files import decode
from common.names import printable
from players.agents import archives, entry_library, sandbox
from players.agents.launcher import END, MARK, READY, UNCHANGED
from players.policies.forfeits import CRASH, Forfeit

LAUNCH_SECONDS = 300  # it may have to compile the engine

log = logging.getLogger(__name__)
_forbidden = False


class Code(NamedTuple):
    """One version of an agent, ready to run."""

    key: str  # tells it from every other, even one with the same files
    entry: str
    command: Sequence[str]
    uploaded: bool  # if so, it never runs outside the sandbox
    trusted: bool  # if so, it runs even where there is no sandbox
    files: Callable[[], bytes]
    home: Path  # the data folder, which it never sees
    is_entry: bool = False  # of a contest; if so, it has only the `entry_library` of our code


class LauncherLost(Exception):
    """Something outside ended the launcher. That is no fault of the agent's, so its job is tried again."""


def forbid() -> None:
    """From now on this process starts no agent. Web processes call it."""
    global _forbidden
    _forbidden = True


class Box:
    """It lasts through any number of processes, one at a time. One for Python can pass from agent to agent."""

    def __init__(self, code: Code, game: dict[str, Any] | None) -> None:
        self._sandboxed = sandboxed = _is_sandboxed(code)
        self._game = game
        with contextlib.ExitStack() as undo:
            scratch = _scratch_folder(code.home)
            undo.callback(shutil.rmtree, scratch, ignore_errors=True)
            self._folder = scratch / "agent"
            self.move_in(code)
            kernels = None if code.command else _kernels(game)
            library = scratch / "library" if code.is_entry else None
            if library:
                entry_library.copy_to(library, for_python=not code.command)
            words, environment = sandbox.launcher(self._folder, code.home, code.command, kernels, sandboxed, library)
            self._errors = undo.enter_context(tempfile.TemporaryFile())
            self._control, theirs = socket.socketpair()
            if sys.platform == "linux":  # each answer then names its sender, which spares a search of all processes
                self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            with theirs:
                streams: dict[str, Any] = {"stdin": theirs, "stdout": self._errors, "stderr": self._errors}
                # In a session of its own, so that Ctrl-C reaches only the worker. It leaves when the socket closes.
                self._outer = subprocess.Popen(
                    words, env=environment, cwd=self._folder, start_new_session=True, **streams
                )
            undo.callback(self._stop)
            self._control.settimeout(LAUNCH_SECONDS)
            self.is_reusable = True
            self.alone = not code.command
            settings = {"is_entry": code.is_entry, "command": [*code.command], "game": game, "alone": self.alone}
            if self._exchange(json.dumps(settings | {"sandboxed": sandboxed}).encode() + b"\n", 1) != READY:
                raise Refusal(f"An agent's process could not be started. {self._last_words()}")
            outer = psutil.Process(self._outer.pid)
            self.launcher = outer.children()[0] if sandboxed else outer
            self.close = undo.pop_all().close

    @property
    def is_alive(self) -> bool:
        return self._outer.poll() is None

    def suits(self, code: Code, game: dict[str, Any] | None) -> bool:
        """Whether another agent could have it."""
        alike = (code.is_entry, code.home, game) == (self.code.is_entry, self.code.home, self._game)
        return alike and self.alone and not code.command and self._sandboxed and self.is_alive

    def move_in(self, code: Code) -> None:
        """Put an agent's files in place of the last one's, whose process has ended."""
        _is_sandboxed(code)
        for path in self._folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        try:
            archives.unpack(code.files(), self._folder)
        except Refusal as refusal:
            raise Forfeit(CRASH, str(refusal)) from None
        if code.command and code.command[0].startswith("./"):
            _mend_script(self._folder / code.command[0])
        self.code = code

    def spawn(self, streams: Sequence[int]) -> psutil.Process:
        """Start a process of the agent's, with these as its standard input, output and error."""
        with contextlib.suppress(OSError, psutil.Error, ValueError):
            socket.send_fds(self._control, [READY], streams)
            answer, notes, *_ = self._control.recvmsg(1, socket.CMSG_SPACE(struct.calcsize("3i")))
            if answer == READY and notes:
                return psutil.Process(struct.unpack("3i", notes[0][2])[0])
            if answer == READY:
                [child] = self.launcher.children()
                return child
        raise LauncherLost(self._last_words())

    def end(self) -> int:
        """Kill that process, if need be. Returns its exit status, or a signal's number as a negative one."""
        if not (answer := self._exchange(END, 5)):
            raise LauncherLost(self._last_words())
        # Processes that the agent started end only with the sandbox, and so do files that could not be deleted.
        self.is_reusable = self.alone and answer.endswith(READY)
        return int(answer[:4])

    def mark_files(self) -> None:
        """Note the temporary files that the agent has now. Until this is called, it is taken to have none."""
        self._exchange(MARK, 1)

    def has_new_files(self) -> bool:
        if not (answer := self._exchange(UNCHANGED, 1)):
            raise LauncherLost(self._last_words())
        return answer != READY

    def _exchange(self, message: bytes, length: int) -> bytes:
        try:
            self._control.sendall(message)
            return self._control.recv(length)
        except OSError:
            return b""

    def _last_words(self) -> str:
        self._errors.seek(0)
        return printable(self._errors.read().decode(errors="replace").strip().rpartition("\n")[2])

    def _stop(self) -> None:
        self._control.close()
        try:
            self._outer.wait(2)
        except subprocess.TimeoutExpired:  # it is still loading
            with contextlib.suppress(psutil.Error):
                for process in psutil.Process(self._outer.pid).children():
                    process.kill()
            self._outer.kill()
            self._outer.wait()


def _mend_script(path: Path) -> None:
    """Linux cannot start one that was saved with Windows' line ends or a byte order mark."""
    data = path.read_bytes() if path.is_file() else b""
    is_marked = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_marked or (data.startswith(b"#!") and data.partition(b"\n")[0].endswith(b"\r")):
        with contextlib.suppress(Refusal):
            path.write_bytes(decode(data).replace("\r\n", "\n").encode())


def _is_sandboxed(code: Code) -> bool:
    if _forbidden:
        raise Refusal("An agent plays only in matches that the workers run.")
    if os.name != "posix":
        raise Refusal("Agents run on Linux and macOS. On Windows, use WSL.")
    if not (problem := sandbox.problem()):
        return True
    if code.uploaded or not code.trusted:
        sandbox.require("An agent that was uploaded or handed in runs only in the sandbox")
    _warn_once(problem)
    return False


@functools.cache
def _warn_once(problem: str) -> None:
    log.warning("Agents run without a sandbox, and can read and change your files: %s. %s", problem, sandbox.remedy())


def _kernels(game: dict[str, Any] | None) -> Path:
    """The cache of compiled code, which the sandbox can only read, with this game's in it."""
    import games
    from common.compiled.cache import FOLDER
    from players.agents.python_agent import load_engine

    if game:
        load_engine(games.start(game))
    return FOLDER.absolute()


def _scratch_folder(home: Path) -> Path:
    """A folder named for this process. Those of processes that were killed are cleared away."""
    (parent := home / "agents").mkdir(exist_ok=True)
    for folder in parent.iterdir():
        if (owner := folder.name.partition("-")[0]).isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
    scratch = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=parent))
    for name in ("agent", "tmp"):
        (scratch / name).mkdir()
    return scratch
