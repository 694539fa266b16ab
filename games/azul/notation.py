"""Moves and deals as text, and why one is not legal."""

import numpy as np

from common.errors import Refusal
from common.names import quoted
from games.azul import engine, wall
from games.azul.engine import LINES, SOURCES, WALL, heap_of, held
from games.azul.layout import CENTRE, COLOUR_NAMES, DEAL, FLOOR_LINE, LETTERS, SIDE
from games.kernel import CHANCE, MOVER

SOURCE_TEXTS, LINE_TEXTS = (*"12345", "C"), (*"12345", "F")
DEAL_PREFIX = "deal:"
_COLOURS = "B (blue), Y (yellow), R (red), K (black) or W (white)"


def colours_in(heap: int) -> list[int]:
    """A colour for each tile."""
    return [colour for colour in range(SIDE) for _ in range(held(heap, colour))]


def tiles_text(source: int, colour: int) -> str:
    """The half of a move that says which tiles are taken."""
    return f"{SOURCE_TEXTS[source]}:{LETTERS[colour]}:"


def move_text(move: int) -> str:
    if move >= DEAL:
        return DEAL_PREFIX + "".join(LETTERS[colour] for colour in colours_in(move - DEAL))
    source, colour, line = engine.parts(move)
    return tiles_text(source, colour) + LINE_TEXTS[line]


def source_name(source: int) -> str:
    return "the centre" if source == CENTRE else f"factory {source + 1}"


def read_move(state: np.ndarray, text: str) -> int:
    return read_deal(state, text) if state[MOVER] == CHANCE else _read_turn(state, text)


def read_deal(state: np.ndarray, text: str) -> int:
    letters = text.strip().lower().removeprefix(DEAL_PREFIX).strip().upper()
    if not letters or set(letters) - set(LETTERS):
        factory = state[engine.DEALT] + 1
        raise Refusal(f"Factory {factory} is filled next. Give its tiles, as in BBRW, each {_COLOURS}.")
    sure, pool, wanted = engine.next_deal(state)
    if len(letters) != engine.size(sure) + wanted:
        raise Refusal(f"This factory gets {counted(engine.size(sure) + wanted, 'tile')}, not {len(letters)}.")
    for colour, name in enumerate(COLOUR_NAMES):
        tiles = letters.count(LETTERS[colour])
        least = held(sure, colour)
        most = held(sure + pool, colour)
        if tiles > most:
            raise Refusal(f"There {'is' if most == 1 else 'are'} {counted(most, f'{name} tile')} left to draw.")
        if tiles < least:
            raise Refusal(f"The bag is emptied before the lid refills it, and it has {counted(least, f'{name} tile')}.")
    return DEAL | sum(heap_of(LETTERS.index(letter), 1) for letter in letters)


def _read_turn(state: np.ndarray, text: str) -> int:
    words = [word.strip() for word in text.upper().split(":")]
    if len(words) != 3:
        raise Refusal("A move is SOURCE:COLOUR:LINE, as in 2:R:3 or C:B:F.")
    source = _one_of(words[0], SOURCE_TEXTS, "a source: that is a factory from 1 to 5, or C for the centre")
    colour = _one_of(words[1], tuple(LETTERS), f"a colour: that is {_COLOURS}")
    line = _one_of(words[2], LINE_TEXTS, "a line: that is a pattern line from 1 to 5, or F for the floor")
    if not held(state[SOURCES + source], colour):
        lack = f"has no {COLOUR_NAMES[colour]} tile" if state[SOURCES + source] else "is empty"
        raise Refusal(f"{source_name(source).capitalize()} {lack}.")
    if reason := barred(state, colour, line):
        raise Refusal(reason)
    return engine.move_of(source, colour, line)


def barred(state: np.ndarray, colour: int, line: int) -> str:
    """The rule that keeps a colour off one of the mover's lines, if one does."""
    own_wall, lines = state[WALL + state[MOVER]], state[LINES + state[MOVER]]
    if line == FLOOR_LINE or wall.space(own_wall, lines, line, colour):
        return ""
    if wall.line_tiles(lines, line) > line:
        return f"Line {line + 1} is full."
    if own_wall & wall.spot(line, colour):
        return f"Row {line + 1} of the wall already has {COLOUR_NAMES[colour]}, so its line cannot take that colour."
    return f"Line {line + 1} holds {COLOUR_NAMES[wall.line_colour(lines, line)]}, and a line holds only one colour."


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _one_of(word: str, known: tuple[str, ...], wanted: str) -> int:
    if word not in known:
        raise Refusal(f"{quoted(word)} is not {wanted}.")
    return known.index(word)
