"""A grid game's rule set. `games.grid.reading` makes one from a record, and checks it."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from games.geometry.spaces import Grid
from games.grid.layout import BLACK, COLOUR_NAMES, DIRECTIONS, WAYS, WHITE
from games.interface import Rules

_FEWEST_STEPS = 200
_GOAL_SUMMARIES = {
    "connect": "connect your sides",
    "reach": "race to the far row",
    "most": "most pieces wins",
    "last-move": "last move wins",
}
_WAY_WORDS = {
    "forward": ("straight forward", "forward along its column"),
    "forward-diagonal": ("diagonally forward", "forward along the short diagonal"),
    "orthogonal": ("along its row or column", "along its row or column"),
    "diagonal": ("diagonally", "along the short diagonal"),
}


@dataclass(frozen=True)
class GridRules(Rules):
    family = "grid"
    players = 2
    grid: Grid
    placed: tuple[tuple[int, int], ...]  # space and colour
    locked: tuple[int, ...]
    action: str
    steps: tuple[str, ...]
    capture: str
    capture_steps: tuple[str, ...]
    must_capture: bool
    goal: str
    line: int | None
    swap: bool
    draw_offers: bool
    clock: int

    @property
    def winners(self) -> int:
        return 1

    @property
    def directions(self) -> range:
        """Those of `DIRECTIONS` in which spaces touch."""
        return range(6 if self.grid.hexes else 8)

    @cached_property
    def open_spaces(self) -> frozenset[int]:
        return frozenset(range(self.grid.spaces)).difference(self.locked)

    @property
    def stuck_loses(self) -> bool:
        """Whether a player with no move loses, rather than passes."""
        return self.goal in ("reach", "last-move")

    @property
    def step_limit(self) -> int:
        """How many steps end a match that could go round for ever; 0 in a game where none can."""
        only_covers = self.must_capture and self.capture == "cover"
        turns_back = self.capture == "flip" or not {"orthogonal", "diagonal"}.isdisjoint(self.steps)
        return max(_FEWEST_STEPS, 4 * self.grid.spaces) if self.steps and turns_back and not only_covers else 0

    @property
    def most_piece_moves(self) -> int:
        """A bound on the moves in a match, passes aside."""
        if self.action == "place":
            return len(self.open_spaces) - len(self.placed)
        if not self.steps or (self.must_capture and self.capture == "cover"):
            return len(self.placed)
        # A capture may take a piece a row back, which it can then step again.
        return self.step_limit or sum(self.rows_left(space, colour) + 2 for space, colour in self.placed)

    @property
    def practice_opening(self) -> int:  # type: ignore[override]
        """An AI plays one way from each opening, so in a long game it needs a long one to meet many positions."""
        return min(max(self.rollout_moves // 4, 6), 40)

    @property
    def move_work(self) -> int:  # type: ignore[override]
        """Sets of spaces are worked on 64 at a time. A chain is followed piece by piece."""
        words = -(-self.grid.spaces // 64)
        ways = len(self.ways((*self.steps, *self.capture_steps), BLACK))
        flanking = (70 if words == 1 else 250 * words) if self.must_capture and self.capture == "flip" else 0
        work = 40 + (10 + 14 * ways) * words + flanking
        if self.capture == "flip":
            work += 70
        if self.goal == "connect" and not self._only_places_to_connect:
            work += self.grid.spaces * (2 + words) // 2
        if self.goal == "line":
            work += 50 * words
        return work

    @property
    def rollout_work(self) -> int:
        return self.move_work // 2 if self._only_places_to_connect else self.move_work * 3 // 4

    @property
    def alert_work(self) -> int:
        """Where a flipped run can win from afar, every move is tried."""
        if self._only_places_to_connect:
            return self.move_work
        if self.capture == "flip" and self.goal in ("connect", "line"):
            return self.move_work * (3 + self.grid.spaces // (6 if self.must_capture or self.action == "step" else 2))
        return self.move_work * (5 if self.goal in ("connect", "last-move", "line") else 3)

    @property
    def _only_places_to_connect(self) -> bool:
        return (self.action, self.capture, self.goal) == ("place", "none", "connect")

    @property
    def rollout_moves(self) -> int:  # type: ignore[override]
        """A race is mostly over long before every piece has gone all the way."""
        racing = self.goal == "reach" and self.action == "step" and not self.step_limit
        return self.most_piece_moves // (2 if racing and self.steps else 1) + 4

    def ways(self, names: Iterable[str], colour: int) -> list[int]:
        """The directions that these ways to step are, for a colour."""
        return sorted({d ^ colour for name in names for d in WAYS[name] if d in self.directions})

    def beside(self, space: int, direction: int, distance: int = 1) -> int:
        """The space so far along a direction; -1 if that is off the board or locked."""
        found = self.grid.shifted(space, (*DIRECTIONS[direction], 0), distance)
        return found if found in self.open_spaces else -1

    def rows_left(self, space: int, colour: int) -> int:
        """How far a space is from a colour's far row."""
        row = self.grid.points[space][1]
        return self.grid.sides[1] - 1 - row if colour == BLACK else row

    def edges(self, colour: int) -> dict[str, range]:
        """The sides of the board that are a colour's goal, by the points of the compass."""
        columns, spaces = self.grid.sides[0], self.grid.spaces
        top = {"n": range(columns)}
        bottom = {"s": range(spaces - columns, spaces)}
        across = {"w": range(0, spaces, columns), "e": range(columns - 1, spaces, columns)}
        return {"connect": (top | bottom, across), "reach": (bottom, top)}.get(self.goal, ({}, {}))[colour]

    def winning(self, held: Collection[int], colour: int) -> set[int]:
        """Those of a colour's spaces that make a chain or a row, or are on the far row, if that is the goal."""
        if self.line:
            rows = self.grid.windows(self.line, diagonals=True)
            return {*chain.from_iterable(row for row in rows if all(space in held for space in row))}
        starts = [{space for space in edge if space in held} for edge in self.edges(colour).values()]
        joined = [self._joined(start, held) for start in starts] if self.goal == "connect" else starts
        return set.intersection(*joined) if joined else set()

    def won(self, pieces: Mapping[int, int]) -> tuple[int, set[int]]:
        """The colour that has met the goal, and the spaces by which it has; no spaces if neither has."""
        found = (self.winning({space for space, own in pieces.items() if own == each}, each) for each in (BLACK, WHITE))
        return max(enumerate(found), key=lambda pair: len(pair[1]))

    def _joined(self, start: set[int], held: Collection[int]) -> set[int]:
        found = set()
        newest = start
        while newest:
            found |= newest
            touched = {self.beside(space, direction) for space in newest for direction in self.directions}
            newest = {space for space in touched - found if space in held}
        return found

    def why_not_walkable(self) -> str | None:
        if self.step_limit:
            return "its result depends on the moves made so far, and not on the position alone"
        # Pieces that stay as they are placed come in turn, so only a small share of the boards can arise.
        limit = 15 if (self.action, self.capture) == ("place", "none") else 12
        return None if self.grid.spaces <= limit else "the game has too many positions"

    def distance(self, other: Rules) -> float | None:
        if not isinstance(other, GridRules) or self._kind != other._kind:
            return None
        differences = (
            (self.grid.hexes != other.grid.hexes)
            + (self.steps != other.steps)
            + (self.capture_steps != other.capture_steps)
            + (self.swap != other.swap)
        )
        return differences + abs(math.log(self.grid.spaces / other.grid.spaces))

    @property
    def _kind(self) -> tuple[object, ...]:
        return self.action, self.capture, self.must_capture, self.goal, self.line

    def record(self) -> dict[str, Any]:
        return {
            "board": "hexes" if self.grid.hexes else "squares",
            "sides": list(self.grid.sides[:2]),
            "placed": {self.grid.name(space): COLOUR_NAMES[colour] for space, colour in self.placed},
            "locked": [self.grid.name(space) for space in self.locked],
            "action": self.action,
            "steps": list(self.steps),
            "capture": self.capture,
            "capture_steps": list(self.capture_steps),
            "must_capture": self.must_capture,
            "goal": self.goal,
            "line": self.line,
            "swap": self.swap,
            "draw_offers": self.draw_offers,
            "clock": self.clock,
        }

    def summary(self) -> str:
        parts = (
            "{}×{}".format(*self.grid.sides) + (" hexes" if self.grid.hexes else ""),
            "pieces step" if self.action == "step" and self.capture != "cover" else "",
            {"none": "", "cover": "captures", "flip": "flips"}[self.capture],
            _GOAL_SUMMARIES.get(self.goal, f"{self.line} in a row wins"),
            "swap rule" if self.swap else "",
        )
        return ", ".join(filter(None, parts))

    def way_words(self, names: Collection[str]) -> str:
        if {"orthogonal", "diagonal"} <= {*names}:
            return "in any direction"
        return " or ".join(_WAY_WORDS[name][self.grid.hexes] for name in names)

    def words(self) -> list[str]:
        board = "{}×{} ".format(*self.grid.sides) + ("hexes" if self.grid.hexes else "squares")
        turn = "place a piece on an empty space" if self.action == "place" else "move one of their pieces by one space"
        said = [f"On a board of {board}, black and then white take turns to {turn}.", *self._move_words()]
        said += self._goal_words()
        if self.swap:
            said.append("Instead of answering the first move, the second player may swap colours and take it over.")
        if self.placed:
            homes = [
                (COLOUR_NAMES[each], [space for space, colour in self.placed if colour == each])
                for each in (BLACK, WHITE)
            ]
            said += [f"{name.capitalize()} starts on {self._places(spaces)}." for name, spaces in homes if spaces]
        if self.locked:
            said.append(f"Locked spaces take no piece: {self._places(self.locked)}.")
        if self.draw_offers:
            said.append("A player may offer a draw, once a turn.")
        return said

    def _move_words(self) -> list[str]:
        sentences = (
            (self.steps, f"A piece steps {self.way_words(self.steps)} onto an empty space."),
            (
                self.capture_steps,
                f"A piece captures by stepping {self.way_words(self.capture_steps)} onto an opposing one.",
            ),
            (
                any("forward" in way for way in self.steps + self.capture_steps),
                "Forward is down for black and up for white.",
            ),
            (
                self.capture == "flip",
                "Each straight run of opposing pieces between the piece just played and another like it is flipped.",
            ),
            (self.must_capture, f"Only moves that {'flip' if self.capture == 'flip' else 'capture'} are legal."),
        )
        return [words for applies, words in sentences if applies]

    def _goal_words(self) -> list[str]:
        touching = "" if self.grid.hexes else "; diagonals touch"
        goal = {
            "connect": f"Black wins with a chain from top to bottom, and white with one from left to right{touching}.",
            "reach": "Black wins with a piece on the bottom row, and white with one on the top row.",
            "most": "Whoever has more pieces at the end wins; equal is a draw.",
            "last-move": "Whoever leaves the other with no move wins.",
            "line": f"Whoever makes a straight row of {self.line} or more wins.",
        }
        said = [goal[self.goal]]
        ends = [f"after {self.step_limit:,} steps"] if self.step_limit else []
        if self.goal == "reach":
            said.append("A player with no move loses.")
        elif not self.stuck_loses:
            if self.action == "step" or self.must_capture:
                said.append("A player with no move passes.")
            ends.insert(0, "when neither can move")
        if ends and not (self._only_places_to_connect and self.grid.hexes and not self.locked):  # Hex has no draws
            said.append(f"{'The match ends' if self.goal == 'most' else 'It is a draw'} {', or '.join(ends)}.")
        return said

    def _places(self, spaces: Collection[int]) -> str:
        """Some spaces in few words: whole rows by their numbers, and a chequered pattern as such."""
        columns, rows, _ = self.grid.sides
        for parity, word in enumerate(("even", "odd")):
            if {*spaces} == {space for space, (x, y, _) in enumerate(self.grid.points) if (x + y) % 2 == parity}:
                return f"every space whose column and row add up to an {word} number"
        whole = [y for y in range(rows) if columns > 1 and all(y * columns + x in spaces for x in range(columns))]
        named = [f"row {y + 1}" for y in whole] + [
            self.grid.name(each) for each in spaces if each // columns not in whole
        ]
        return " and ".join(named) if len(named) == 2 else "; ".join(named)
