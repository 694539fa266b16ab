"""Reading a move's text, and why a move is not legal."""

import re

import numpy as np

from common.errors import Refusal
from games.geometry import moves
from games.geometry.moves import PASS, SWAP
from games.grid.engine import colour_to_move, pieces_in
from games.grid.layout import COLOUR_NAMES
from games.grid.reading import read_space
from games.grid.rules import GridRules

# As players write them: b2-b3, b2xc3, b2:c3 or b2b3; and with a star after a capture, as OpenSpiel does.
_LETTERED_STEP = re.compile(r"([a-z]\d{1,2}) ?[-x:]? ?([a-z]\d{1,2})\*?")


def read_move(rules: GridRules, state: np.ndarray, legal: np.ndarray, text: str) -> int:
    text = text.strip().lower()
    if text == "swap":
        if SWAP not in legal:
            raise Refusal(
                "Only the second move of a match can be a swap." if rules.swap else "This game has no swap rule."
            )
        return SWAP
    if (text == "pass") != (legal[0] == PASS):
        only = "The only moves are pass and swap." if SWAP in legal else "The only move is pass."
        raise Refusal("A player passes only when they have no move." if text == "pass" else only)
    if text == "pass":
        return PASS
    names = lettered.groups() if (lettered := _LETTERED_STEP.fullmatch(text)) else text.split(">", 1)
    if len(names) != (2 if rules.action == "step" else 1):
        verb = "step in this game" if rules.action == "step" else "are placed in this game, and do not move"
        raise Refusal(f"Pieces {verb}, as in {moves.text(rules.grid, int(legal[0]))}.")
    spaces = [read_space(rules.grid, name) for name in names]
    move = moves.step(*spaces) if rules.action == "step" else spaces[0]
    if move not in legal:
        raise Refusal(_objection(rules, pieces_in(state), int(colour_to_move(state)), spaces))
    return move


def _objection(rules: GridRules, pieces: dict[int, int], colour: int, spaces: list[int]) -> str:
    source, space = spaces[0], spaces[-1]
    start, end = rules.grid.name(source), rules.grid.name(space)
    if rules.action == "step" and source not in pieces:
        return f"There is no piece on {start}."
    if rules.action == "step" and pieces[source] != colour:
        return f"The piece on {start} is {COLOUR_NAMES[1 - colour]}'s."
    if space in rules.locked:
        return f"{end} is locked."
    if space in pieces and (pieces[space] == colour or rules.capture != "cover"):
        return f"{end} is taken."
    ways, verb = (rules.capture_steps, "captures") if space in pieces else (rules.steps, "steps")
    if rules.action == "step" and ways and all(rules.beside(source, d) != space for d in rules.ways(ways, colour)):
        return f"{start} cannot reach {end}: a piece {verb} one space {rules.way_words(ways)}."
    if rules.capture == "flip":
        return f"A piece on {end} would flip nothing, and every move must."
    return f"There is nothing to capture on {end}, and every move must capture."
