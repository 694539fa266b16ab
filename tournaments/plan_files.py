"""A plan as CSV: one set a row."""

from common import sheets
from common.errors import Refusal
from games.models import RuleSet
from players.models import Player
from tournaments.planning import SetPlan

_PLAYERS = ("player1", "player2", "player3", "player4")


def read_plan(text: str) -> list[SetPlan]:
    sets = []
    for number, row in sheets.read_rows(text, ("game", "matches", *_PLAYERS[:2]), (*_PLAYERS[2:], "opening")):
        try:
            sets.append(_read_set(row))
        except Refusal as refusal:
            raise Refusal(f"Row {number}: {refusal}") from None
    if not sets:
        raise Refusal("The plan has a header but no sets.")
    return sets


def _read_set(row: dict[str, str]) -> SetPlan:
    if not row["game"]:
        raise Refusal("The game is missing.")
    return SetPlan(
        game=RuleSet.named(row["game"]),
        players=[Player.named(row[column]) for column in _PLAYERS if row[column]],
        matches=sheets.whole_number("matches", row["matches"]),
        opening=sheets.whole_number("opening", row["opening"] or "0"),
    )
