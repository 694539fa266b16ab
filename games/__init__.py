"""The game interface and the families of games. Only the names in `__all__` are public; see docs/python.md."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from common.errors import Refusal
from games.agent import Agent
from games.authored.authoring import NOBODY, Canvas, GameRules, Numbers, Owners
from games.fowl.own_player import FowlPlayPlayer

if TYPE_CHECKING:
    from games.position import Position

__all__ = [
    "NOBODY",
    "Agent",
    "Canvas",
    "FowlPlayPlayer",
    "GameRules",
    "Numbers",
    "Owners",
    "Position",
    "Refusal",
    "debug",
    "pettingzoo_env",
    "start",
]


def start(game: str | os.PathLike[str] | Mapping[str, Any]) -> "Position":
    """The starting position of a stock game by name, or of a rule set given as a record, a JSON file or a game file."""
    from games.position import Position
    from games.registry import given_game

    return Position.start(given_game(game))


def pettingzoo_env(
    game: str | os.PathLike[str] | Mapping[str, Any],
    render_mode: str | None = None,
    *,
    opponent: Any = None,
    seat: int | None = None,
) -> Any:
    """A PettingZoo environment for whatever `start` takes. It needs the optional extra `pettingzoo`.

    With an opponent it is a Gymnasium environment for one learner, whose seat is drawn for each match unless given.
    """
    try:
        from games.environments.multi_agent import Environment
        from games.environments.single_agent import SoloEnvironment
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise Refusal("This needs PettingZoo. Install it with `pip install pettingzoo`.") from None
    if opponent is not None:
        return SoloEnvironment(start(game), opponent, seat, render_mode)
    if seat is not None:
        raise Refusal("A seat is for a learner that has an opponent. Give one, or leave the seat out.")
    return Environment(start(game), render_mode)


def debug(path: str | os.PathLike[str], moves: str | Iterable[str | int] = (), seed: int | None = None) -> Any:
    """Play a match of a game file under Python itself, where `print` and a debugger work.

    It makes the given moves, chance events among them, and then random ones. Run only a file that you trust.
    """
    from common.files import read_text
    from games.authored import debugging

    return debugging.debug(os.fspath(path), read_text(os.fspath(path)), moves, seed)


def __getattr__(name: str) -> Any:
    if name != "Position":
        raise AttributeError(f"module 'games' has no attribute {name!r}")
    from games.position import Position  # it loads Numba, which most commands do without

    return Position
