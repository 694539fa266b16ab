"""Our AIs and bots in a program of your own. Only the names in `__all__` are public; see docs/python.md.

The rest of this package is the site: its settings, URLs, API, commands and processes. Each function imports what it
needs when it is called, since that loads Numba, which most commands do without.
"""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redscience.library.players import Player

__all__ = ["Player", "bot", "load", "play"]


def load(path: str | os.PathLike[str]) -> "Player":
    """The AI in an export. No code in the file is run."""
    from redscience.library.players import LoadedAi

    return LoadedAi(path)


def bot(name: str, **options: float | str) -> "Player":
    """A built-in bot, such as "Random" or "RAVE-1000", with any of its options changed."""
    from redscience.library.players import built_in_bot

    return built_in_bot(name, options)


def play(
    game: str | os.PathLike[str] | Mapping[str, Any],
    players: Sequence[Any],
    n: int = 100,
    *,
    seed: int | None = None,
    opening: int = 0,
    move_time: float = 1.0,
) -> list[dict[str, Any]]:
    """Play `n` matches in this process, with the seats balanced. Each gives its `players`, `outcomes` and `moves`.

    `game` is whatever `games.start` takes. A player is an AI, a bot or its name, or an agent's class. Up to `opening`
    first moves are random. Agents are told `move_time`, but are not held to it.
    """
    import games
    from redscience.library.playing import play_matches

    return play_matches(games.start(game), players, n, seed, opening, move_time)


def __getattr__(name: str) -> Any:
    if name != "Player":
        raise AttributeError(f"module 'redscience' has no attribute {name!r}")
    from redscience.library.players import Player

    return Player
