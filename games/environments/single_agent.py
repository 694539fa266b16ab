"""Any game as a Gymnasium environment, for one learner. Opponents have the other seats."""

from typing import Any

import gymnasium
import numpy as np

from common.errors import Refusal
from games.environments.multi_agent import Environment
from games.environments.opponents import Mover, opponent_at
from games.position import Position

MOST_DEALS = 1_000  # in search of a match in which the learner gets a turn
OPPONENT_SECONDS = 1.0  # what an agent is told that it has for a move
_LOSS = -1.0

Observation = dict[str, np.ndarray]


class SoloEnvironment(gymnasium.Env):
    """A step is one move of the learner's, and all that follows until it is to move again or the match is over."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}

    def __init__(self, start: Position, opponent: Any, seat: int | None, render_mode: str | None) -> None:
        self._seats = start.game.rules.players
        given = opponent if isinstance(opponent, list | tuple) else [opponent] * (self._seats - 1)
        if len(given) != self._seats - 1:
            raise Refusal(f"Give one opponent, or a list of {self._seats - 1} for the other seats, not {len(given)}.")
        if seat is not None and seat not in range(self._seats):
            raise Refusal(f"A seat of this game is from 0 to {self._seats - 1}, not {seat!r}.")
        self._opponents = [opponent_at(start.game, each) for each in given]
        self._table = Environment(start, render_mode)
        self._fixed_seat = seat
        self._movers: dict[int, Mover] = {}  # by seat
        self._in_play = False
        self.seat = int(seat or 0)
        self.moves = self._table.moves
        self.render_mode = render_mode
        self.action_space = self._table.action_space(self._learner)
        self.observation_space = self._table.observation_space(self._learner)

    @property
    def position(self) -> Position:
        return self._table.position

    def action_masks(self) -> np.ndarray:
        """Whether each action is legal. sb3-contrib looks for a method of this name."""
        return self._table.observe(self._learner)["action_mask"].astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._in_play = False
        for _ in range(MOST_DEALS):
            self._deal()
            if not self.position.over:
                self._in_play = True
                return self._table.observe(self._learner), self._info(illegal=False)
        raise Refusal(f"{MOST_DEALS:,} matches in a row were over before the learner's first turn.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids loses the match, as an illegal move does in a tournament."""
        if not self._in_play:
            raise Refusal("No match is being played. Call reset first.")
        illegal = self._table.move_of(action) not in self.position.moves
        self._in_play = False  # and it stays so if an opponent raises an exception
        if not illegal:
            self._table.step(action)
            self._let_opponents_move()
        reward = _LOSS if illegal else self._table.rewards[self._learner]
        over = illegal or self.position.over
        self._in_play = not over
        return self._table.observe(self._learner), reward, over, False, self._info(illegal)

    def render(self) -> str | None:
        return self._table.render()

    @property
    def _learner(self) -> str:
        return self._table.possible_agents[self.seat]

    def _info(self, illegal: bool) -> dict[str, Any]:
        return {"seat": self.seat, "illegal": illegal, "action_mask": self.action_masks().astype(np.int8)}

    def _deal(self) -> None:
        if self._fixed_seat is None:
            self.seat = int(self.np_random.integers(self._seats))
        self._table.reset(seed=self._new_seed())
        self._movers = {
            (self.seat + gap) % self._seats: opponent.begin(self.position.game, self._new_seed(), OPPONENT_SECONDS)
            for gap, opponent in enumerate(self._opponents, 1)
        }
        self._let_opponents_move()

    def _new_seed(self) -> int:
        return int(self.np_random.integers(2**53))

    def _let_opponents_move(self) -> None:
        while (seat := self.position.mover) is not None and seat != self.seat:
            move = self._movers[seat](self.position)
            self._table.step(self._table.actions[self.position.game.move_text(move)])
