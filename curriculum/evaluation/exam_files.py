"""Read an exam: JSON Lines, each with a position and the value of every legal move. It needs no Django."""

import json
from typing import Any, NamedTuple

from common import near_misses
from common.errors import Refusal
from common.names import MAX_TITLE, printable, quoted

MAX_POSITIONS, MAX_GROUPS = 20_000, 100
NO_GROUP = "all"
_EXAMPLE = '{"game": "Connect4", "group": "early", "moves": ["4", "4"], "values": {"1": -1, "2": 0, …}}'


class Question(NamedTuple):
    """A position of an exam. Its moves are not yet known to be legal. It is stored as a JSON list."""

    line: int
    group: str
    moves: list[str]  # from the start
    values: dict[str, float]  # of each legal move, for the mover: from -1, a loss, to 1, a win


def questions(text: str) -> dict[str, list[Question]]:
    """A file's questions, by the name of their game."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise Refusal("The file is empty.")
    if len(lines) > MAX_POSITIONS:
        raise Refusal(f"An exam has at most {MAX_POSITIONS:,} positions; this file has {len(lines):,} lines.")
    found: dict[str, list[Question]] = {}
    for number, line in lines:
        try:
            game, question = _read(number, line)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
        found.setdefault(game, []).append(question)
    if (groups := len({each.group for own in found.values() for each in own})) > MAX_GROUPS:
        raise Refusal(f"An exam has at most {MAX_GROUPS} groups; this file has {groups:,}.")
    return found


def _read(number: int, line: str) -> tuple[str, Question]:
    if not line.lstrip().startswith(("{", "[")):
        raise Refusal(f"This is not a position. An exam has one on each line, written as JSON, such as {_EXAMPLE}.")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large")
        raise Refusal(f"It is not JSON: {cause}. Each line holds one position, such as {_EXAMPLE}.") from None
    if not isinstance(record, dict) or not isinstance(record.get("game"), str):
        raise Refusal(f'It must be an object with a "game" name, such as {_EXAMPLE}.')
    near_misses.check_keys(record, ("game", "moves", "values", "group"))
    moves = record.get("moves")
    values = record.get("values")
    group = record.get("group")
    if not isinstance(moves, list) or not all(type(move) in (str, int) for move in moves):
        raise Refusal('"moves" must list the moves so far as text, such as ["2,2", "1,3"].')
    if not isinstance(values, dict):
        raise Refusal('"values" must give each legal move its value, such as {"1,1": 0, "2,1": -1}.')
    for move, value in values.items():
        if type(value) not in (int, float) or not -1 <= value <= 1:
            given = f"the text {quoted(value)}" if isinstance(value, str) else quoted(json.dumps(value))
            raise Refusal(f"The value of {quoted(move)} must be a number from -1 to 1, not {given}.")
    if group is not None and (type(group) not in (str, int) or len(str(group)) > MAX_TITLE):
        raise Refusal(f'"group" must be a name of at most {MAX_TITLE} characters.')
    group = NO_GROUP if group is None else _text(group).strip() or NO_GROUP
    return record["game"], Question(number, group, [*map(_text, moves)], {_text(k): v for k, v in values.items()})


def _text(given: Any) -> str:
    return text if (text := str(given)).isprintable() else printable(text)
