"""The features of a line game in a player's words. `games.line.features` and `stacks` say how they are numbered."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from games.interface import Reason
from games.kernel import MOVER
from games.line import tables as layout
from games.line.engine import BOARD, playable
from games.line.features import LINE_MADE, MARKS
from games.line.layout import COLOUR_NAMES, EMPTY, MAX_SPACES, PASS, STEP
from games.line.rules import LineRules

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_RUNS = ("", "lone piece", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DECISIVE = ("lets the opponent win at once", "makes a threat that cannot be met", "lets the opponent threaten twice")


def reasons(
    rules: LineRules, tables: layout.Tables, state: np.ndarray, move: int, features: Mapping[int, float]
) -> Iterator[Reason]:
    seen = _Position(rules, tables, state, move)
    if LINE_MADE in features:
        yield Reason(f"completes a line, which {rules.line_outcome}", [*features], seen.spaces(0, seen.length))
        return
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index in features:
        groups[_group_of(tables, index)].append(index)
    for (kind, number), indices in groups.items():
        words, spaces = getattr(seen, kind)(number)
        if words:
            yield Reason(words, indices, spaces, f"{kind} {number}")


def _group_of(tables: layout.Tables, index: int) -> tuple[str, int]:
    """The method of `_Position` that tells of a feature, and its argument."""
    if index < tables.row_features:
        return "counter", (index - 1) // MARKS % len(tables.counter_values)
    if index < tables.position_features + layout.POSITIONS:
        return ("rows", "patterns", "known")[
            int(index >= tables.pattern_features) + (index >= tables.position_features)
        ], 0
    index -= tables.stack_features
    if index < layout.LOWEST:
        return "pressure", index if index < len(_DECISIVE) else len(_DECISIVE)
    if index < layout.BALANCE:
        shape = index - layout.LOWEST
        here = shape // 24 % 3 + 1
        above = shape % 4
        return "lowest", here + 4 * (above == 3 - here != 0)
    return ("balance", "gaps", "pieces")[int(index >= layout.GAPS) + (index >= layout.PIECE_SPACES)], 0


def _some(count: int, thing: str) -> str:
    plural = "es" if thing.endswith("x") else "s"
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {thing}{plural if count != 1 else ''}"


class _Position:
    """The board after a move. Side 0 is the mover's; where colours are not assigned it is the only one.

    A method has no words where there is none of what it counts: the absence of something is no reason for a move.
    """

    def __init__(self, rules: LineRules, tables: layout.Tables, state: np.ndarray, move: int) -> None:
        self.rules = rules
        self.tables = tables
        self.length = tables.windows.shape[1]
        self.seat = int(state[MOVER])
        self.board = board = state[BOARD:][: tables.spaces].copy()
        source, space = divmod(move, MAX_SPACES)
        self.filled = [] if move == PASS else [space]
        if source < STEP:
            board[space] = source
        elif move != PASS:
            board[space] = board[source - STEP]
            board[source - STEP] = EMPTY
        held = board[tables.windows]
        colours = held.max(axis=1, initial=EMPTY)
        is_open = ((held == EMPTY) | (held == colours[:, None])).all(axis=1) & (colours >= 0)
        self.fills, self.sides = (held != EMPTY).sum(axis=1) * is_open, (colours - self.seat) % tables.sides

    def spaces(self, side: int, fill: int, empty: bool = False) -> list[str]:
        return self._named(self._spaces(side, fill, empty))

    def counter(self, number: int) -> tuple[str, list[str]]:
        side, kind = divmod(number, self.length - 1 + layout.THREAT_COUNTERS)
        leaves = f"{'leaves' if side else 'gives'} {self._who(side)}" if self.rules.colours == "assigned" else "leaves"
        if (fill := kind + 1) < self.length:
            count = int(((self.fills == fill) & (self.sides == side)).sum())
            if not count:
                return "", []
            if fill == 1:
                return f"{leaves} {_some(count, 'way')} to begin a line", []
            run = _RUNS[fill] if fill < len(_RUNS) else f"run of {fill}"
            return f"{leaves} {_some(count, f'open {run}')}", self.spaces(side, fill) if count <= 4 else []
        threats = self._spaces(side, self.length - 1, empty=True)
        spaces = [each for each in threats if self._threat(each, side) == fill - self.length]
        thing = _some(len(spaces), "winning space" if self.rules.line_outcome == "wins" else "losing space")
        where = ("", " higher up, on a row that suits it", " higher up, on a row that does not suit it")[
            fill - self.length
        ]
        return f"{leaves} {thing}{where}" if spaces else "", self._named(spaces)

    def pressure(self, number: int) -> tuple[str, list[str]]:
        if number == len(_DECISIVE):
            ready = [each for each in self._lacking(2) if playable(self.tables.floor, self.board, each)]
            words = f"leaves {_some(len(ready), 'space')} on which a side could threaten next"
            return words if ready else "", self._named(ready)
        return _DECISIVE[number], self.spaces(1 - number, self.length - 1, empty=True) if number < 2 else []

    def lowest(self, number: int) -> tuple[str, list[str]]:
        own, other = self._who(0), self._who(1)
        words = {
            1: f"gives {own} the lowest winning space in a stack",
            2: f"leaves {other} the lowest winning space in a stack",
            3: "leaves a space that would win for either side",
            5: f"gives {own} a winning space under {other}'s",
            6: f"leaves {other} a winning space under {own}'s",
        }
        return words[number], self.spaces(int(number % 4 == 2), self.length - 1, empty=True)

    def rows(self, _: int) -> tuple[str, list[str]]:
        return "leaves these longest rows", []

    def known(self, _: int) -> tuple[str, list[str]]:
        return "leads to a position that it knows by heart", []

    def patterns(self, _: int) -> tuple[str, list[str]]:
        """Told by the lines through the move, since the others are the same after any move."""
        if not self.filled:
            return "", []
        windows = self.tables.windows
        [space] = self.filled
        through = windows[(windows == space).any(axis=1)]
        others = self.board[through[through != space].reshape(len(through), self.length - 1)]
        colours = others.max(axis=1, initial=EMPTY)
        begun = ((others == EMPTY) | (others == colours[:, None])).all(axis=1) & (colours >= 0)
        joined = int((begun & (colours == self.board[space])).sum())
        counts = {"adds to": (joined, "open line"), "blocks": (int(begun.sum()) - joined, "line")}
        words = " and ".join(f"{verb} {_some(count, thing)}" for verb, (count, thing) in counts.items() if count)
        marked = np.unique(through[begun])
        return words, self._named(marked[self.board[marked] != EMPTY].tolist())

    def balance(self, _: int) -> tuple[str, list[str]]:
        threats = self._lacking(1)
        odd = sum(space // self.tables.floor % 2 == 0 for space in threats)
        counts = {"odd": odd, "even": len(threats) - odd}
        parts = [f"{_some(count, 'winning space')} on {rows} rows" for rows, count in counts.items() if count]
        return f"leaves {', and '.join(parts)}" if threats else "", self._named(threats)

    def gaps(self, _: int) -> tuple[str, list[str]]:
        count = int((self.fills == self.length - 2).sum())
        return f"leaves {_some(count, 'line')} two pieces short" if count else "", self._named(self._lacking(2))

    def pieces(self, _: int) -> tuple[str, list[str]]:
        names = self._named(self.filled)
        return f"takes the space {names[0]}" if names else "", names

    def _named(self, spaces: list[int]) -> list[str]:
        return [*map(self.rules.grid.name, spaces)]

    def _lacking(self, pieces: int) -> list[int]:
        """The empty spaces of either side's open lines that lack so many pieces."""
        return sorted({space for side in (0, 1) for space in self._spaces(side, self.length - pieces, empty=True)})

    def _who(self, side: int) -> str:
        return COLOUR_NAMES[(self.seat + side) % self.rules.players]

    def _spaces(self, side: int, fill: int, empty: bool) -> list[int]:
        spaces = np.unique(self.tables.windows[(self.fills == fill) & (self.sides == side)])
        return spaces[(self.board[spaces] == EMPTY) == empty].tolist()

    def _threat(self, space: int, side: int) -> int:
        """Which of a side's counters a winning space belongs to."""
        floor = self.tables.floor
        return 0 if playable(floor, self.board, space) else 1 + (space // floor + self.seat + side) % 2
