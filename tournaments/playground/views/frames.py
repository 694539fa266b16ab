"""The boards between the one that a viewer last saw and the present one, which static/js/frames.js shows in turn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.interface import Game
from games.kernel import CHANCE
from games.position import Position
from tournaments.record.story import Episode

MOST_FRAMES = 40
SOME, DECISIVE = "some", "decisive"


class Frame(NamedTuple):
    board: Any
    recent: list[int]  # the moves that led to it
    caption: str = ""
    luck: str = ""  # SOME if chance answered the move, and DECISIVE if the turn then passed


def between(game: Game, made: list[int], told: Sequence[Episode], seen: int, names: Sequence[str]) -> list[Frame]:
    """A frame for each move after the first `seen`, with what chance brought.

    The page itself shows the last move, which needs a frame only to be dwelt on.
    """
    unseen = _unseen(told, seen)
    if not unseen:
        return []
    position = Position.start(game).after(made[: unseen[0].start])
    frames = []
    for episode in unseen:
        recent = made[episode.start : episode.end]
        position = position.after(recent)
        luck = ""
        if episode.events:
            luck = SOME if position.mover == episode.seat else DECISIVE
        if episode is not unseen[-1] or luck == DECISIVE:
            board = game.board(position.state, recent[-1], {}, "")
            frames.append(Frame(board, recent, f"{names[episode.seat]}: {episode}", luck))
    return frames


def on_arrival(game: Game, made: list[int], told: Sequence[Episode], seen: int, names: Sequence[str]) -> list[Frame]:
    """The same for a page that has just been opened, which must first show the board as it was."""
    unseen = _unseen(told, seen)
    if not unseen:
        return []
    before = made[: unseen[0].start]
    board = game.board(Position.start(game).after(before).state, before[-1] if before else None, {}, "")
    return [Frame(board, []), *between(game, made, told, seen, names)]


def _unseen(told: Sequence[Episode], seen: int) -> list[Episode]:
    return [episode for episode in told if episode.end > seen and episode.seat != CHANCE][-MOST_FRAMES:]
