"""What a tuning tried and found, for the AI's page."""

from typing import Any

from common.web.charts import ChartLine, LineChart, Point
from common.web.tags import plain
from curriculum.models import Tuning
from curriculum.study.overview import covers
from players.ai.algorithms import all_sliders
from players.models import Player


def outcome(tuning: Tuning) -> str:
    """One sentence, for a tuning that has finished."""
    if tuning.stopped:
        return "It was stopped, so its settings stay as they were."
    if not tuning.start:
        return "Its trainer had moved every slider, so there was nothing to tune."
    moved = (
        f"{_label(key)} from {plain(tuning.start[key])} to {plain(to)}" for key, to in _in_order(tuning.result or {})
    )
    return (
        f"It moved {', and '.join(moved)}." if tuning.result else "Nothing helped, so its settings stay as they were."
    )


def why_waiting(ai: Player) -> str:
    """A warning, if an AI is to be tuned at a game that is nowhere in its curriculum."""
    game = ai.tune_game
    if game is None or covers(ai, game):
        return ""
    return f"{ai} has not studied {game}, so it cannot be tuned at it yet. Coach it at {game}, or add a lesson of it."


def report(tuning: Tuning) -> dict[str, Any]:
    trials = [
        each | {"words": ", ".join(f"{_label(key)} {plain(value)}" for key, value in _in_order(each["sliders"]))}
        for each in tuning.trials
    ]
    measure = "Score against the best so far" if tuning.game else "F1 on matches held back"
    points = [Point(number, each["score"], *each.get("interval", ())) for number, each in enumerate(trials, 1)]
    series = [ChartLine(measure, points, colour=0, short_label=measure)]
    return {
        "tuning": tuning,
        "title": f"{tuning.game} Tuned" if tuning.game else "Tuned to its curriculum",
        "outcome": outcome(tuning) if tuning.finished else "",
        "measure": measure,
        "trials": trials,
        "chart": LineChart("What was tried", "Trial", measure, ".0%", series) if len(points) > 1 else None,
    }


def _in_order(sliders: dict[str, float]) -> list[tuple[str, float]]:
    """As the AI's page has them. PostgreSQL does not keep the order of a JSON object's keys."""
    return [(key, sliders[key]) for key in all_sliders() if key in sliders]


def _label(key: str) -> str:
    return all_sliders()[key].label
