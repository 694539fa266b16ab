"""Ask an agent's process a question, and hold it to its limits while it answers. docs/agents.md has the protocol."""

import contextlib
import json
import os
import select
import signal
import time
from typing import Any

import psutil

from common.names import printable
from players.agents.boxes import Box, Code, LauncherLost
from players.agents.meters import Meter
from players.policies.forfeits import CRASH, ILLEGAL, TIME, Forfeit
from players.policies.replies import reply_in

LOAD_SECONDS, START_SECONDS = 20, 5  # of processor time: to start the process, and then to begin each match
GRACE_SECONDS = 0.004  # Linux may count a running thread's time one tick late
LOG_BYTES, LINE_BYTES = 64 << 10, 4 << 20
_LOOK_SECONDS = 0.05
_MOVE = "for a move"
_PROGRAM_HINTS = {
    126: " A program that it calls cannot be run.",
    127: " A program that it calls is not in the sandbox. For a shim, such as pyenv's, give the real program's path.",
}
_LONGEST_REASON = 200


def sleep_limit(seconds: float) -> float:
    """How long it may spend asleep over an answer that has so much processor time."""
    return min(1 + 2 * seconds, 8)


def bank_for(seconds: float) -> float:
    """A Kaggle agent's extra time for a match, at so many seconds a move. From one second up, it is Kaggle's own."""
    return min(max(60 * seconds, 10), 60)


def overtime_for(seconds: float) -> float:
    """How long an agent's first late move may run on, so that its author learns how late it was."""
    return min(10 * seconds, 2)


