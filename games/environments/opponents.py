"""Players that run in the caller's own process, where nothing times them or catches what they raise."""

import inspect
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import Any

from common.errors import Refusal
from games import registry
from games.agent import Agent, EpisodeAgent
from games.interface import Game, Rules
from games.position import Position

Mover = Callable[[Position], int]  # gives a legal move

_KAGGLE_BANK = 60.0  # seconds; nothing draws on it here
_WHAT_PLAYS = "Give an AI from redscience.load, a bot from redscience.bot, or a subclass of games.Agent."


class Opponent(ABC):
    name: str

    @abstractmethod
    def check(self, game: Game) -> None:
        """Refuse a game that it cannot play."""

    @abstractmethod
    def begin(self, game: Game, seed: int, seconds: float) -> Mover:
        """Take a seat in a new match, with so long for each move."""


class OwnAgent(Opponent):
    """An `Agent`, its class, or anything that a family adapts as one. A class gets a new instance for each match."""

    def __init__(self, given: Any) -> None:
        self._given = given
        self.name = getattr(given, "__name__", type(given).__name__)

    def check(self, game: Game) -> None:
        if not isinstance(self._given, Agent):
            self._agent_class(game.rules)

    def begin(self, game: Game, seed: int, seconds: float) -> Mover:
        agent = self._agent(game.rules, Random(seed))
        return lambda position: self._read(position, agent.choose(position, seconds))

    def _agent(self, rules: Rules, random: Random) -> Agent:
        if isinstance(self._given, Agent):
            vars(self._given)["random"] = random
            return self._given
        agent_class = self._agent_class(rules)
        agent = agent_class.__new__(agent_class)
        vars(agent)["random"] = random  # first, so that its __init__ may use it
        agent.__init__()  # type: ignore[misc]
        if isinstance(agent, EpisodeAgent):
            agent.path = getattr(inspect.getmodule(self._given), "__file__", "")
            agent.bank = _KAGGLE_BANK
        return agent

    def _agent_class(self, rules: Rules) -> type[Agent]:
        given = self._given
        if inspect.isabstract(given):
            raise Refusal(f"{self.name} has no method named {min(given.__abstractmethods__)}.")
        if isinstance(given, type) and issubclass(given, Agent):
            return given
        for family in registry.FAMILIES.values():
            if family.adapter and (adapted := pkgutil.resolve_name(family.adapter)(given, rules)):
                return adapted
        raise Refusal(f"{given!r:.60} is not a player. {_WHAT_PLAYS}")

    def _read(self, position: Position, chosen: Any) -> int:
        if not isinstance(chosen, str):
            raise Refusal(f"{self.name} returned {chosen!r:.60}, not a move as text.\n{position!r}")
        try:
            return position.read(chosen)
        except Refusal as refusal:
            raise Refusal(f"{self.name} played {chosen!r:.60}, which is illegal. {refusal}\n{position!r}") from None


def opponent_at(game: Game, given: Any) -> Opponent:
    opponent = given if isinstance(given, Opponent) else OwnAgent(given)
    opponent.check(game)
    return opponent
