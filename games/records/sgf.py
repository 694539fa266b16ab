"""The main line of an SGF game of five in a row, Reversi or Hex (FF[4], red-bean.com/sgf). sgfmill reads the syntax."""

import re
from collections.abc import Iterator

from sgfmill import sgf_grammar

from common.errors import Refusal
from common.names import quoted
from games.grid.stock import hex_game, reversi
from games.records.record import BY_WINNER, PASS, SWAP, Described, Record, five_in_a_row

START = re.compile(r"\(\s*;")
REVERSI, FIVE_IN_A_ROW, HEX = "2", "4", "11"  # values of GM

Node = dict[str, list[str]]

_USUAL_SIZES = {REVERSI: "8", FIVE_IN_A_ROW: "15", HEX: "11"}
_PASSES = ("", "pass", "--", "@@@@")
_ENDINGS = {"r": "resigned", "f": "resigned", "t": "time"}  # by the first letter of resign, forfeit and time
_RESULT = re.compile(r"([bw])\+(.?).*|0|draw")


def read(text: str) -> Record:
    nodes = [*_main_line(text)]
    kind = _first(nodes, "GM")
    sides = _sides(_first(nodes, "SZ") or _USUAL_SIZES.get(kind, ""))
    seats, mirrored, conceded = {"b": 0, "w": 1}, False, None
    moves, movers = [], []
    for colour, value in ((key.lower(), value) for node in nodes for key in "BW" for value in node.get(key, ())):
        if value in ("resign", "forfeit"):
            conceded = seats[colour]
            break
        movers.append(seats[colour])
        moves.append(SWAP if value.startswith(SWAP) else _point(value, sides, mirrored))
        if value == "swap-sides":
            seats = {colour: 1 - seat for colour, seat in seats.items()}
        elif moves[-1] == SWAP:  # it mirrors the piece and keeps the colours; our swap does the opposite
            mirrored = not mirrored
    record = Record(_described(kind, sides, SWAP in moves), moves, movers, _placed(nodes, sides))
    if conceded is not None:
        return record._replace(outcomes=BY_WINNER[1 - conceded], ending="resigned")
    if result := _RESULT.fullmatch(_first(nodes, "RE")):
        ending = _ENDINGS.get(result[2], "rules") if result[1] else "agreed"
        return record._replace(outcomes=BY_WINNER[seats.get(result[1])], ending=ending)
    return record


def _main_line(text: str) -> Iterator[Node]:
    """Each node's values by property, in lower case and without spaces."""
    try:
        tree = sgf_grammar.parse_sgf_game(text.encode(errors="replace"))
    except ValueError as error:
        raise Refusal(f"This is not well-formed SGF: {error}.") from None
    for node in sgf_grammar.main_sequence_iter(tree):
        if "" in node:  # the library drops lower-case letters from a name, as old files need
            raise Refusal("The names of SGF's properties are in capitals, as in B[cc].")
        yield {key: ["".join(value.decode().lower().split()) for value in values] for key, values in node.items()}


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
        return Described(f"Reversi on {size}", sides, "grid", reversi(*sides))
    if kind == HEX:
        return Described(f"Hex on {size}{' with swap' * swap}", sides, "grid", hex_game(*sides) | {"swap": swap})
    return Described(f"SGF's game {quoted(kind or '1')}{f' on {size}' * bool(size)}", sides)


def _point(value: str, sides: tuple[int, ...], mirrored: bool = False) -> str:
    """A space in our notation, from two letters as in Go, or from a letter and a number as in Hex and Reversi."""
    if value in _PASSES or (value in ("tt", "pa") and ord(value[0]) - ord("a") >= max(sides, default=19)):
        return PASS
    if not (found := re.fullmatch(r"([a-z])(?:([a-z])|(\d{1,2}))", value)):
        raise Refusal(f"{quoted(value)} is not a space, such as dc or d3.")
    column, row = ord(found[1]) - ord("a") + 1, ord(found[2]) - ord("a") + 1 if found[2] else int(found[3])
    return f"{row},{column}" if mirrored else f"{column},{row}"


def _placed(nodes: list[Node], sides: tuple[int, ...]) -> dict[str, str]:
    colours = {"AB": "black", "AW": "white", "AE": "empty"}
    return {_point(value, sides): colours[key] for node in nodes for key in colours for value in node.get(key, ())}
