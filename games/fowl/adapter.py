"""A `FowlPlayPlayer` as an agent, and its exact chance against Optimal, worked out from outside its process."""

import io
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from common.errors import Refusal
from games.agent import Agent
from games.fowl import engine, strategies
from games.fowl.bots import BOTS, KINDS
from games.fowl.evaluator import evaluate
from games.fowl.game import FowlGame
from games.fowl.own_player import FowlPlayPlayer, checked_chances
from games.fowl.rules import FowlRules
from games.fowl.thinking import strategy_of
from games.interface import ExactMark, Rules
from games.position import Position

MOST_STATES = 100_000_000  # three times those of the standard game; more would not be evaluated within one slice
_SITUATION, _CHANCE = np.dtype("<i2"), np.dtype("<f4")


def adapt(found: Any, rules: Rules | None) -> type[Agent] | None:
    if not (isinstance(found, type) and issubclass(found, FowlPlayPlayer)):
        return None
    if rules and not isinstance(rules, FowlRules):
        raise Refusal(f"{found.__name__} is a FowlPlayPlayer, which plays only Fowl Play.")

    class Adapted(Agent):
        def __init__(self) -> None:
            assert isinstance(rules, FowlRules)
            self.player = player = found()
            player.goal, player.chickens, player.wolves = rules.goal, rules.chickens, rules.wolves

        def choose(self, position: Position, seconds: float) -> str:
            if len(moves := position.moves) == 1:
                return moves[0]
            [chance] = self._chances(np.array([engine.situation(position.state)]).T)
            return "draw" if self.random.random() < chance else "hold"

        def answer(self, question: bytes) -> bytes:
            return self._chances(np.frombuffer(question, _SITUATION).reshape(5, -1)).astype(_CHANCE).tobytes()

        def _chances(self, situations: np.ndarray) -> np.ndarray:
            return checked_chances(found.__name__, situations, [*map(self.player.will_draw, *situations.tolist())])

    return Adapted


class AgainstOptimal(ExactMark):
    """A part is one score of the agent's. Its survey is the agent's answers, in the order that the evaluator asks."""

    label = "Exact chance against Optimal"

    def __init__(self, rules: FowlRules) -> None:
        self.rules = rules
        self.parts = rules.goal if np.prod(rules.turn_starts) * rules.longest_turn <= MOST_STATES else 0

    def survey(self, part: int, ask: Callable[[bytes], bytes]) -> bytes:
        def strategy(situations: np.ndarray) -> np.ndarray:
            answer = ask(situations.astype(_SITUATION).tobytes())
            if len(answer) == situations.shape[1] * _CHANCE.itemsize:
                chances = np.frombuffer(answer, _CHANCE)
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
            return np.frombuffer(answers[situations[0, 0]].read(situations.shape[1] * _CHANCE.itemsize), _CHANCE)

        return evaluate(self.rules, surveyed, opponent).mean