class AgentProcess:
    """One agent at one game. After a forfeit its process is gone, and `begin` starts a fresh one."""

    def __init__(self, code: Code, game: dict[str, Any] | None, box: Box | None = None) -> None:
        self.code = code
        self.game = game
        self.surveyable = False
        self.load_seconds = 0.0
        self.is_episodic = False
        self._bank = 0.0
        self._was_late = False
        self._box = box
        self._process: psutil.Process | None = None
        self._log = bytearray()

    @property
    def is_running(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self._process is not None and self._process.status() != psutil.STATUS_ZOMBIE
        return False

    def begin(self, seat: int, seed: int, seconds: float, bank: float = 0) -> None:
        """Begin a match. With no game, it only loads. The bank is for an agent that turns out to be Kaggle's kind."""
        self._bank = 0.0
        if self.is_running and self._box and self._box.is_alive and self._box.has_new_files():
            self._end()  # which empties its temporary folder
        is_fresh = not self.is_running
        if is_fresh:
            self._load(self._spawn())
        if self.game:
            loads_now = is_fresh if self.code.command else self.is_episodic
            start = {"type": "start", "game": self.game, "seat": seat, "seed": seed, "seconds": seconds}
            if self.ask(start, LOAD_SECONDS if loads_now else START_SECONDS, "to start").get("ready") is not True:
                raise self.forfeit(ILLEGAL, 'It did not answer the start of the match with {"ready": true}.')
        elif self.code.command:
            self._see_program_start()
        if self.is_episodic:
            self._bank = bank

    def ask_for_move(self, request: dict[str, Any], seconds: float) -> Any:
        told = request if self.code.command else request | {"bank": self._bank}
        return self.ask(told, seconds, _MOVE).get("move")

    def ask(self, request: dict[str, Any], seconds: float, purpose: str) -> dict[str, Any]:
        """It is charged all the processor time that it has used since its last answer."""
        try:
            line = self._answer(json.dumps(request).encode() + b"\n", seconds, purpose)
        except Forfeit:
            raise
        except BaseException:  # an answer may still come, and would be taken for the next
            self.close()
            raise
        return reply_in(line, self.forfeit)

    def forfeit(self, cause: str, reason: str, detail: str = "") -> Forfeit:
        """End its process, and note why in its log."""
        self._end()
        lost = Forfeit(cause, printable(reason[:_LONGEST_REASON]), printable(detail[: 2 * _LONGEST_REASON]))
        if self._log and not self._log.endswith(b"\n"):
            self._log += b"\n"
        self._log += f"[{lost}]\n".encode()
        return lost

    def note(self, words: str) -> None:
        self._log += f"{words}\n".encode()

    def give_up_box(self, code: Code, game: dict[str, Any]) -> Box | None:
        """End its process for good. Returns its sandbox, if that other agent can have it."""
        with contextlib.suppress(LauncherLost):
            if self._box and self._box.suits(code, game):
                self._end()
                box = self._box
                self._box = None
                return box
        self.close()
        return None

    def end(self) -> None:
        """End its process, so that the next match begins with one that remembers nothing."""
        self._end()

    def take_log(self) -> str:
        """The end of what it has printed since the last call."""
        printed = self._log[-LOG_BYTES:]
        self._log = bytearray()
        return printed.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")

    def pause(self, paused: bool) -> None:
        """Between its matches it gets no time at all."""
        number = signal.SIGSTOP if paused else signal.SIGCONT
        if not (self._process and self._box and self._box.is_alive):
            return
        with contextlib.suppress(ProcessLookupError):  # its id is not used again until its launcher has waited for it
            os.kill(self._process.pid, number)
        signalled: set[psutil.Process] = set()
        while not self._box.alone and (missed := set(self._meter.processes) - signalled):
            for process in missed:
                with contextlib.suppress(psutil.Error):
                    process.send_signal(number)
            signalled |= missed
            if paused and self._meter.excess():  # which also finds those that it has started since the last look
                self.forfeit(CRASH, "It passed a limit after its last answer.")
                return

    def close(self) -> None:
        self._close_pipes()
        if box := self._box:
            self._box = None
            box.close()

    def _load(self, box: Box) -> None:
        if self.code.command:
            return
        loaded = self.ask({"type": "load", "entry": self.code.entry}, LOAD_SECONDS, "to load")
        self.load_seconds = self._charged
        self.surveyable = loaded.get("surveyable") is True
        self.is_episodic = loaded.get("episodic") is True
        if not self.is_episodic:  # whose file is run again for each match
            box.mark_files()  # what it wrote while loading, it may need in every match

    def _see_program_start(self) -> None:
        """With no game to offer it, wait until it rests, as it does to read a request. It must not have ended."""
        rests = 0
        deadline = time.monotonic() + LOAD_SECONDS
        while rests < 3 and time.monotonic() < deadline:
            for pipe, _ in self._poller.poll(1000 * _LOOK_SECONDS):
                if self._read(pipe):
                    reply_in(bytes(self._received.partition(b"\n")[0]), self.forfeit)
                    return
            if excess := self._meter.excess():
                raise self.forfeit(CRASH, excess)
            rests = rests + 1 if self._meter.is_asleep() else 0

    def _spawn(self) -> Box:
        if self._box and (not self._box.is_alive or self._process):  # something outside has killed it
            self.close()
        self._box = box = self._box or Box(self.code, self.game)
        if box.code is not self.code:
            box.move_in(self.code)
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
        bank = self._bank
        allowed = seconds + bank + GRACE_SECONDS
        overtime = overtime_for(seconds) if purpose == _MOVE and not self._was_late else 0
        excess = None
        while True:
            if unsent:
                unsent = self._send(unsent)
            patience_ms = 1 if unsent else 1000 * interval
            for pipe, _ in self._poller.poll(0 if answered else patience_ms):
                answered |= self._read(pipe)
            now = time.monotonic()
            # A program's start is charged with all of the processes that it has by then.
            if now >= self._next_look or (answered and purpose != _MOVE and self.code.command):
                excess = self._meter.excess()
                self._next_look = time.monotonic() + _LOOK_SECONDS
            used = self._meter.seconds()
            spent = used - self._charged + (asleep if bank else 0)
            if spent > allowed and (answered or excess or spent > allowed + overtime):
                raise self._too_slow(seconds, purpose, spent, answered)
            if excess:
                raise self.forfeit(CRASH, excess)
            if answered and not unsent:
                line, _, self._received = self._received.partition(b"\n")
                self._charged = used
                self._bank = max(bank - max(spent - seconds, 0), 0)
                return bytes(line)
            if now - looked >= interval:
                if self._meter.is_asleep():
                    asleep += min(now - looked, 2 * interval)  # in a longer gap, it was the worker that stood still
                looked = now
                if asleep > sleep_limit(seconds) + bank or now - began > 120 + 100 * (seconds + bank):
                    words = f"It slept or waited for over {sleep_limit(seconds):g} s {purpose}."
                    raise self.forfeit(TIME, f"{words} It was stopped after {now - began:.3g} s.")

    def _too_slow(self, seconds: float, purpose: str, spent: float, answered: bool) -> Forfeit:
        self._was_late = True
        limit = f"It used more than its {seconds:g} s of processor time {purpose}"
        if self.is_episodic and purpose == _MOVE:
            limit += ", and the rest of its bank"
        return self.forfeit(TIME, f"{limit}. It {'took' if answered else 'was stopped after'} {spent:.3g} s.")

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
            raise self._ended()
        if len(self._received) > LINE_BYTES:
            raise self.forfeit(ILLEGAL, f"It wrote more than {LINE_BYTES >> 20} MB to its standard output.")
        return b"\n" in data

    def _ended(self) -> Forfeit:
        """A program's last words often say why, and it has no traceback."""
        status = self._end()
        if not self.code.command:
            return self.forfeit(CRASH, _ending(status))
        last_line = self._log.decode(errors="replace").strip().rpartition("\n")[2]
        said = f"It said: {last_line}" if last_line and not last_line.startswith("[") else ""
        return self.forfeit(CRASH, _ending(status) + _PROGRAM_HINTS.get(status, ""), said)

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
