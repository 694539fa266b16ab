"""The game interface and the families of games. Only the names in `__all__` are public; see docs/python.md."""

from typing import TYPE_CHECKING

from common.errors import Refusal
from games.fowl.own_player import FowlPlayPlayer

if TYPE_CHECKING:
    from games.position import Position

__all__ = ["FowlPlayPlayer", "Refusal", "start"]


def start(game: str) -> "Position":
    """The starting position of the stock game with this name."""
    from games.position import Position
    from games.registry import stock_game

    return Position.start(stock_game(game))
