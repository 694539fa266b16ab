"""The policies of the built-in bots: a search that any game can use, or one of a family's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement
from games.interface import Game
from games.kernel import think
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, memory_for
from players.ai.labels import LABELS
from players.policies import loop
from players.policies.interface import Judgement, Policy, Viewpoint


class FamilyBot(NamedTuple):
    parameters: BotParameters
    memory: SearchMemory


def _think(bot: FamilyBot, tables: Any, turn: loop.Turn, record: Any) -> int:
    return think(tables, turn.state, turn.moves, bot.parameters, bot.memory, turn.generator)


def _best_valued(bot: FamilyBot, tables: Any, turn: loop.Turn, scores: np.ndarray) -> float:
    think(tables, turn.state, turn.moves, bot.parameters, bot.memory, turn.generator)
    top = -np.inf
    for i in range(len(turn.moves)):
        scores[i] = bot.memory.values[i, RESULT]
        top = max(top, scores[i])
    return top


implement(loop.choose, FamilyBot, _think)
implement(loop.candidates, FamilyBot, _best_valued)


@dataclass(frozen=True, eq=False)
class BotPolicy(Policy):
    """It scores the expected result, from -1 to 1. It has no shifts: a search cannot judge an impossible position."""

    parameters: BotParameters
    search: Callable[[BotParameters, SearchMemory], Any] = FamilyBot  # the class of its chooser

    has_opinion = searches = True
    highest_score = 1.0

    def chooser(self, game: Game, advising: bool = False) -> Any:
        return self.search(self.parameters, memory_for(self.parameters, game.max_legal, advising))

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        move, chooser = seen.consult(number, advising=False)
        return Judgement(move, cut_short=bool(chooser.memory.cut_short[0]))

    def judgements(self, seen: Viewpoint) -> list[Judgement]:
        memory, found = seen.consult(0, advising=True)[1].memory, []
        for move, values in zip(seen.position.legal.tolist(), memory.values.tolist(), strict=False):
            result, draw = values[RESULT] + 0.0, values[DRAW_CHANCE]
            chances = {"win": max(1 - draw + result, 0) / 2, "draw": draw, "lose": max(1 - draw - result, 0) / 2}
            judgement = Judgement(move, result, faith_factor=1.0, probabilities=dict.fromkeys(LABELS, 0.0) | chances)
            found.append(judgement._replace(cut_short=bool(memory.cut_short[0])))
        return found
