"""A line game's rule set. `games.line.reading` makes one from a record, and checks it."""

import math
from dataclasses import dataclass
from typing import Any

from games.geometry.spaces import Grid
from games.interface import Rules
from games.line.layout import COLOUR_NAMES, MAX_STEPS

_WALKABLE = 2 * 3**15  # as many position numbers as 15 spaces in two colours have
_MOVEMENT_WORDS = {
    "adjacent": "one step in any direction",
    "linear-or-knight": "any distance along a clear row, column or diagonal, or by a knight's leap",
}
_STALEMATE_WORDS = {
    "draws": "it is a draw",
    "all-win": "everyone wins",
    "all-lose": "everyone loses",
    "longest-row-wins": "those with the longest row win, unless all are equal",
    "shortest-row-loses": "those with the shortest row lose, unless all are equal",
}


@dataclass(frozen=True)
class LineRules(Rules):
    family = "line"
    grid: Grid
    players: int
    colours: str
    reserve: tuple[int, ...]  # by colour
    placed: tuple[tuple[int, int], ...]  # space and colour
    locked: tuple[int, ...]
    line: int | None
    line_outcome: str
    diagonals: bool
    movement: str
    pieces_a_turn: int
    stalemate: str
    draw_offers: bool
    clock: int

    @property
    def winners(self) -> int:
        one_loser = self.line_outcome == "loses" if self.line else self.stalemate == "shortest-row-loses"
        return self.players - 1 if one_loser else 1

    @property
    def counts_rows(self) -> bool:
        return self.stalemate in ("longest-row-wins", "shortest-row-loses")

    @property
    def position_numbers(self) -> int:
        """A bound on its positions: every board, with each mover and each point in the turn."""
        return (len(self.reserve) + 1) ** (self.grid.spaces - len(self.locked)) * self.players * self.pieces_a_turn

    @property
    def practice_opening(self) -> int:  # type: ignore[override]
        """The longest opening in self-play. Where pieces move it reaches past the placing, or few steps are met."""
        if self.movement != "none":
            return min(sum(self.reserve) + 8, 60)
        return 10 if self.grid.stacks else 6

    @property
    def move_work(self) -> int:  # type: ignore[override]
        """The work of a move: checking its lines and, for steps, every space that each piece can reach."""
        spaces = self.grid.spaces
        directions = 2 * len(self.grid.directions(diagonals=True))
        work = 20 + 10 * directions
        if self.colours == "chosen":
            work += spaces * len(self.reserve)
        if self.movement == "none":
            return work
        pieces = (sum(self.reserve) + len(self.placed)) // (self.players if self.colours == "assigned" else 1)
        reach = directions * (1 if self.movement == "adjacent" else 1 + max(self.grid.sides) // 2)
        return work + 4 * spaces + 8 * min(pieces, spaces) * min(reach, spaces)

    @property
    def alert_work(self) -> int:
        """In a race to a line the threats are kept up to date. Otherwise the lines of every move are checked."""
        if self.races_to_a_line:
            return self.move_work
        grid = self.grid
        checks = 0
        if self.line and self.line_outcome == "wins":
            placements = (grid.floor if grid.stacks else grid.spaces) * (
                len(self.reserve) if self.colours == "chosen" else 1
            )
            checks = 3 * placements * len(grid.directions(self.diagonals))
            if self.movement != "none":
                checks += self.move_work
        return 2 * (self.move_work + grid.spaces) + checks

    @property
    def rollout_work(self) -> int:
        return self.move_work * 2 // 5 if self.movement == "none" and self.colours != "chosen" else self.move_work

    @property
    def rollout_moves(self) -> int:  # type: ignore[override]
        steps = min(MAX_STEPS, 8 * self.grid.spaces)  # on a small board a move is soon repeated
        placements = min(self.grid.spaces, sum(self.reserve))
        return placements if self.movement == "none" else placements + steps

    @property
    def races_to_a_line(self) -> bool:
        """Whether each player places their own colour to make a line, so that a threat is a nearly full window."""
        plain = (self.colours, self.line_outcome, self.movement) == ("assigned", "wins", "none")
        return plain and (self.line or 0) > self.pieces_a_turn and not (self.grid.stacks and self.pieces_a_turn > 1)

    @property
    def races_on_stacks(self) -> bool:
        """Whether it is Connect4 on any board, with a line of any length."""
        plain = self._kind == (2, "assigned", self.line, "wins") and (self.movement, self.pieces_a_turn) == ("none", 1)
        return plain and self.grid.stacks and self.grid.sides[2] > 1 and (self.line or 0) > 2

    def why_not_walkable(self) -> str | None:
        moving = self.movement != "none"
        if moving and self.stalemate != "draws":
            return "its result depends on the moves made so far, and not on the position alone"
        # Assigned colours that stay put come in turn, so only a small share of the boards can arise.
        limit = _WALKABLE if self.colours == "assigned" and not moving else _WALKABLE // 16
        return None if self.position_numbers <= limit else "the game has too many positions"

    def why_not_solvable(self) -> str | None:
        if self.players != 2 or self.stalemate in ("all-win", "all-lose"):
            return "it plays only games for two, in which one's win is the other's loss"
        return self.why_not_walkable()

    def record(self) -> dict[str, Any]:
        return {
            "board": "stacks" if self.grid.stacks else "squares",
            "sides": list(self.grid.sides),
            "players": self.players,
            "colours": self.colours,
            "reserve": list(self.reserve),
            "placed": {self.grid.name(space): COLOUR_NAMES[colour] for space, colour in self.placed},
            "locked": [self.grid.name(space) for space in self.locked],
            "line": self.line,
            "line_outcome": self.line_outcome,
            "diagonals": self.diagonals,
            "movement": self.movement,
            "pieces_a_turn": self.pieces_a_turn,
            "stalemate": self.stalemate,
            "draw_offers": self.draw_offers,
            "clock": self.clock,
        }

    def stalemate_words(self, cause: str) -> str:
        return f"Stalemate: {cause}, so {_STALEMATE_WORDS[self.stalemate]}."

    def distance(self, other: Rules) -> float | None:
        if not isinstance(other, LineRules) or self._kind != other._kind:
            return None
        differences = (
            (self.grid.stacks != other.grid.stacks)
            + (self.movement != other.movement)
            + (self.diagonals != other.diagonals)
            + (self.pieces_a_turn != other.pieces_a_turn)
            + (self.stalemate != other.stalemate)
            + abs(len(self.grid.directions(False)) - len(other.grid.directions(False)))
        )
        return differences + abs(math.log(self.grid.spaces / other.grid.spaces))

    @property
    def _kind(self) -> tuple[object, ...]:
        return self.players, self.colours, self.line, self.line_outcome

    @property
    def _size(self) -> str:
        x, y, z = self.grid.sides
        if self.grid.stacks:
            return f"{x} stacks of {z}" if y == 1 else f"{x}×{y} stacks of {z}"
        return f"{x}×{y}" if z == 1 else f"{x}×{y}×{z}"

    def summary(self) -> str:
        goal = f"{self.line} in a row {self.line_outcome}" if self.line else self.stalemate.replace("-", " ")
        extras = (
            (self.players > 2, f"{self.players} players"),
            (self.colours != "assigned", "one colour" if self.colours == "shared" else "any colour"),
            (self.movement != "none", "pieces move"),
            (self.pieces_a_turn == 2, "two pieces a turn"),
        )
        return ", ".join([self._size, goal, *(words for applies, words in extras if applies)])

    def words(self) -> list[str]:
        pieces = "a piece" if self.pieces_a_turn == 1 else "two pieces"
        whose = {"assigned": "their own colour", "shared": "one shared colour", "chosen": "any colour in the reserve"}
        verb, board = ("drop", f"onto {self._size}") if self.grid.stacks else ("place", f"on a {self._size} board")
        reserve = ", ".join(f"{count} {COLOUR_NAMES[colour]}" for colour, count in enumerate(self.reserve))
        said = [f"{self.players} players take turns to {verb} {pieces} of {whose[self.colours]} {board}."]
        if self.line:
            said.append(f"Whoever makes a line of {self.line} or more in one colour {self.line_outcome}.")
        if len(self.grid.directions(False)) > 1:
            said.append("Diagonals count." if self.diagonals else "Diagonals do not count.")
        said.append(f"The reserve starts with {reserve}.")
        if self.placed:
            pieces = "; ".join(f"{COLOUR_NAMES[colour]} on {self.grid.name(space)}" for space, colour in self.placed)
            said.append(f"The board starts with {pieces}.")
        if self.locked:
            said.append(f"Locked spaces take no piece and break a line: {'; '.join(map(self.grid.name, self.locked))}.")
        stalemate = "nobody can move"
        if self.movement != "none":
            which = "a top piece to the top of another stack," if self.grid.stacks else "a piece"
            said.append(f"A player with no reserve left moves {which} {_MOVEMENT_WORDS[self.movement]}.")
            stalemate += f", a move is repeated from the same position, or pieces have moved {MAX_STEPS} times"
        said.append(f"If {stalemate}, {_STALEMATE_WORDS[self.stalemate]}.")
        if self.draw_offers:
            said.append("A player may offer a draw, once a turn.")
        return said
