"""Checking games that were recorded elsewhere."""

import json
from collections.abc import Callable
from typing import Any

from common.errors import Refusal
from common.names import quoted
from games.interface import Game
from games.position import Position


def replay_line(line: str, game_named: Callable[[str], Game]) -> dict[str, Any]:
    """Check one line of JSON, and return its legal counts and outcomes, or an error."""
    try:
        record = _read(line)
        game = game_named(record["game"])
        return game.replay(record) or _replay_moves(game, record.get("moves"))
    except Refusal as refusal:
        return {"error": str(refusal)}


def _replay_moves(game: Game, moves: Any) -> dict[str, Any]:
    if not isinstance(moves, list) or not all(type(move) in (str, int) for move in moves):
        raise Refusal('"moves" must be a list of moves as text, such as ["2,2", "1,3"].')
    position, counts = Position.start(game), []
    for number, move in enumerate(moves, 1):
        counts.append(len(position.legal))
        position = play_numbered(position, number, str(move))
    return {"legal_counts": counts, "outcomes": position.outcomes}


def play_numbered(position: Position, number: int, text: str) -> Position:
    """Play one move of a list; a refusal says which."""
    try:
        return position.play(text)
    except Refusal as refusal:
        raise Refusal(f"Move {number}, {quoted(text)}, is not legal. {refusal}") from None


def _read(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The line is not JSON: {getattr(error, 'msg', 'it is too large')}.") from None
    if not isinstance(record, dict) or not isinstance(record.get("game"), str):
        raise Refusal('A line must be an object with a "game" name and a list of "moves".')
    return record
