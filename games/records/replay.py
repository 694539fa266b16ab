"""Check matches that were recorded elsewhere, by playing their moves."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from common.errors import Refusal
from common.names import quoted
from games.interface import Game
from games.kernel import CHANCE
from games.outcomes import OUTCOME_NAMES
from games.position import OFFER_DRAW, Position
from games.records import formats
from games.records.record import AGREED, BY_RULES, PASS, RESIGNED, Record


class Replayed(NamedTuple):
    moves: list[tuple[int, int]]  # each with its seat
    legal_counts: list[int]
    outcomes: list[int] | None  # None if it is unfinished
    ending: str


def replay_line(text: str, game_for: Callable[[Any], Game]) -> dict[str, Any]:
    """Check one record of any format, and return its legal counts and outcomes, or an error."""
    try:
        record = formats.read(text)
        game = game_for(record.game)
        if record.given and (own := game.replay(record.given)):
            return own
        _, counts, outcomes, _ = replayed(game, record)
    except Refusal as refusal:
        return {"error": str(refusal)}
    return {"legal_counts": counts, "outcomes": outcomes and [OUTCOME_NAMES[code] for code in outcomes]}


def replayed(game: Game, record: Record) -> Replayed:
    """Play a record's moves. One that is not legal is refused, by its number. A forced pass may be left out."""
    if record.placed and record.placed != game.rules.record().get("placed"):
        raise Refusal("The record sets up pieces that the game does not start with.")
    position = Position.start(game)
    made = []
    counts = []

    def play(text: str) -> Position:
        counts.append(len(position.legal))
        if text.strip().lower() == OFFER_DRAW:
            return position.play(text)
        made.append((position.read(text), CHANCE if position.mover is None else position.mover))
        return position.after([made[-1][0]])

    for number, text in enumerate(_texts(game, record), 1):
        if record.given is None and position.over and text == PASS:
            continue
        if len(position.legal) == 1 and position.moves == [PASS] and text.strip().lower() not in (PASS, OFFER_DRAW):
            position = play(PASS)
        try:
            if record.movers and position.mover not in (None, record.movers[number - 1]):
                raise Refusal("It is the other player's turn.")
            position = play(text)
        except Refusal as refusal:
            raise _illegal(number, text, refusal) from None
    return Replayed(made, counts, *_result(position, record))


def play_numbered(position: Position, number: int, text: str) -> Position:
    """Play one move of a list; a refusal says which."""
    try:
        return position.play(text)
    except Refusal as refusal:
        raise _illegal(number, text, refusal) from None


def spelled_out(start: Position, moves: Sequence[str]) -> list[str]:
    """The moves, with each string of digits split up, in a game whose every move is one digit."""
    if not all(len(move) == 1 and move.isdecimal() for move in start.moves):
        return [*moves]
    return [part for move in moves for part in (move.strip() if move.strip().isdecimal() else [move])]


def _illegal(number: int, text: str, refusal: Refusal) -> Refusal:
    return Refusal(f"Move {number}, {quoted(text)}, is not legal. {refusal}")


def _texts(game: Game, record: Record) -> Sequence[str]:
    if record.given is None:
        return record.moves
    moves = game.recorded_moves(record.given)
    if not isinstance(moves, list) or not all(type(move) in (str, int) for move in moves):
        raise Refusal('"moves" must be a list of moves as text, such as ["2,2", "1,3"].')
    return [*map(str, moves)]


def _result(end: Position, record: Record) -> tuple[list[int] | None, str]:
    """The outcomes and the ending: by the rules, or else by a resignation or the like that the record gives."""
    if not end.over:
        played = record.moves or record.ending not in (RESIGNED, AGREED)  # an agent can fail at its very first move
        stopped = record.ending != BY_RULES and played and end.game.rules.players == 2
        return record.outcomes if stopped else None, record.ending
    if record.outcomes not in (None, end.outcome_codes):
        raise Refusal("The record gives another result than this game's rules do.")
    return end.outcome_codes, BY_RULES
