"""Read a tournament's plan from CSV, with one set in each row."""

from collections.abc import Callable

from common.errors import Refusal
from common.files import sheets
from common.names import quoted
from players.policies.forfeits import MOVE_TIME
from tournaments.running import planning
from tournaments.running.planning import SetPlan

_PLAYERS = ("player1", "player2", "player3", "player4")
_REQUIRED = ("game", "matches", "player1", "player2")
_OPTIONAL = ("player3", "player4", "opening", "move_time")
_SYNONYMS = {  # words with which people head an optional column, and which its name does not suggest
    **dict.fromkeys(("seconds", "secs", "timeout", "timelimit", "clock"), "move_time"),
    **dict.fromkeys(("random", "plies"), "opening"),
    "p3": "player3",
    "p4": "player4",
}


def read_plan(text: str, warn: Callable[[str], None] = lambda _: None) -> list[SetPlan]:
    """Read a plan's sets. `warn` is told of each column that is not read."""
    rows = sheets.read_rows(text, _REQUIRED, _OPTIONAL, warn, _SYNONYMS)
    if not rows:
        raise Refusal("The plan has a header but no sets.")
    planning.check_set_count(len(rows))
    names = planning.Names()
    sets = []
    for number, row in rows:
        try:
            sets.append(_read_set(row, names))
        except Refusal as refusal:
            raise Refusal(f"Row {number}: {refusal}") from None
    return sets


def _read_set(row: dict[str, str], names: planning.Names) -> SetPlan:
    if not row["game"]:
        raise Refusal("The game is missing.")
    return names.set_plan(
        game=row["game"],
        players=[row[column] for column in _PLAYERS if row[column]],
        matches=sheets.whole_number("matches", row["matches"]),
        opening=sheets.whole_number("opening", row["opening"] or "0"),
        move_time=_seconds(row["move_time"]) if row["move_time"] else MOVE_TIME,
    )


def _seconds(text: str) -> float:
    """No move may take a thousand seconds, so a comma can only be a decimal one."""
    try:
        return float(text.replace(",", ".").removesuffix("s"))
    except ValueError:
        raise Refusal(f"move_time must be a number of seconds, such as 0.5, not {quoted(text)}.") from None
