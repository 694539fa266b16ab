"""An agent's exact chance against Optimal, worked out from outside its process."""

import io
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from common.errors import Refusal
from games.fowl import strategies
from games.fowl.adapter import CHANCE_TYPE, SITUATION_TYPE
from games.fowl.bot_kinds import BOTS, KINDS
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.thinking import strategy_of
from games.fowl.game import FowlGame
from games.fowl.rules import FowlRules
from games.interface import ExactMark

MOST_STATES = 100_000_000  # three times those of the standard game; more would not be evaluated within one slice


class AgainstOptimal(ExactMark):
    """A part is one score of the agent's. Its survey is the agent's answers, in the order that the evaluator asks."""

    label = "Exact chance against Optimal"

    def __init__(self, rules: FowlRules) -> None:
        self.rules = rules
        self.parts = rules.goal if np.prod(rules.turn_starts) * rules.longest_turn <= MOST_STATES else 0

    def survey(self, part: int, ask: Callable[[bytes], bytes]) -> bytes:
        def strategy(situations: np.ndarray) -> np.ndarray:
            answer = ask(situations.astype(SITUATION_TYPE).tobytes())
            if len(answer) == situations.shape[1] * CHANCE_TYPE.itemsize:
                chances = np.frombuffer(answer, CHANCE_TYPE)
                if ((chances >= 0) & (chances <= 1)).all():
                    return chances
            raise Refusal("Its answers were not chances from 0 to 1.")

        turns = strategies.follow_turns(self.rules, strategy, strategies.turn_starts(self.rules, part))
        return zlib.compress(b"".join(chances.tobytes() for _, chances in turns), 1)

    def chance(self, surveys: Sequence[bytes]) -> float:
        return self._chance(surveys, self._strategy_of_bot(*BOTS["Optimal"]))

    def chance_against(self, surveys: Sequence[bytes], kind: str | None, options: Mapping[str, Any]) -> float | None:
        if kind is None:
            return self._chance(surveys, lambda situations: np.full(situations.shape[1], 0.5))
        return self._chance(surveys, self._strategy_of_bot(kind, options)) if kind in KINDS else None

    def _strategy_of_bot(self, kind: str, options: Mapping[str, Any]) -> strategies.Strategy:
        parameters = KINDS[kind].parameters
        assert parameters, "each of these kinds is the family's own"
        return strategy_of(self.rules, parameters(FowlGame(self.rules), options))

    def _chance(self, surveys: Sequence[bytes], opponent: strategies.Strategy) -> float:
        answers = [io.BytesIO(zlib.decompress(each)) for each in surveys]

        def surveyed(situations: np.ndarray) -> np.ndarray:
            return np.frombuffer(
                answers[situations[0, 0]].read(situations.shape[1] * CHANCE_TYPE.itemsize), CHANCE_TYPE
            )

        return evaluate(self.rules, surveyed, opponent).mean
