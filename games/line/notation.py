"""Moves as text, and why a move is not legal."""

import numpy as np

from common.errors import Refusal
from common.names import quoted
from games.geometry import moves
from games.kernel import MOVER
from games.line.engine import BOARD, RESERVE
from games.line.layout import COLOUR_NAMES, EMPTY, LOCKED, MAX_SPACES, PASS, STEP
from games.line.rules import LineRules


def move_text(rules: LineRules, move: int) -> str:
    chosen = rules.colours == "chosen" and move < STEP * MAX_SPACES
    return moves.text(rules.grid, move) + (f"={COLOUR_NAMES[move // MAX_SPACES]}" if chosen else "")


def read_move(rules: LineRules, state: np.ndarray, legal: np.ndarray, text: str) -> int:
    text = text.strip().lower()
    if (text == "pass") != (legal[0] == PASS):
        raise Refusal("A player passes only when they have no move." if text == "pass" else "The only move is pass.")
    if text == "pass":
        return PASS
    placing = legal[0] < STEP * MAX_SPACES
    if ">" not in text:
        if not placing:
            raise Refusal(f"The reserve is empty, so a placed piece must move, as in {move_text(rules, legal[0])}.")
        return _placement(rules, state, text)
    if rules.movement == "none":
        raise Refusal("Placed pieces do not move in this game.")
    if placing:
        raise Refusal("A placed piece moves only once the reserve is empty.")
    return _step(rules, state, legal, text)


def _placement(rules: LineRules, state: np.ndarray, text: str) -> int:
    where, _, colour_name = (part.strip() for part in text.partition("="))
    names = COLOUR_NAMES[: len(rules.reserve)]
    if rules.colours != "chosen":
        colour = int(state[MOVER]) if rules.colours == "assigned" else 0
        if colour_name not in ("", names[colour]):
            raise Refusal(f"Players do not choose a colour in this game; this piece is {names[colour]}.")
        return colour * MAX_SPACES + _landing(rules, state[BOARD:], where)
    space = _landing(rules, state[BOARD:], where)
    if colour_name not in names:
        raise Refusal(f"Say which colour to place, {' or '.join(names)}, as in {where}={names[0]}.")
    if not state[RESERVE + names.index(colour_name)]:
        raise Refusal(f"No {colour_name} piece is left in the reserve.")
    return names.index(colour_name) * MAX_SPACES + space


def _landing(rules: LineRules, board: np.ndarray, where: str) -> int:
    grid = rules.grid
    if not grid.stacks:
        return _free(rules, board, grid.read(where))
    try:
        bottom = grid.read(f"{where},1")
    except Refusal:
        last = grid.drop_name(grid.floor - 1)
        raise Refusal(f"{quoted(where)} is not a stack; they run from {grid.drop_name(0)} to {last}.") from None
    for space in range(bottom, grid.spaces, grid.floor):
        if board[space] == EMPTY:
            return space
    raise Refusal(f"Stack {grid.drop_name(bottom)} is full.")


def _free(rules: LineRules, board: np.ndarray, space: int) -> int:
    if board[space] != EMPTY:
        raise Refusal(f"{rules.grid.name(space)} is {'locked' if board[space] == LOCKED else 'taken'}.")
    return space


def _step(rules: LineRules, state: np.ndarray, legal: np.ndarray, text: str) -> int:
    grid = rules.grid
    board = state[BOARD:]
    source, space = map(grid.read, text.split(">", 1))
    if board[source] < 0:
        raise Refusal(f"There is no piece on {grid.name(source)}.")
    if rules.colours == "assigned" and board[source] != state[MOVER]:
        raise Refusal(f"The piece on {grid.name(source)} is {COLOUR_NAMES[board[source]]}'s.")
    move = (STEP + source) * MAX_SPACES + _free(rules, board, space)
    if move not in legal:
        rule = "one step" if rules.movement == "adjacent" else "along a clear line or by a knight's leap"
        stacks = ", from the top of its stack to the top of another" if grid.stacks else ""
        raise Refusal(f"{grid.name(source)} cannot reach {grid.name(space)}: a piece moves {rule}{stacks}.")
    return move
