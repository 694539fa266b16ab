"""Group a match's moves for display: each player's move together with what chance then brought."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from games.interface import Game
from games.kernel import CHANCE
from games.position import Position

EVENTS_SPELLED_OUT = 3
NUMBERS_SPELLED_OUT = 12  # of dice or cards, which are short


@dataclass
class Episode:
    seat: int  # CHANCE for what happens before anybody moves
    move: str
    start: int  # how many moves came before it
    end: int
    events: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return " → ".join(filter(None, [self.move, self._what_came_up()]))

    def _what_came_up(self) -> str:
        if not all(event.isdecimal() for event in self.events):
            return ", ".join(self.events) if len(self.events) <= EVENTS_SPELLED_OUT else "a new deal"
        more = len(self.events) - NUMBERS_SPELLED_OUT
        return ", ".join(self.events[:NUMBERS_SPELLED_OUT]) + (f" and {more} more" if more > 0 else "")


def episodes(game: Game, moves: Sequence[int], seats: Sequence[int]) -> list[Episode]:
    told: list[Episode] = []
    for at, (move, seat) in enumerate(zip(moves, seats, strict=True)):
        if seat != CHANCE or not told:
            told.append(Episode(seat, "" if seat == CHANCE else game.move_text(move), at, at))
        if seat == CHANCE:
            told[-1].events.append(game.move_text(move))
        told[-1].end = at + 1
    return told


def in_brief(told: Iterable[Episode]) -> str:
    runs = ((words, len([*alike])) for words, alike in groupby(map(str, told)))
    return " · ".join(f"{words} ×{times}" if times > 1 else words for words, times in runs)


def movers(position: Position, moves: Sequence[int]) -> list[int]:
    """The seat that makes each of these moves from a position."""
    seats = []
    for move in moves:
        seats.append(CHANCE if position.mover is None else position.mover)
        position = position.after([move])
    return seats


@dataclass(frozen=True)
class Bookmark:
    """A place in a story. It is never in the middle of an episode, so a step skips no player's move and stops at no
    half-dealt table."""

    episodes: list[Episode]
    index: int  # how many episodes have been told

    @classmethod
    def near(cls, told: list[Episode], at: int) -> "Bookmark":
        """The first place with at least `at` moves made."""
        set_up = bool(told) and told[0].seat == CHANCE
        return cls(told, max(sum(episode.start < at for episode in told), set_up))

    @property
    def last(self) -> Episode | None:
        return self.episodes[self.index - 1] if self.index else None

    @property
    def at(self) -> int:
        return self.last.end if self.last else 0

    @property
    def back(self) -> int:
        return self.last.start if self.last else 0

    @property
    def number(self) -> int:
        """Of the last move, counting only the players'."""
        return sum(episode.seat != CHANCE for episode in self.episodes[: self.index])

    @property
    def total(self) -> int:
        return sum(episode.seat != CHANCE for episode in self.episodes)

    @property
    def start(self) -> int:
        return self.near(self.episodes, 0).at

    @property
    def end(self) -> int:
        return self.episodes[-1].end if self.episodes else 0
