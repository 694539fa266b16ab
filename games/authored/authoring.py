"""What a game file imports. To an editor these are ordinary classes, and under `games.debug` they really run."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from games.outcomes import DRAW, LOSE, WIN

NOBODY = -1
Colour = int | str  # a seat, NOBODY, or one of "wood", "dark", "light", "ink", "gold", "faint" and "clear"
Move = int | str | tuple[int | str, ...] | None


class Cells:
    """A field that has axes, or a row of one."""

    def __init__(self, field: "Numbers", numbers: list[int], start: int, shape: tuple[int, ...]) -> None:
        self.field = field
        self.numbers = numbers
        self.start = start
        self.shape = shape

    def _place(self, index: Any) -> tuple[int, tuple[int, ...]]:
        indices = index if isinstance(index, tuple) else (index,)
        if not 0 < len(indices) <= len(self.shape):
            raise TypeError(f"{self.field.name} takes {len(self.shape)} indices, not {len(indices)}")
        place = self.start
        for axis, each in enumerate(indices):
            if not 0 <= each < self.shape[axis]:
                raise IndexError(f"an index of {self.field.name} is {each}, not from 0 to {self.shape[axis] - 1}")
            place += each * math.prod(self.shape[axis + 1 :])
        return place, self.shape[len(indices) :]

    def __getitem__(self, index: Any) -> Any:
        place, rest = self._place(index)
        return Cells(self.field, self.numbers, place, rest) if rest else self.numbers[place]

    def __setitem__(self, index: Any, value: int) -> None:
        place, rest = self._place(index)
        if rest:
            raise TypeError(f"{self.field.name} is set one cell at a time")
        self.numbers[place] = self.field.checked(value)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def plain(self) -> list[Any]:
        return [each.plain() if isinstance(each, Cells) else each for each in self]

    def __repr__(self) -> str:
        return repr(self.plain())


class Numbers:
    """Whole numbers from 0 to `up_to`: one, or an array. With `each_seat`, the first index is a seat."""

    low = 0

    def __init__(self, *shape: int, up_to: int, start: int = 0, each_seat: bool = False) -> None:
        self.shape = shape
        self.high = up_to
        self.start = int(start)
        self.each_seat = each_seat

    def __set_name__(self, game: Any, name: str) -> None:
        self.name = name
        if self.each_seat:
            self.shape = game.players, *self.shape

    def checked(self, value: int) -> int:
        if not self.low <= value <= self.high:
            raise ValueError(f"{self.name} would hold {value}, not a number from {self.low} to {self.high}")
        return int(value)

    def _numbers(self, game: Any) -> list[int]:
        return vars(game).setdefault(self.name, [self.start] * math.prod(self.shape))

    def __get__(self, game: Any, _: Any = None) -> Any:
        if game is None:
            return self
        return Cells(self, self._numbers(game), 0, self.shape) if self.shape else self._numbers(game)[0]

    def __set__(self, game: Any, value: int) -> None:
        if self.shape:
            raise TypeError(f"{self.name} is set one cell at a time")
        self._numbers(game)[0] = self.checked(value)


class Owners(Numbers):
    """Cells that each hold a seat, or `NOBODY`, as they do at first."""

    low = NOBODY

    def __init__(self, *shape: int) -> None:
        super().__init__(*shape, up_to=0, start=NOBODY)

    def __set_name__(self, game: Any, name: str) -> None:
        self.name = name
        self.high = game.players - 1


class Table:
    """What a match has besides its fields. It is kept apart, so that every other name is free for the author."""

    def __init__(self, chance: Callable[[dict[int, int]], int]) -> None:
        self.chance = chance  # it picks among events, which come with their weights
        self.mover = 0
        self.next = 0
        self.outcomes: list[int] | None = None
        self.scores: list[int] | None = None


class GameRules:
    """The base of a game's class, which declares `players` and its fields, and has `moves` and `play`."""

    players: int
    longest = 1_000

    def __init__(self, table: Table) -> None:
        self.__table = table

    def setup(self) -> None:
        """Arrange the start. Seat 0 begins, unless this sets `next`."""

    @property
    def mover(self) -> int:
        """The seat that is moving, from 0."""
        return self.__table.mover

    @property
    def next(self) -> int:
        """Who moves after the mover: the following seat, unless `play` sets it."""
        return self.__table.next

    @next.setter
    def next(self, seat: int) -> None:
        self.__table.next = self.__seat(seat)

    def __seat(self, seat: int) -> int:
        if not 0 <= seat < self.players:
            raise ValueError(f"the seats are 0 to {self.players - 1}, not {seat}")
        return int(seat)

    def roll(self, n: int) -> int:
        """A number from 1 to n, evenly."""
        if not 1 <= n <= 1_000:
            raise ValueError(f"a die has from 1 to 1,000 sides, not {n}")
        return self.__table.chance(dict.fromkeys(range(1, n + 1), 1))

    def draw(self, deck: Any) -> int:
        """An index of a one-axis `Numbers`, as likely as its count, which goes down by one."""
        if not isinstance(deck, Cells) or len(deck.shape) > 1 or isinstance(deck.field, Owners):
            raise TypeError("a deck is a Numbers field with one axis")
        if not 0 < sum(deck) < 2**31:
            raise ValueError(f"{deck.field.name} is empty, or too large")
        card = self.__table.chance({card: count for card, count in enumerate(deck) if count})
        deck[card] -= 1
        return card

    def win(self, seat: int) -> None:
        """That seat wins and the others lose, once `play` returns."""
        winner = self.__seat(seat)
        self.__table.outcomes = [WIN if each == winner else LOSE for each in range(self.players)]
        self.__table.scores = None

    def tie(self) -> None:
        """All draw, once `play` returns."""
        self.__table.outcomes = [DRAW] * self.players
        self.__table.scores = None

    def score(self, points: Any) -> None:
        """The seats with the most points win, once `play` returns. If all are level, all draw."""
        if len(points) != self.players:
            raise TypeError("score needs one number for each seat")
        scores = [+each for each in points]
        best = DRAW if min(scores) == max(scores) else WIN
        self.__table.outcomes = [best if each == max(scores) else LOSE for each in scores]
        self.__table.scores = scores


class Canvas:
    """What `picture(self, canvas)` draws on. A shape is placed by its centre, and y grows downwards.

    A click on a shape makes its `move`, or that part of one. This class is only for editors to complete names from.
    """

    last_roll: int  # the number that has just come up, or 0

    def circle(self, x: int, y: int, radius: int, colour: Colour = NOBODY, move: Move = None) -> None: ...

    def square(self, x: int, y: int, size: int, colour: Colour = NOBODY, move: Move = None) -> None: ...

    def rectangle(
        self, x: int, y: int, width: int, height: int, colour: Colour = NOBODY, move: Move = None
    ) -> None: ...

    def line(
        self, x1: int, y1: int, x2: int, y2: int, width: int = 4, colour: Colour = NOBODY, move: Move = None
    ) -> None: ...

    def text(self, x: int, y: int, text: Move, size: int = 40, colour: Colour = NOBODY, move: Move = None) -> None: ...
