"""Any game as a PettingZoo environment, in which the agents take turns."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from common.errors import Refusal
from games.outcomes import DRAW
from games.position import Position


class Environment(AECEnv):
    """An action is a place in `moves`. Chance is played within `step`. The only rewards are 1, 0 or -1, at the end."""

    metadata = {"name": "redscience_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(self, start: Position, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise Refusal(f'render_mode is "ansi", "human" or None, not {render_mode!r}.')
        game = start.game
        self._start = start
        self.position = start
        self.render_mode = render_mode
        self.moves = [*dict.fromkeys(map(game.move_text, game.possible_moves()))]
        self.actions = {move: action for action, move in enumerate(self.moves)}
        self._random = np.random.default_rng()
        self.possible_agents = [f"player_{seat}" for seat in range(game.rules.players)]
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, start.observation().shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.agents = [*self.possible_agents]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._go_to(self._start)

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self.moves), np.int8)
        if seat == self.position.mover:
            mask[[self.actions[move] for move in self.position.moves]] = 1
        return {"observation": self.position.observation(seat), "action_mask": mask}

    def move_of(self, action: Any) -> str:
        if action is None or not 0 <= action < len(self.moves):
            raise Refusal(f"An action is from 0 to {len(self.moves) - 1}, not {action}.")
        return self.moves[action]

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._go_to(self.position.play(self.move_of(action)))
        if self.position.over:
            outcomes = zip(self.agents, self.position.outcome_codes, strict=True)
            self.rewards = {agent: float(outcome - DRAW) for agent, outcome in outcomes}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _go_to(self, position: Position) -> None:
        while position.mover is None and not position.over:
            position = position.after([position.chance_event(int(self._random.integers(2**63)))])
        self.position, self.agent_selection = position, self.possible_agents[position.mover or 0]
