"""Playing a function that was written for Kaggle's ConnectX."""

import inspect
import numbers
from typing import Any

from common.errors import Refusal
from games.agent import Agent
from games.interface import Rules
from games.line.engine import BOARD
from games.line.rules import LineRules
from games.position import Position


class Struct(dict[str, Any]):
    """Kaggle's agents read `observation.board` and `observation["board"]` alike."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


def adapt(found: Any, rules: Rules | None) -> type[Agent] | None:
    """Kaggle passes as many of its two arguments as the function takes."""
    if not inspect.isfunction(found) or not 1 <= (taken := _arguments_taken(found)) <= 2:
        return None
    if rules and not _is_connectx(rules):
        raise Refusal(
            f"It has no subclass of games.Agent. Its function {found.__name__} would play as a Kaggle ConnectX agent, "
            "but only at Connect4, on a board of any size."
        )

    class ConnectX(Agent):
        def choose(self, position: Position, seconds: float) -> Any:
            assert isinstance(rules, LineRules)
            columns, _, rows = rules.grid.sides
            board = position.state[BOARD : BOARD + columns * rows].reshape(rows, columns)[::-1].ravel() + 1
            mark, step = (position.mover or 0) + 1, int((board > 0).sum())
            observation = Struct(board=board.tolist(), mark=mark, step=step, remainingOverageTime=0)
            times = dict.fromkeys(("actTimeout", "timeout", "agentTimeout"), seconds)
            configuration = Struct(columns=columns, rows=rows, inarow=rules.line, episodeSteps=1000, **times)
            column = found(*(observation, configuration)[:taken])
            return str(int(column) + 1) if isinstance(column, numbers.Integral) else [column]  # a list is never legal

    return ConnectX


def _arguments_taken(function: Any) -> int:
    """Two, if any beyond those have defaults."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    return len(positional) if any(each.default is each.empty for each in positional[2:]) else min(len(positional), 2)


def _is_connectx(rules: Rules) -> bool:
    if not isinstance(rules, LineRules) or not rules.races_on_stacks:
        return False
    enough_pieces = 2 * min(rules.reserve) >= rules.grid.spaces - 1
    return rules.grid.sides[1] == 1 and rules.diagonals and enough_pieces and not (rules.locked or rules.placed)
