"""Keep an agent's matches apart, and ask it for moves as a site would ask an uploaded one."""

import json
import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import games
from common.errors import Refusal
from players.policies.forfeits import ILLEGAL, Forfeit
from players.remote.client.processes import LOAD_SECONDS, Process, Program

if TYPE_CHECKING:
    from games.position import Position

Turn = dict[str, Any]  # as the site sends it


@dataclass
class Slot:
    """Room for one match: a program's process, or an instance of a Python agent in the process for its game."""

    number: int
    game: str = ""
    process: Process | None = None
    asked_after: list[str] | None = None  # the history at its last turn


class Matches:
    """The site does not say when a match is over, so a new one takes the slot that has been idle longest.

    An agent that has lost its place in a match is first asked its earlier turns again, so that it remembers them. One
    that now answers otherwise just begins at the present position.
    """

    def __init__(self, program: Program, slots: int) -> None:
        self._program = program
        self._most_slots = slots
        self._slots: OrderedDict[str, Slot] = OrderedDict()  # by match, least recently used first
        self._hosts: dict[str, Process] = {}  # a Python agent's, by game
        self.is_preparing = False
        self.seconds_preparing = 0.0

    def move(self, turn: Turn) -> tuple[str, float]:
        """Its move, and the seconds that it took. It may raise `Forfeit`."""
        slot = self._slot_for(turn["match"])
        started = time.monotonic()
        self.is_preparing = True
        try:
            self._catch_up(slot, turn)
        finally:
            self.is_preparing = False
            self.seconds_preparing += time.monotonic() - started
        started = time.monotonic()
        return self._ask(slot, turn, turn["history"]), time.monotonic() - started

    def close(self) -> None:
        for process in (*self._hosts.values(), *(slot.process for slot in self._slots.values())):
            if process:
                process.close()

    def _slot_for(self, match: str) -> Slot:
        if match not in self._slots:
            is_full = len(self._slots) >= self._most_slots
            self._slots[match] = self._slots.popitem(last=False)[1] if is_full else Slot(len(self._slots))
            self._slots[match].asked_after = None
        self._slots.move_to_end(match)
        return self._slots[match]

    def _catch_up(self, slot: Slot, turn: Turn) -> None:
        history = turn["history"]
        known = slot.asked_after
        follows = known is not None and len(history) > len(known) and history[: len(known)] == known
        if not (follows and slot.process and slot.process.is_running):
            self._begin(slot, turn)
        assert slot.process is not None
        first = 0 if slot.process.is_episodic else turn["opening"]  # a Kaggle agent counts on seeing each of its turns
        if slot.asked_after is not None:
            first = len(slot.asked_after) + 1
        for place in turn["own_moves"]:
            if place >= first and not self._repeats(slot, turn, place):
                self._begin(slot, turn)
                return

    def _repeats(self, slot: Slot, turn: Turn, place: int) -> bool:
        before, made = turn["history"][:place], turn["history"][place]
        try:
            move = self._ask(slot, turn, before)
            if move == made or place < turn["opening"]:
                return True
            position = _position(turn, before)
            return position.read(move) == position.read(made)
        except Refusal:
            return False

    def _begin(self, slot: Slot, turn: Turn) -> None:
        game = json.dumps(turn["game"])
        slot.asked_after = None
        if self._program.entry:
            if game not in self._hosts or not self._hosts[game].is_running:
                self._hosts[game] = Process(self._program, turn["game"])
            slot.process = self._hosts[game]
        elif not (slot.process and slot.process.is_running and slot.game == game):
            if slot.process:
                slot.process.close()
            slot.process = Process(self._program, turn["game"])
        slot.game = game
        start = {"type": "start", **{key: turn[key] for key in ("game", "seat", "seed", "seconds")}}
        if self._program.entry:
            start["slot"] = slot.number
        if slot.process.ask(start, LOAD_SECONDS, "to start").get("ready") is not True:
            raise Forfeit(ILLEGAL, 'It did not answer the start of the match with {"ready": true}.')

    def _ask(self, slot: Slot, turn: Turn, history: list[str]) -> str:
        assert slot.process is not None
        request = {"type": "move", "played": history[len(slot.asked_after or ()) :], "seconds": turn["seconds"]}
        if self._program.entry:
            request |= {"slot": slot.number, "bank": 0}
        elif history == turn["history"]:
            request |= {"history": history, "moves": turn["moves"], "view": turn["view"]}
        else:
            position = _position(turn, history)
            request |= {"history": history, "moves": position.moves, "view": position.view}
        move = slot.process.ask(request, turn["seconds"], "for a move").get("move")
        slot.asked_after = history
        if not isinstance(move, str):
            raise Forfeit(ILLEGAL, 'Its answer had no "move" as text.')
        return move


def _position(turn: Turn, history: Sequence[str]) -> "Position":
    position: Position = games.start(turn["game"])
    for move in history:
        position = position.play(move)
    return position
