"""What a position is worth to the player to move, in points of lead.

It starts from the scores as they would be if the round ended now. Weights, if there are any, add what the boards
promise for later rounds and what the tiles on the table promise for this one. The sum is linear in the weights, and
the same code that adds it up can add up its gradient, so play and learning cannot drift apart.
"""

from typing import NamedTuple

import numpy as np

from common.compiled import inlined, kernel, unsigned
from games.azul import wall
from games.azul.bots import terms
from games.azul.engine import FLOOR, LINES, MARKER, NOBODY, SCORE, SOURCES, STARTER, WALL, held, on_table, size
from games.azul.layout import CENTRE, FACTORIES, SIDE
from games.kernel import MOVER

UNIT = 256  # values are whole numbers of 1/UNIT point
DECIDED = 1000 * UNIT  # added to the lead of a game that is won, so that it beats any estimate

# Walls stand still within a round, so all that depends on one player's lines is worked out once and kept in a note.
KEY, GAIN, ROWS, BONUS, PROMISE, PRIZES, SPACES = range(7)
NOTE_SIZE, NOTE_BITS = 8, 11
NOTES_SIZE = NOTE_SIZE << (NOTE_BITS + 1)


class Evaluation(NamedTuple):
    weights: np.ndarray  # laid out by `terms`; empty for the plain score
    endings: bool  # whether it sees that a complete row ends the game and brings the bonuses
    stage: int
    notes: np.ndarray


@kernel
def forget(notes: np.ndarray) -> None:
    for note in range(0, NOTES_SIZE, NOTE_SIZE):
        notes[note + KEY] = -1


@inlined
def _term(weights: np.ndarray, gradient: np.ndarray, step: float, index: int, amount: float) -> float:
    if step:
        gradient[unsigned(index)] += step * amount
    return weights[unsigned(index)] * amount


@inlined
def prize(tiles: int, row: int, colour: int) -> int:
    """What one more tile on a wall would score, with any bonus that it completes."""
    column = wall.column_of(row, colour)
    after = tiles | wall.spot(row, colour)
    rows = wall.row_bits(after, row) == wall.FULL
    columns = wall.column_bits(after, column) == wall.FULL
    return wall.points(tiles, row, column) + wall.bonus(rows, columns, wall.colour_bits(after, colour) == wall.FULL)


@kernel
def _promise(evaluation: Evaluation, tiles: int, lines: int, gradient: np.ndarray, step: float) -> float:
    """What a board is worth beyond its score, once its full lines are on the wall."""
    weights = evaluation.weights
    base = evaluation.stage * terms.STAGE_SIZE
    total = 0.0
    begun = 0
    planned = tiles
    for row in range(SIDE):
        count = wall.line_tiles(lines, row)
        colour = wall.line_colour(lines, row)
        if count:
            begun += 1
            planned = planned | wall.spot(row, colour)
            line = row * SIDE + count
            in_column = wall.ones(wall.column_bits(tiles, wall.column_of(row, colour)))
            in_colour = wall.ones(wall.colour_bits(tiles, colour))
            total += _term(weights, gradient, step, base + terms.LINE + line, 1.0)
            total += _term(weights, gradient, step, base + terms.LINE_PRIZE + line, prize(tiles, row, colour) / 4)
            total += _term(weights, gradient, step, base + terms.LINE_COLUMN + line * SIDE + in_column, 1.0)
            total += _term(weights, gradient, step, base + terms.LINE_COLOUR + line * SIDE + in_colour, 1.0)
    total += _term(weights, gradient, step, base + terms.BEGUN + begun, 1.0)
    for i in range(SIDE):
        in_row = wall.row_bits(tiles, i)
        in_column = wall.column_bits(tiles, i)
        in_colour = wall.colour_bits(tiles, i)
        columns = wall.ones(in_column) * (SIDE + 1) + wall.ones(wall.column_bits(planned, i))
        colours = wall.ones(in_colour) * (SIDE + 1) + wall.ones(wall.colour_bits(planned, i))
        for index in (
            terms.ROW_COUNT + i * (SIDE + 1) + wall.ones(in_row),
            terms.COLUMN_COUNT + columns,
            terms.COLOUR_COUNT + colours,
            terms.ROW + (i << SIDE) + in_row,
            terms.COLUMN + (min(i, SIDE - 1 - i) << SIDE) + in_column,
            terms.COLOUR + in_colour,
        ):
            total += _term(weights, gradient, step, base + index, 1.0)
    return total


