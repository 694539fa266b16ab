"""Checking a game of Azul that was recorded elsewhere, round by round."""

from collections.abc import Mapping
from typing import Any

from common import near_misses
from common.errors import Refusal
from common.names import quoted
from games.azul import engine, scoring
from games.interface import Game
from games.position import Position
from games.records.replay import play_numbered

_FORM = '"rounds" must be a list of objects, each with lists of text for "factories" and "moves".'


def replay_rounds(game: Game, record: Mapping[str, Any]) -> dict[str, Any]:
    """The legal counts, each round's scores before any bonus, the final scores and the outcomes."""
    rounds = record.get("rounds")
    if not isinstance(rounds, list) or not all(map(_well_formed, rounds)):
        raise Refusal(_FORM)
    if rounds:
        near_misses.check_keys(rounds[0], ("first", "factories", "moves"))
    first = rounds[0].get("first", 0) if rounds else 0
    if isinstance(first, bool) or first not in (0, 1, "0", "1"):
        raise Refusal('"first" must be 0 or 1, the index of the player who starts.')
    position = Position(game, engine.first_state(int(first)), game.first_state[:0]).after([])
    counts: list[int] = []
    scores = []
    for number, played in enumerate(rounds, 1):
        try:
            position = _play(_fill(position, played["factories"]), played["moves"], counts)
        except Refusal as refusal:
            raise Refusal(f"Round {number}: {refusal}") from None
        if position.mover is None:
            scores.append([scoring.last_breakdown(position.state, seat).after_round for seat in range(2)])
    final = position.state[engine.SCORE :][:2].tolist() if position.over else None
    return {"legal_counts": counts, "scores": scores, "final": final, "outcomes": position.outcomes}


def _well_formed(played: Any) -> bool:
    lists = [played.get(key) if isinstance(played, dict) else None for key in ("factories", "moves")]
    return all(isinstance(texts, list) and all(isinstance(text, str) for text in texts) for texts in lists)


def _fill(position: Position, factories: list[str]) -> Position:
    if position.over:
        raise Refusal("The game is already over.")
    if position.mover is not None:
        raise Refusal("The round before it still has tiles to take.")
    for number, tiles in enumerate(factories, 1):
        if position.mover is None:
            try:
                position = position.after([position.read(tiles)])
            except Refusal as refusal:
                raise Refusal(f"Factory {number} cannot hold {quoted(tiles)}. {refusal}") from None
        elif tiles.strip():
            raise Refusal(f"Only {position.state[engine.DEALT]} factories are filled, not {number}.")
    if position.mover is None:
        raise Refusal(f"The tiles of factory {len(factories) + 1} are missing.")
    return position


def _play(position: Position, moves: list[str], counts: list[int]) -> Position:
    for number, text in enumerate(moves, 1):
        if position.mover is None:
            raise Refusal(f"Move {number}, {quoted(text)}, is not legal. No tile is left to take in this round.")
        counts.append(len(position.legal))
        position = play_numbered(position, number, text)
    return position
