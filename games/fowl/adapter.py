"""A `FowlPlayPlayer` as an agent."""

from typing import Any

import numpy as np

from common.errors import Refusal
from games.agent import Agent
from games.fowl import engine
from games.fowl.own_player import FowlPlayPlayer, checked_chances
from games.fowl.rules import FowlRules
from games.interface import Rules
from games.position import Position

SITUATION_TYPE, CHANCE_TYPE = np.dtype("<i2"), np.dtype("<f4")


def adapt(found: Any, rules: Rules | None) -> type[Agent] | None:
    if not (isinstance(found, type) and issubclass(found, FowlPlayPlayer)):
        return None
    if rules and not isinstance(rules, FowlRules):
        raise Refusal(f"{found.__name__} is a FowlPlayPlayer, which plays only Fowl Play.")

    class Adapted(Agent):
        def __init__(self) -> None:
            assert isinstance(rules, FowlRules)
            self.player = player = found()
            player.goal = rules.goal
            player.chickens = rules.chickens
            player.wolves = rules.wolves

        def choose(self, position: Position, seconds: float) -> str:
            if len(moves := position.moves) == 1:
                return moves[0]
            [chance] = self._chances(np.array([engine.situation(position.state)]).T)
            return "draw" if self.random.random() < chance else "hold"

        def answer(self, question: bytes) -> bytes:
            return self._chances(np.frombuffer(question, SITUATION_TYPE).reshape(5, -1)).astype(CHANCE_TYPE).tobytes()

        def _chances(self, situations: np.ndarray) -> np.ndarray:
            return checked_chances(found.__name__, situations, [*map(self.player.will_draw, *situations.tolist())])

    return Adapted
