"""A Python agent's process: `python -m players.remote.client.python_host GAME`, with the game as JSON.

It has an instance of the agent for each match under way, so whatever the file loads is loaded once. Each match also has
its own state of the libraries' random generators, as it would in a process of its own.
"""

import gc
import json
import random
import sys
from typing import Any, NamedTuple, cast

import numpy as np

from games import Agent
from games.position import Position
from players.agents.python_agent import PythonAgent


class SetAside(NamedTuple):
    agent: Agent
    position: Position
    random_state: Any
    numpy_state: Any


class ManyMatches(PythonAgent):
    def __init__(self, game: dict[str, Any] | None) -> None:
        super().__init__(game, is_entry=False)
        self._set_aside: dict[int, SetAside] = {}  # by slot
        self._slot: int | None = None

    def _start(self, request: dict[str, Any]) -> dict[str, Any]:
        self._turn_to(request["slot"])
        return super()._start(request)

    def _move(self, request: dict[str, Any]) -> dict[str, Any]:
        self._turn_to(request["slot"])
        return super()._move(request)

    def _turn_to(self, slot: int) -> None:
        if slot == self._slot:
            return
        if self._slot is not None:
            self._set_aside[self._slot] = SetAside(self.agent, self.position, random.getstate(), _numpy_state())
        self._slot = slot
        if match := self._set_aside.pop(slot, None):
            self.agent = match.agent
            self.position = match.position
            random.setstate(match.random_state)
            np.random.set_state(match.numpy_state)


def _numpy_state() -> Any:
    """With its key as a list, which NumPy takes back many times faster than an array."""
    name, key, *rest = cast(Any, np.random.get_state())
    return name, key.tolist(), *rest


if __name__ == "__main__":
    host = ManyMatches(json.loads(sys.argv[1]))
    gc.freeze()  # a Kaggle agent's every start collects garbage
    host.serve()
