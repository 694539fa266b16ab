"""An episode of Kaggle's ConnectX. Each step has both agents: the one that was active before it chose its column."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from common.errors import Refusal
from common.names import quoted
from games.records.record import BY_WINNER, CRASH, ILLEGAL, ON_TIME, Record, in_a_row_on_stacks

_DEFAULTS = {"columns": 7, "rows": 6, "inarow": 4}
_FORFEITS = {"ERROR": CRASH, "TIMEOUT": ON_TIME, "INVALID": ILLEGAL}  # by the status of the agent that failed


def read(episode: Mapping[str, Any]) -> Record:
    if (name := str(episode.get("name", "connectx"))).lower() != "connectx":
        raise Refusal(f"This is a Kaggle episode of {quoted(name)}; only ConnectX is read.")
    configuration = episode.get("configuration", {})
    steps = episode["steps"]
    if not isinstance(configuration, dict) or not isinstance(steps, list) or not all(map(_is_step, steps)):
        raise Refusal('An episode has a "configuration", and "steps" that each list two agents.')
    sizes = [configuration.get(key, default) for key, default in _DEFAULTS.items()]
    if not all(type(size) is int and 0 < size < 1000 for size in sizes):
        raise Refusal("An episode's columns, rows and inarow must be small whole numbers.")
    moves: list[str] = []
    movers: list[int] = []
    record = Record(in_a_row_on_stacks(*sizes), moves, movers)
    for number, (before, after) in enumerate(pairwise(steps), 1):
        failed = [seat for seat, agent in enumerate(after) if _status(agent) in _FORFEITS]
        if len(failed) == 2:
            raise Refusal(f"Both agents failed at step {number}, so nobody won.")
        if failed:
            return record._replace(outcomes=BY_WINNER[1 - failed[0]], ending=_FORFEITS[_status(after[failed[0]])])
        seat = next((seat for seat, agent in enumerate(before) if _status(agent) == "ACTIVE"), None)
        if seat is None or type(column := after[seat].get("action")) is not int:
            raise Refusal(f"Step {number} has no move, and does not say that an agent failed.")
        moves.append(str(column + 1))
        movers.append(seat)
    return record


def _status(agent: Mapping[str, Any]) -> str:
    """Its first word: the game itself writes "Invalid column: 7"."""
    return str(agent.get("status")).strip().upper().partition(" ")[0]


def _is_step(step: Any) -> bool:
    return isinstance(step, list) and len(step) == 2 and all(isinstance(agent, dict) for agent in step)