@kernel
def _write_note(evaluation: Evaluation, own_wall: int, lines: int, note: int) -> None:
    notes = evaluation.notes
    tiles, left, notes[note + GAIN] = wall.tiled(own_wall, lines)
    rows, columns, colours = wall.completed(tiles)
    notes[note + KEY] = lines
    notes[note + ROWS] = rows
    notes[note + BONUS] = wall.bonus(rows, columns, colours)
    notes[note + PROMISE] = prizes = spaces = 0
    if len(evaluation.weights):
        notes[note + PROMISE] = int(UNIT * _promise(evaluation, tiles, left, evaluation.weights, 0.0))
        for i in range(SIDE):
            prizes |= prize(tiles, i, wall.line_colour(lines, i)) << (8 * i)
            most = 0
            for row in range(SIDE):
                most = max(most, wall.space(own_wall, lines, row, i))
            spaces |= most << (8 * i)
    notes[note + PRIZES] = prizes
    notes[note + SPACES] = spaces


@inlined
def _note(evaluation: Evaluation, state: np.ndarray, seat: int) -> int:
    lines = state[LINES + seat]
    note = ((((lines * 0x2545F4914F6CDD1D) >> 40) & ((1 << NOTE_BITS) - 1)) * 2 + seat) * NOTE_SIZE
    if evaluation.notes[unsigned(note + KEY)] != lines:
        _write_note(evaluation, state[WALL + seat], lines, note)
    return note


@inlined
def _chances(
    evaluation: Evaluation, lines: int, note: int, table: int, base: int, gradient: np.ndarray, step: float
) -> float:
    """What the tiles on the table may yet do for one player's lines, and to their floor."""
    weights = evaluation.weights
    total = 0.0
    plenty = min(size(table) // 4, 3)
    prizes, spaces = evaluation.notes[unsigned(note + PRIZES)], evaluation.notes[unsigned(note + SPACES)]
    for i in range(SIDE):
        count = wall.line_tiles(lines, i)
        line = (i * (SIDE + 1) + count) * 4
        if 0 < count <= i:
            spare = held(table, wall.line_colour(lines, i)) - (i + 1 - count)
            line += 0 if spare < 0 else 1 if spare == 0 else 2 if spare < 3 else 3
            total += _term(weights, gradient, step, base + terms.OPEN_PRIZE + line, ((prizes >> (8 * i)) & 255) / 4)
        else:
            line += plenty
        total += _term(weights, gradient, step, base + terms.OPEN_LINE + line, 1.0)
        glut = min(held(table, i), 7) * (SIDE + 1) + ((spaces >> (8 * i)) & 255)
        total += _term(weights, gradient, step, base + terms.GLUT + glut * 4 + plenty, 1.0)
    return total


@inlined
def worth(evaluation: Evaluation, state: np.ndarray, gradient: np.ndarray, step: float) -> int:
    """The mover's lead. If `step` is not 0, that multiple of its gradient is added to `gradient`."""
    me = state[MOVER]
    notes = evaluation.notes
    table = on_table(state)
    mine, theirs = _note(evaluation, state, me), _note(evaluation, state, 1 - me)
    margin = wall.scored(state[SCORE + me], notes[mine + GAIN], state[FLOOR + me])
    margin -= wall.scored(state[SCORE + 1 - me], notes[theirs + GAIN], state[FLOOR + 1 - me])
    ending = evaluation.endings and notes[mine + ROWS] + notes[theirs + ROWS] > 0
    if ending:
        margin += notes[mine + BONUS] - notes[theirs + BONUS]
        if not table:
            return margin * UNIT + DECIDED * wall.lead(margin, notes[mine + ROWS], notes[theirs + ROWS])
    if not len(evaluation.weights):
        return margin * UNIT
    value = margin * UNIT
    extra = 0.0
    if not ending:
        value += notes[mine + PROMISE] - notes[theirs + PROMISE]
        if state[MARKER] != NOBODY or not table:
            starter = state[STARTER] if state[MARKER] == NOBODY else state[MARKER]
            index = evaluation.stage * terms.STAGE_SIZE + terms.STARTS
            extra += _term(evaluation.weights, gradient, step, index, 1.0 if starter == me else -1.0)
        if step:
            for seat in range(2):
                tiles, left, _ = wall.tiled(state[WALL + seat], state[LINES + seat])
                _promise(evaluation, tiles, left, gradient, step if seat == me else -step)
    if table:
        period = 3 if ending else 2 if evaluation.stage == SIDE - 1 else min(evaluation.stage // 2, 1)
        base = terms.PERIODS + period * 2 * terms.SIDE_SIZE
        extra += _chances(evaluation, state[LINES + me], mine, table, base, gradient, step)
        extra += _chances(evaluation, state[LINES + 1 - me], theirs, table, base + terms.SIDE_SIZE, gradient, step)
        factories = colours = 0
        for i in range(FACTORIES):
            factories += state[SOURCES + i] != 0
            colours += held(state[SOURCES + CENTRE], i) != 0
        extra += _term(evaluation.weights, gradient, step, base + terms.TEMPO + factories * (SIDE + 1) + colours, 1.0)
    return value + int(UNIT * extra)
