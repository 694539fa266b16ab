"""The game interface and the families of games. Only the names in `__all__` are public; see docs/python.md."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from common.errors import Refusal
from games.agent import Agent
from games.fowl.own_player import FowlPlayPlayer

if TYPE_CHECKING:
    from games.position import Position

__all__ = ["Agent", "FowlPlayPlayer", "Position", "Refusal", "pettingzoo_env", "start"]


def start(game: str | os.PathLike[str] | Mapping[str, Any]) -> "Position":
    """The starting position of a stock game by name, or of a rule set given as a record or a file."""
    from games.position import Position
    from games.registry import given_game

    return Position.start(given_game(game))


def pettingzoo_env(game: str | os.PathLike[str] | Mapping[str, Any], render_mode: str | None = None) -> Any:
    """A PettingZoo environment for whatever `start` takes. It needs the optional extra `pettingzoo`."""
    try:
        from games.environment import Environment
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise Refusal("This needs PettingZoo. Install it with `pip install pettingzoo`.") from None
    return Environment(start(game), render_mode)


def __getattr__(name: str) -> Any:
    if name != "Position":
        raise AttributeError(f"module 'games' has no attribute {name!r}")
    from games.position import Position  # it loads Numba, which most commands do without

    return Position
