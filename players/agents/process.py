"""Ask an agent's process a question, and hold it to its limits while it answers. docs/agents.md has the protocol."""

import contextlib
import json
import os
import select
import signal
import time
from typing import Any

import psutil

from common.names import printable, quoted
from players.agents.boxes import Box, Code
from players.agents.meters import Meter
from players.policies.forfeits import CRASH, ILLEGAL, TIME, Forfeit

LOAD_SECONDS, START_SECONDS = 20, 5  # of processor time: to start the process, and then to begin each match
GRACE_SECONDS = 0.004  # Linux may count a running thread's time one tick late
LOG_BYTES, LINE_BYTES = 64 << 10, 4 << 20
_LOOK_SECONDS = 0.05
_LONGEST_REASON = 200


def sleep_limit(seconds: float) -> float:
    """How long it may spend asleep over an answer that has so much processor time."""
    return min(1 + 2 * seconds, 8)


class AgentProcess:
    """One agent at one game. After a forfeit its process is gone, and `begin` starts a fresh one."""

    def __init__(self, code: Code, game: dict[str, Any] | None) -> None:
        self.code = code
        self.game = game
        self.surveyable = False
        self._box: Box | None = None
        self._process: psutil.Process | None = None
        self._log = bytearray()

    @property
    def is_running(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self._process is not None and self._process.status() != psutil.STATUS_ZOMBIE
        return False

    def begin(self, seat: int, seed: int, seconds: float) -> None:
        """Begin a match. With no game, it only loads."""
        allowance = START_SECONDS
        if self.is_running and self._box and self._box.is_alive and self._box.has_new_files():
            self._end()  # which empties its temporary folder
        if not self.is_running:
            box = self._spawn()
            if self.code.command:
                allowance = LOAD_SECONDS
            else:
                self.surveyable = self.ask({"type": "load"}, LOAD_SECONDS, "to load").get("surveyable") is True
                box.mark_files()  # what it wrote while loading, it may need in every match
        if self.game:
            start = {"type": "start", "game": self.game, "seat": seat, "seed": seed, "seconds": seconds}
            if self.ask(start, allowance, "to start").get("ready") is not True:
                raise self.forfeit(ILLEGAL, 'It did not answer the start of the match with {"ready": true}.')

    def ask(self, request: dict[str, Any], seconds: float, purpose: str) -> dict[str, Any]:
        """It is charged all the processor time that it has used since its last answer."""
        try:
            line = self._answer(json.dumps(request).encode() + b"\n", seconds, purpose)
        except Forfeit:
            raise
        except BaseException:  # an answer may still come, and would be taken for the next
            self.close()
            raise
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            words = "It wrote a line that is not a JSON object. Only answers may go to standard output."
            raise self.forfeit(ILLEGAL, words, f"The line was {quoted(line[:200].decode(errors='replace'))}.")
        if "error" in reply:
            cause = ILLEGAL if reply.get("cause") == ILLEGAL else CRASH
            raise self.forfeit(cause, str(reply["error"]), str(reply.get("detail", "")))
        return reply

    def forfeit(self, cause: str, reason: str, detail: str = "") -> Forfeit:
        """End its process, and note why in its log."""
        self._end()
        lost = Forfeit(cause, printable(reason[:_LONGEST_REASON]), printable(detail[: 2 * _LONGEST_REASON]))
        if self._log and not self._log.endswith(b"\n"):
            self._log += b"\n"
        self._log += f"[{lost}]\n".encode()
        return lost

    def end(self) -> None:
        """End its process, so that the next match begins with one that remembers nothing."""
        self._end()

    def take_log(self) -> str:
        """The end of what it has printed since the last call."""
        printed, self._log = self._log[-LOG_BYTES:], bytearray()
        return printed.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")

    def pause(self, paused: bool) -> None:
        """Between its matches it gets no time at all."""
        number = signal.SIGSTOP if paused else signal.SIGCONT
        if not (self._process and self._box and self._box.is_alive):
            return
        with contextlib.suppress(ProcessLookupError):  # its id is not used again until its launcher has waited for it
            os.kill(self._process.pid, number)
        for process in () if self._box.alone else self._meter.processes:
            with contextlib.suppress(psutil.Error):
                process.send_signal(number)

    def close(self) -> None:
        self._close_pipes()
        if box := self._box:
            self._box = None
            box.close()

    def _spawn(self) -> Box:
        if self._box and (not self._box.is_alive or self._process):  # something outside has killed it
            self.close()
        self._box = box = self._box or Box(self.code, self.game)
        their_input, self._input = os.pipe()
        self._output, their_output = os.pipe()
        self._errors, their_errors = os.pipe()
        theirs = their_input, their_output, their_errors
        ours = self._input, self._output, self._errors
        with contextlib.ExitStack() as undo:
            for pipe in ours:
                os.set_blocking(pipe, False)
                undo.callback(os.close, pipe)
            try:
                process = box.spawn(theirs)
            except BaseException:
                self.close()
                raise
            finally:
                for pipe in theirs:
                    os.close(pipe)
            self._process = process
            self._pipes = undo.pop_all()
        self._meter = Meter(process, None if box.alone else box.launcher)
        self._charged = 0.0  # the processor time that earlier answers used
        self._received = bytearray()
        self._next_look = 0.0  # when its memory and threads are next counted
        self._poller = select.poll()
        for pipe in (self._output, self._errors):
            self._poller.register(pipe, select.POLLIN)
        return box

    def _answer(self, unsent: bytes, seconds: float, purpose: str) -> bytes:
        began = looked = time.monotonic()
        asleep = 0.0
        answered = b"\n" in self._received
        interval = min(seconds + GRACE_SECONDS, _LOOK_SECONDS)
        while True:
            if unsent:
                unsent = self._send(unsent)
            patience_ms = 1 if unsent else 1000 * interval
            for pipe, _ in self._poller.poll(0 if answered else patience_ms):
                answered |= self._read(pipe)
            used = self._meter.seconds()
            now = time.monotonic()
            if used - self._charged > seconds + GRACE_SECONDS:
                raise self.forfeit(TIME, f"It used more than its {seconds:g} s of processor time {purpose}.")
            if now >= self._next_look:
                if excess := self._meter.excess():
                    raise self.forfeit(CRASH, excess)
                self._next_look = time.monotonic() + _LOOK_SECONDS
            if answered and not unsent:
                line, _, self._received = self._received.partition(b"\n")
                self._charged = used
                return bytes(line)
            if now - looked >= interval:
                if self._meter.is_asleep():
                    asleep += min(now - looked, 2 * interval)  # in a longer gap, it was the worker that stood still
                looked = now
                if asleep > sleep_limit(seconds) or now - began > 120 + 100 * seconds:
                    raise self.forfeit(TIME, f"It slept or waited for over {sleep_limit(seconds):g} s {purpose}.")

    def _send(self, data: bytes) -> bytes:
        """Returns what the pipe had no room for."""
        try:
            return data[os.write(self._input, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:  # its output tells how it ended
            return b""

    def _read(self, pipe: int) -> bool:
        """Whether an answer is now complete."""
        data = os.read(pipe, LOG_BYTES)
        if pipe == self._errors:
            self._log += data
            del self._log[:-LOG_BYTES]
            if not data:
                self._poller.unregister(pipe)
            return False
        self._received += data
        if not data and b"\n" not in self._received:
            raise self.forfeit(CRASH, _ending(self._end()))
        if len(self._received) > LINE_BYTES:
            raise self.forfeit(ILLEGAL, f"It wrote more than {LINE_BYTES >> 20} MB to its standard output.")
        return b"\n" in data

    def _end(self) -> int:
        if not (self._box and self._process):
            return 0
        try:
            status = self._box.end()
        except BaseException:
            self.close()
            raise
        with contextlib.suppress(BlockingIOError):
            self._log += os.read(self._errors, LOG_BYTES)
        self._close_pipes()
        if not self._box.is_reusable:
            self.close()
        return status

    def _close_pipes(self) -> None:
        if self._process:
            self._process = None
            self._pipes.close()


def _ending(status: int) -> str:
    if status >= 0:
        return f"It exited, with status {status}."
    if status == -signal.SIGKILL:
        return "It closed its output, or was killed."
    return f"It crashed: {(signal.strsignal(-status) or f'signal {-status}').lower()}."
