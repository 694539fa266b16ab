"""The main line of an SGF game of five in a row, Reversi or Hex (FF[4], red-bean.com/sgf). sgfmill reads the syntax.

Little Golem's Hex departs from the standard. It has no GM, and the first player's moves are W's; but in PB and RE that
player is B.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sgfmill import sgf_grammar

from common.errors import Refusal
from common.names import quoted
from games.records import fives
from games.records.record import (
    AGREED,
    BY_RULES,
    BY_WINNER,
    ON_TIME,
    PASS,
    RESIGNED,
    SWAP,
    Described,
    Record,
    five_in_a_row,
    hex_on,
    othello,
)

START = re.compile(r"\(\s*;")
VALUE = r"\[[^\\\]]*(?:\\.[^\\\]]*)*\]?"  # it may hold escaped brackets, and an unclosed one runs to the end
REVERSI, FIVE_IN_A_ROW, HEX = "2", "4", "11"  # values of GM

Node = dict[str, list[str]]

_USUAL_SIZES = {REVERSI: "8", FIVE_IN_A_ROW: "15", HEX: "11"}
_PASSES = ("", "pass", "--", "@@@@")
_CONCESSIONS = ("resign", "forfeit")
_ENDINGS = {"r": RESIGNED, "f": RESIGNED, "t": ON_TIME}  # by the first letter of resign, forfeit and time
_RESULT = re.compile(r"([bw])\+(.?).*|0|draw")
_GOLEMS_WINNERS = {"b": 0, "w": 1}
_VALUE_OR_NAME = re.compile(rf"{VALUE}|([A-Za-z]+)", re.DOTALL)


class Turn(NamedTuple):
    colour: str  # "b" or "w"
    value: str


def read(text: str) -> Record:
    nodes = [*_main_line(text)]
    turns = [Turn(key.lower(), value) for node in nodes for key in "BW" for value in node.get(key, ())]
    from_golem = _is_golems_hex(nodes, turns)
    kind = HEX if from_golem else _first(nodes, "GM")
    sides = _sides(_first(nodes, "SZ") or _USUAL_SIZES.get(kind, ""))
    seats = {"w": 0, "b": 1} if from_golem else {"b": 0, "w": 1}
    mirrored = False
    conceded = None
    moves = []
    movers = []
    for made, (colour, value) in enumerate(turns):
        if value in _CONCESSIONS:
            conceded = seats[colour]
            break
        movers.append(seats[colour])
        if not value.startswith(SWAP):
            moves.append(_point(value, sides, mirrored))
            continue
        moves.append(SWAP)
        if _swaps_sides(turns, made):
            seats = {colour: 1 - seat for colour, seat in seats.items()}
        elif len(set(sides)) > 1:
            raise Refusal("A swap that mirrors the first piece needs a board with equal sides.")
        else:  # it mirrors the piece and keeps the colours; our swap does the opposite
            mirrored = True
    if kind == FIVE_IN_A_ROW and (rules := fives.rules_named(_first(nodes, "RU"))):
        fives.check_first_five(rules, moves)
    record = Record(_described(kind, sides, from_golem or SWAP in moves), moves, movers, _placed(nodes, sides))
    if conceded is not None:
        return record._replace(outcomes=BY_WINNER[1 - conceded], ending=RESIGNED)
    if from_golem and (winner := _GOLEMS_WINNERS.get(_first(nodes, "RE"))) is not None:
        return record._replace(outcomes=BY_WINNER[winner], ending=ON_TIME)  # a resignation would have been a move
    if result := _RESULT.fullmatch(_first(nodes, "RE")):
        ending = _ENDINGS.get(result[2], BY_RULES) if result[1] else AGREED
        return record._replace(outcomes=BY_WINNER[seats.get(result[1])], ending=ending)
    return record


def _is_golems_hex(nodes: list[Node], turns: Sequence[Turn]) -> bool:
    """Its event is usually named for the game, as in hex.ch.23.1.1. Otherwise the first move tells."""
    if _first(nodes, "GM") not in ("", HEX) or (turns and turns[0].colour != "w"):
        return False
    game, dot, _ = _first(nodes, "EV").partition(".")
    if dot and game != "ut":  # a user's own tournament
        return bool(re.fullmatch(r"hex\d*", game))
    like_hex = bool(turns and re.fullmatch("[a-z]{2}", turns[0].value)) and not _first(nodes, "KM")  # Go has komi
    return like_hex and "littlegolem" in _first(nodes, "SO")


def _swaps_sides(turns: Sequence[Turn], swap: int) -> bool:
    """Whether the players exchanged colours, so that the same colour moves again.

    The word decides only if nobody moves next: HexGui and benzene long wrote swap-pieces for a swap of sides.
    """
    if swap + 1 < len(turns):
        return turns[swap + 1].colour == turns[swap].colour
    return turns[swap].value == "swap-sides"


def _main_line(text: str) -> Iterator[Node]:
    """Each node's values by property, in lower case and without spaces."""
    try:
        tree = sgf_grammar.parse_sgf_game(_VALUE_OR_NAME.sub(_in_capitals, text).encode(errors="replace"))
    except ValueError as error:
        raise Refusal(f"This is not well-formed SGF: {error}.") from None
    for node in sgf_grammar.main_sequence_iter(tree):
        yield {key: ["".join(value.decode().lower().split()) for value in values] for key, values in node.items()}


def _in_capitals(found: re.Match[str]) -> str:
    """The library drops a name's small letters, as an old file's AddBlack needs. So sz and Sz must become SZ first."""
    return found[0].upper() if found[1] and (len(found[1]) <= 2 or found[1].islower()) else found[0]


def _first(nodes: list[Node], key: str) -> str:
    return next((node[key][0] for node in nodes if key in node), "")


def _sides(size: str) -> tuple[int, ...]:
    if not (found := re.fullmatch(r"(?:(\d{1,2})(?::(\d{1,2}))?)?", size)):
        raise Refusal(f"SZ must be a board's size, such as 15, not {quoted(size)}.")
    return (int(found[1]), int(found[2] or found[1])) if size else ()


def _described(kind: str, sides: tuple[int, ...], swap: bool) -> Described:
    size = "×".join(map(str, sides))
    if kind == FIVE_IN_A_ROW:
        return five_in_a_row(*sides)
    if kind == REVERSI:
        return othello(*sides)
    if kind == HEX:
        return hex_on(sides[0], sides[1], swap)
    return Described(f"SGF's game {quoted(kind or '1')}{f' on {size}' if size else ''}", sides)


def _point(value: str, sides: tuple[int, ...], mirrored: bool = False) -> str:
    """A space in our notation, from two letters as in Go, or from a letter and a number as in Hex and Reversi."""
    if value in _PASSES or (value in ("tt", "pa") and ord(value[0]) - ord("a") >= max(sides, default=19)):
        return PASS
    if not (found := re.fullmatch(r"([a-z])(?:([a-z])|(\d{1,2}))", value)):
        raise Refusal(f"{quoted(value)} is not a space, such as dc or d3.")
    column = ord(found[1]) - ord("a") + 1
    row = ord(found[2]) - ord("a") + 1 if found[2] else int(found[3])
    return f"{row},{column}" if mirrored else f"{column},{row}"


def _placed(nodes: list[Node], sides: tuple[int, ...]) -> dict[str, str]:
    colours = {"AB": "black", "AW": "white", "AE": "empty"}
    return {_point(value, sides): colours[key] for node in nodes for key in colours for value in node.get(key, ())}
