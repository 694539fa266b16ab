"""What a move can lead to. These numbers are stored."""

from collections.abc import Mapping

from games import outcomes

LABELS = ("win", "unstrategic_win", "lose", "strategic_lose", "draw", "unstrategic_draw", "teach", "actual")
WIN, UNSTRATEGIC_WIN, LOSE, STRATEGIC_LOSE, DRAW, UNSTRATEGIC_DRAW, TEACH, ACTUAL = range(len(LABELS))
LABEL_COUNT = len(LABELS)
NO_LABEL = -1
WINS, LOSSES, DRAWS = (WIN, UNSTRATEGIC_WIN), (LOSE, STRATEGIC_LOSE), (DRAW, UNSTRATEGIC_DRAW)
ANOMALIES = (UNSTRATEGIC_WIN, STRATEGIC_LOSE, UNSTRATEGIC_DRAW)

UNSTRATEGIC, NO_VERDICT, STRATEGIC = -1, 0, 1


def label(outcome: int, verdict: int = NO_VERDICT) -> int:
    if outcome == outcomes.WIN:
        return UNSTRATEGIC_WIN if verdict == UNSTRATEGIC else WIN
    if outcome == outcomes.LOSE:
        return STRATEGIC_LOSE if verdict == STRATEGIC else LOSE
    return UNSTRATEGIC_DRAW if verdict == UNSTRATEGIC else DRAW


def by_outcome(p: Mapping[str, float]) -> dict[str, float]:
    """The chances of each outcome, from those of each label by name."""
    return {
        "win": p["win"] + p["unstrategic_win"],
        "draw": p["draw"] + p["unstrategic_draw"],
        "lose": p["lose"] + p["strategic_lose"],
    }
