"""The policies of the built-in bots: a search that any game can use, or one of a family's own."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement
from games.interface import Game
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker, memory_for
from players.ai.labels import LABELS
from players.policies.interface import Judgement, Policy, Viewpoint
from players.policies.loop import Chooser, Turn


class FamilyBot(NamedTuple):
    thinker: Thinker
    parameters: BotParameters
    memory: SearchMemory


def choose(bot: FamilyBot, turn: Turn, record: Any) -> tuple[int, bool]:
    return bot.thinker.think(turn.state, turn.moves, bot.parameters, bot.memory, turn.generator), False


def candidates(bot: FamilyBot, turn: Turn, scores: np.ndarray) -> float:
    bot.thinker.think(turn.state, turn.moves, bot.parameters, bot.memory, turn.generator)
    top = -np.inf
    for i in range(len(turn.moves)):
        scores[i] = bot.memory.values[i, RESULT]
        top = max(top, scores[i])
    return top


PART = implement(Chooser, FamilyBot, choose, candidates)


class BotPolicy(Policy):
    """It scores the expected result, from -1 to 1. It has no shifts: a search cannot judge an impossible position."""

    has_opinion = searches = True
    highest_score = 1.0

    @abstractmethod
    def values_in(self, data: Any) -> np.ndarray:
        """What its chooser has found of each move, as `SearchMemory.values` has it."""

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        found = seen.consult(number, advising=False)
        return Judgement(found.move, cut_short=found.cut_short)

    def judgements(self, seen: Viewpoint) -> list[Judgement]:
        found = seen.consult(0, advising=True)
        pairs = zip(seen.position.legal.tolist(), self.values_in(found.data).tolist(), strict=False)
        return [_judgement(move, values)._replace(cut_short=found.cut_short) for move, values in pairs]


def _judgement(move: int, values: list[float]) -> Judgement:
    result = values[RESULT] + 0.0  # not -0.0
    draw = values[DRAW_CHANCE]
    chances = {"win": max(1 - draw + result, 0) / 2, "draw": draw, "lose": max(1 - draw - result, 0) / 2}
    return Judgement(move, result, faith_factor=1.0, probabilities=dict.fromkeys(LABELS, 0.0) | chances)


@dataclass(frozen=True, eq=False)
class FamilyBotPolicy(BotPolicy):
    parameters: BotParameters

    def chooser(self, game: Game, advising: bool = False) -> Chooser:
        memory = memory_for(self.parameters, game.max_legal, advising)
        return Chooser.of(FamilyBot(Thinker.of(game.tables), self.parameters, memory))

    def values_in(self, data: FamilyBot) -> np.ndarray:
        return data.memory.values


@dataclass(frozen=True, eq=False)
class TreeSearchPolicy(BotPolicy):
    search_for: Callable[[Game, int, int, bool], Any]  # that of `mcts` or `rave`
    simulations: int
    work: int

    def chooser(self, game: Game, advising: bool = False) -> Chooser:
        return Chooser.of(self.search_for(game, self.simulations, self.work, advising))

    def values_in(self, data: Any) -> np.ndarray:
        return data.values
