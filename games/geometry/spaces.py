"""A board's spaces: their numbers, their names and the lines through them."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

from common.errors import Refusal
from common.names import quoted

Point = tuple[int, ...]
MAX_SIDE = 20


@dataclass(frozen=True)
class Grid:
    """Spaces are numbered along x, then y, then z. On stacks, z is the height.

    Hexes make a rhombus, in which each row lies half a space to the right of the one above.
    """

    sides: tuple[int, int, int]
    stacks: bool
    hexes: bool = False

    @property
    def spaces(self) -> int:
        return math.prod(self.sides)

    @property
    def floor(self) -> int:
        """The spaces in one layer, which is also the number of stacks."""
        return self.sides[0] * self.sides[1]

    @cached_property
    def points(self) -> list[Point]:
        return [(x, y, z) for z, y, x in itertools.product(*map(range, reversed(self.sides)))]

    @cached_property
    def _numbers(self) -> dict[Point, int]:
        return {point: space for space, point in enumerate(self.points)}

    def space_at(self, point: Point) -> int:
        """The space at a point; -1 off the board."""
        return self._numbers.get(point, -1)

    def shifted(self, space: int, direction: Point, times: int = 1) -> int:
        (x, y, z) = self.points[space]
        (dx, dy, dz) = direction
        return self.space_at((x + dx * times, y + dy * times, z + dz * times))

    def directions(self, diagonals: bool) -> list[Point]:
        """One of each pair of opposite directions that the board has room for; straight ones first."""
        steps = itertools.product(*((-1, 0, 1) if side > 1 else (0,) for side in self.sides))
        halves = sorted((step for step in steps if step > (0, 0, 0)), key=lambda step: sum(map(abs, step)))
        touching = (step for step in halves if not (self.hexes and step == (1, 1, 0)))
        return [step for step in touching if diagonals or sum(map(abs, step)) == 1]

    def windows(self, length: int, diagonals: bool) -> list[tuple[int, ...]]:
        """Every run of `length` spaces in a row."""
        return [
            tuple(self.shifted(space, direction, i) for i in range(length))
            for direction in self.directions(diagonals)
            for space in range(self.spaces)
            if self.shifted(space, direction, length - 1) >= 0
        ]

    @property
    def named_axes(self) -> tuple[int, ...]:
        """The axes that a space's name lists. A single row of stacks is named by column and height."""
        if self.stacks and self.sides[1] == 1:
            return (0, 2)
        return (0, 1) if self.sides[2] == 1 and not self.stacks else (0, 1, 2)

    @cached_property
    def _names(self) -> list[str]:
        return [",".join(str(point[axis] + 1) for axis in self.named_axes) for point in self.points]

    def name(self, space: int) -> str:
        return self._names[space]

    def drop_name(self, space: int) -> str:
        """How a placement names its space: on stacks, without the height."""
        return self.name(space).rpartition(",")[0] if self.stacks else self.name(space)

    def read(self, text: str) -> int:
        """The space with this name."""
        parts = [part.strip() for part in text.split(",")]
        if len(parts) != len(self.named_axes) or not all(part.isdecimal() and len(part) < 10 for part in parts):
            raise Refusal(f"{quoted(text)} is not a space; they run from {self.name(0)} to {self.name(-1)}.")
        given = dict(zip(self.named_axes, map(int, parts), strict=True))
        space = self.space_at(tuple(given.get(axis, 1) - 1 for axis in range(3)))
        if space < 0:
            raise Refusal(f"{','.join(parts)} is off the board, which runs from {self.name(0)} to {self.name(-1)}.")
        return space
