"""Which features a file's fields get.

- Each cell's value has a feature, and a count is also an amount. Fields of the shape of an `Owners` are read with it,
  cell by cell, so that a king is known as somebody's.
- Each run of neighbours in an array has a feature for each pattern, and patterns are also counted over the array. If
  the array is several grids, patterns are counted apart in the grid that some number points to, and in the grids for
  which a field with a cell for each is not 0.
- On a board of `Owners`, each cell at which one side would fill a run has a feature, and so has what lies beside it.
- Each field that belongs to seats has the mover's lead in it.

Seats share their features where the file shows how a position looks from each side: by `each_seat`, by `Owners`, and by
a start that is the same for two seats once the board is turned.

The more cells or runs a field has, the smaller are their values: the linear learners learn at a fixed rate, and one
match says little about one cell.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from games.authored import layout
from games.authored.language.program import NOBODY, Field, Program
from games.authored.learning import features
from games.authored.learning.features import LEAD_LEVELS, NONE, WIDTH, level

VALUE, RUN, COUNT, PATTERNS, LEAD, GAPS = range(6)  # what a feature tells of
_MOST_CODES = 256  # of a window
_MOST_RUNS, _MOST_RUN_FEATURES = 400, 16_000  # of one field; past these its runs are only counted, or left out
_PATTERN = 0.4  # the value of each time that one occurs
_SMALL = 4  # a number up to this is a mark rather than a count


class Meaning(NamedTuple):
    """That of the features from `first` up to the next meaning's."""

    first: int
    kind: int
    field: Field
    cells: tuple[int, ...] = ()  # from the mover's side


