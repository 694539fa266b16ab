"""Playing a callable that was written for Kaggle's ConnectX, as kaggle-environments does."""

import contextlib
import inspect
import numbers
from collections.abc import Callable
from typing import Any

from common.errors import Refusal
from games.agent import Agent, EpisodeAgent
from games.interface import Rules
from games.line.engine import BOARD
from games.line.rules import LineRules
from games.position import Position

_FIXED_CONFIGURATION = {"episodeSteps": 1000, "runTimeout": 1200, "agentTimeout": 60}
_DEFAULT_COLUMN = 0  # Kaggle plays it for an agent that returns None


class Struct(dict[str, Any]):
    """Kaggle's agents read `observation.board` and `observation["board"]` alike."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


def adapt(found: Any, rules: Rules | None) -> type[Agent] | None:
    if not callable(found) or isinstance(found, type) or not (taken := _arguments_taken(found)):
        return None
    if rules and not is_connectx(rules):
        raise Refusal(
            "It has no subclass of games.Agent. Its last function would play as a Kaggle ConnectX agent, "
            "but only at Connect4, on a board of any size."
        )

    class ConnectX(EpisodeAgent):
        def choose(self, position: Position, seconds: float) -> Any:
            assert isinstance(rules, LineRules)
            columns, _, rows = rules.grid.sides
            board = position.state[BOARD : BOARD + columns * rows].reshape(rows, columns)[::-1].ravel() + 1
            mark = (position.mover or 0) + 1
            step = int((board > 0).sum())
            observation = Struct(board=board.tolist(), mark=mark, step=step, remainingOverageTime=self.bank)
            configuration = Struct(columns=columns, rows=rows, inarow=rules.line, actTimeout=seconds, timeout=seconds)
            configuration.update(_FIXED_CONFIGURATION, __raw_path__=self.path)
            column = found(*(observation, configuration)[:taken])
            if column is None:
                column = _DEFAULT_COLUMN
            is_column = isinstance(column, numbers.Integral) and not isinstance(column, bool)
            return str(int(column) + 1) if is_column else [column]  # a list is never legal

    return ConnectX


def _arguments_taken(agent: Callable[..., Any]) -> int:
    """As many of Kaggle's two as it takes; 0 if it takes no observation, or needs more."""
    try:
        signature = inspect.signature(agent, follow_wrapped=False)
    except (TypeError, ValueError):
        return 0
    for count in (2, 1):
        with contextlib.suppress(TypeError):
            signature.bind(*range(count))
            return count
    return 0


def is_connectx(rules: Rules) -> bool:
    if not isinstance(rules, LineRules) or not rules.races_on_stacks:
        return False
    enough_pieces = 2 * min(rules.reserve) >= rules.grid.spaces - 1
    return rules.grid.sides[1] == 1 and rules.diagonals and enough_pieces and not (rules.locked or rules.placed)