class Plan:
    def __init__(self, program: Program, first_state: Sequence[int]) -> None:
        self.program = program
        self.players = program.players
        self.block = features.FIRST_FREE
        self.meanings: list[Meaning] = []
        self.cells = np.zeros((self.players, max(program.cells, 1)), features.CELL)
        self.cells["amount"] = self.cells["sum"] = NONE
        self.gap_cells = np.zeros(self.cells.shape, features.GAP_CELL)
        self._gaps: list[tuple[int, int]] = []
        self._windows: list[np.ndarray] = []
        self._tallies: list[np.ndarray] = []
        self._leads: list[tuple[int, float]] = []
        self._start = np.array(first_state[layout.FIELDS :][: program.cells], np.int64)
        fields = [*program.fields.values()]
        self._boards = {each.shape: each for each in reversed(fields) if each.owners and each.shape}
        for field in fields:
            self._add_cells(field)
        for field in fields:
            self._add_values(field)
            self._add_runs(field)
        self.windows = self._stacked(self._windows, features.WINDOW)
        self.tallies = self._stacked(self._tallies, features.TALLY)
        self.gaps = np.array(self._gaps, features.GAP)
        self.leads = np.array(self._leads, features.LEAD)

    @property
    def max_row(self) -> int:
        windows = self.windows[0]
        tallied = np.count_nonzero(windows["tally"] != NONE) + np.count_nonzero(windows["pointer"] != NONE)
        own = np.count_nonzero(self.cells[0]["amount"] != NONE) + np.count_nonzero(windows["first"] != NONE)
        own += np.count_nonzero(windows["gaps"] != NONE) * (1 + features.NEIGHBOURS)
        return int(2 + own + 2 * min(tallied, self.tallies.shape[1]) + 2 * len(self.leads))

    def _stacked(self, columns: list[np.ndarray], kind: np.dtype) -> np.ndarray:
        stacked = np.zeros((self.players, len(columns)), kind)
        for place, column in enumerate(columns):
            stacked[:, place] = column
        return stacked

    def _reserve(self, count: int, shared: bool, kind: int, field: Field, cells: Sequence[int] = ()) -> np.ndarray:
        """Room for so many features. Returns where they begin, for each seat."""
        self.meanings.append(Meaning(self.block, kind, field, tuple(cells)))
        firsts = self.block + count * np.arange(self.players) * (not shared)
        self.block = int(firsts[-1]) + count
        return firsts

    def _numbered(self, field: Field) -> np.ndarray:
        return field.offset + np.arange(field.size).reshape(field.shape)

    def _turn(self, board: Field) -> tuple[int, ...] | None:
        """The axes to reverse, so that the second of two seats sees the start as the first does."""
        start = self._start[self._numbered(board)]
        swapped = np.where(start == NOBODY, NOBODY, 1 - start)
        axes = range(len(board.shape))
        turns = (each for count in range(len(axes), 0, -1) for each in itertools.combinations(axes, count))
        if self.players == 2 and (start != NOBODY).any():
            return next((each for each in turns if np.array_equal(np.flip(swapped, each), start)), None)
        return None

    def _board_of(self, field: Field) -> Field | None:
        return None if field.each_seat else self._boards.get(field.shape)

    def _is_shared(self, field: Field) -> bool:
        """Whether it means the same to each seat, once it is read from that seat's side."""
        if board := self._board_of(field):
            return bool((self._start[self._numbered(board)] == NOBODY).all()) or self._turn(board) is not None
        if field.each_seat or field.owners:
            return True
        if not field.shape:
            return any(each.each_seat or each.owners for each in self.program.fields.values())
        return bool(self._boards) and field.high <= max(_SMALL, *(math.prod(shape[-2:]) for shape in self._boards))

    def _radix(self, field: Field) -> int:
        return self.players + 1 if field.owners else level(field.high) + 1

    def _add_cells(self, field: Field) -> None:
        numbered = self._numbered(field)
        board = self._board_of(field)
        own = self.cells[:, field.offset : field.offset + field.size]
        turn = self._turn(board) if board else None
        for seat in range(self.players):
            seen = (
                np.roll(numbered, -seat, 0)
                if field.each_seat
                else np.flip(numbered, turn)
                if seat and turn
                else numbered
            )
            own["place"][seat] = layout.FIELDS + seen.ravel()
        own["owners"] = field.owners
        own["scale"] = scale = 1 / min(max(field.high / 4, 2), 32)
        if field.owners or field.each_seat:
            sides = np.arange(field.size) // (field.size // self.players) if field.each_seat else 0
            own["sum"] = len(self._leads) * self.players + sides
            first = self._reserve(2 * (LEAD_LEVELS + 1), True, LEAD, field)[0]
            self._leads.append((first, 0.5 if field.owners else 2 * scale))
        if not field.owners and field.high > 2:
            for cell in numbered.ravel().tolist():
                self.cells["amount"][:, cell] = self._reserve(1, self._is_shared(field), VALUE, field, [cell])

    def _window(self, cells: Sequence[int], radices: Sequence[int], **values: Any) -> None:
        window = np.zeros(self.players, features.WINDOW)
        window["cells"][:, : len(cells)] = cells
        window["weights"][:, : len(cells)] = [math.prod(radices[:place]) for place in range(len(cells))]
        unused = dict.fromkeys(("first", "tally", "pointer", "status", "gaps"), NONE)
        for name, value in (unused | {"cap": max(radices) - 1} | values).items():
            window[name] = value
        self._windows.append(window)

    def _tally(self, codes: int, scale: float, kind: int, field: Field) -> int:
        """Room to count each code. Counts of single cells also have a feature for each level."""
        start = len(self._tallies)
        shared = self._is_shared(field)
        amounts = self._reserve(codes, shared, kind, field)
        for code in range(codes):
            tally = np.zeros(self.players, features.TALLY)
            tally["amount"] = amounts + code
            tally["scale"] = scale
            tally["first"] = self._reserve(LEAD_LEVELS, shared, kind, field) if kind == COUNT else NONE
            self._tallies.append(tally)
        return start

    def _companions(self, field: Field) -> list[Field]:
        """A board and the small fields that are read with it; any other field by itself."""
        group = [field]
        if self._board_of(field) == field:
            for other in self.program.fields.values():
                fits = other != field and self._board_of(other) == field and other.high <= 2 * _SMALL
                if fits and len(group) < WIDTH and math.prod(map(self._radix, [*group, other])) <= _MOST_CODES // 4:
                    group.append(other)
        return group

    def _is_companion(self, field: Field) -> bool:
        board = self._board_of(field)
        return board is not None and field in self._companions(board)[1:]

    def _add_values(self, field: Field) -> None:
        if self._is_companion(field):
            return
        group = self._companions(field)
        radices = [*map(self._radix, group)]
        codes = math.prod(radices)
        many = field.size > 16
        is_array = len(field.shape) > field.each_seat
        tally = self._tally(codes, 0.25, COUNT, field) if is_array and not field.each_seat and codes <= 16 else NONE
        # On a board that starts empty, the seats' aims may still lie different ways, as in Hex.
        shared = self._is_shared(field) and not (field.owners and is_array and self._turn(field) is None)
        for cell in range(field.size):
            cells = [each.offset + cell for each in group]
            first = self._reserve(codes, shared, VALUE, field, cells)
            self._window(cells, radices, first=first, tally=tally, blank=0 if many else NONE, value=field.size**-0.5)

    def _add_runs(self, field: Field) -> None:
        shape = field.shape[field.each_seat :]
        if not shape or (self._is_companion(field) and field.high == 1):
            return
        radix = min(self._radix(field), 8 if len(shape) == 1 else 5)
        longest = max(length for length in range(2, WIDTH + 1) if radix**length <= _MOST_CODES)
        side = max(shape[-2:])
        length = min(longest, side, WIDTH if side > 4 and len(shape) > 1 else 3 + (side == 4 and field.owners))
        runs = [*self._runs(field, length)] if length > 1 else []
        if not runs or len(runs) > _MOST_RUNS:
            return
        codes = radix**length
        shared = self._is_shared(field)
        pointer = self._pointer(field)
        status = self._status(field)
        kinds = [] if len(shape) == 1 else sorted({kind for kind, _, _ in runs})
        tallies = {kind: self._tally(codes, _PATTERN, PATTERNS, field) for kind in kinds}
        others = {kind: self._tally(codes, _PATTERN, PATTERNS, field) for kind in kinds if status}
        pointed = self._tally(codes, _PATTERN, PATTERNS, field) if pointer else NONE
        gaps = self._add_gaps(field, length) if field.owners and len(shape) > 1 and length > 2 else NONE
        for kind, grid, cells in runs:
            values: dict[str, Any] = {"tally": tallies.get(kind, NONE), "blank": 0, "value": (len(runs) + 3) ** -0.5}
            values["gaps"] = gaps
            if len(runs) * codes <= _MOST_RUN_FEATURES:
                values["first"] = self._reserve(codes, shared, RUN, field, cells)
            if pointer:
                values |= {"pointer": pointer.offset, "grid": grid, "pointed_tally": pointed}
            if status:
                values |= {"status": status.offset + grid, "other_tally": others[kind]}
            self._window(cells, [radix] * length, **values)

    def _add_gaps(self, field: Field, length: int) -> int:
        """Returns where the codes of its runs begin among the gaps."""
        start = len(self._gaps)
        for backwards in itertools.product(range(self._radix(field)), repeat=length):
            digits = backwards[::-1]
            is_gap = digits.count(0) == 1 and len(set(digits)) == 2
            self._gaps.append((digits.index(0), max(digits) - 1) if is_gap else (NONE, NONE))
        shared = self._is_shared(field)
        beside = self._reserve(self.players * features.NEIGHBOURS * features.KINDS_BESIDE, shared, GAPS, field)
        grids = self._numbered(field).reshape(-1, *field.shape[-2:])
        edged = np.pad(grids, ((0, 0), (1, 1), (1, 1)), constant_values=NONE)
        for (grid, row, column), place in np.ndenumerate(grids):
            around = edged[grid, row : row + 3, column : column + 3]
            cell = self.gap_cells[:, place]
            cell["first"] = self._reserve(self.players, shared, GAPS, field)
            cell["beside"] = beside
            cell["neighbours"] = around[0, 1], around[2, 1], around[1, 0], around[1, 2]
        return start

    def _status(self, field: Field) -> Field | None:
        """A field with a cell for each of an array's grids."""
        grids = math.prod(field.shape[:-2])
        fitting = (each for each in self.program.fields.values() if each.size == grids and not each.each_seat)
        return next(fitting, None) if grids > 1 and not field.each_seat else None

    def _pointer(self, field: Field) -> Field | None:
        """A single number that can pick one of an array's grids, and perhaps has one more value, for none."""
        grids = math.prod(field.shape[:-2])
        single = (each for each in self.program.fields.values() if not each.shape and not each.owners)
        fitting = (each for each in single if each.high in (grids - 1, grids))
        return next(fitting, None) if 1 < grids < features.EXACT and not field.each_seat else None

    def _runs(self, field: Field, length: int) -> Iterator[tuple[tuple[int, ...], int, list[int]]]:
        """Along the last two axes: each run's kind, the grid that it is in, and its cells."""
        numbered = self._numbered(field)
        flat = len(field.shape) - field.each_seat == 1
        grids = numbered.reshape(-1, *((1, field.shape[-1]) if flat else field.shape[-2:]))
        rows, columns = grids.shape[1:]
        for part, grid in enumerate(grids):
            side = part * self.players // len(grids) if field.each_seat else 0
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                for row, column in itertools.product(range(rows), range(columns)):
                    if row + down * (length - 1) < rows and 0 <= column + across * (length - 1) < columns:
                        cells = [int(grid[row + down * step, column + across * step]) for step in range(length)]
                        yield (side, down, abs(across)), part, cells
