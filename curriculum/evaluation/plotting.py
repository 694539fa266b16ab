"""Curves sorted into charts."""

from common.web.charts import COLOURS, ChartLine, LineChart
from curriculum.evaluation import strength
from curriculum.evaluation.curves import SCORES, Curve, StrengthLine
from players.models import RANDOM

_CHARTS = (  # the scores that share a chart; its title, axes and number format
    (("strength",), "Strength", "Moves studied", "Score against Random", ".1%"),
    (("yardstick",), "Strength by the yardstick", "Moves studied", "Score against {yardstick}", ".1%"),
    (("accuracy", "f1", "long_game"), "Predictions", "Moves studied", "Score over 100 predictions", ".2f"),
    (("rating",), "Rating", "Rated matches", "Rating", ".1f"),
)
_SERIES = (
    "Each point is {matches} unrated matches against {opponent}, played as the AI was at that moment, with a "
    "lookahead of at most 100. They have no random opening, so a benchmark’s figure can differ widely."
)


def series_of(chosen: list[Curve]) -> dict[Curve, list[ChartLine]]:
    """The curves' series. Colours are given chart by chart, so that compared players keep theirs throughout."""
    return {
        curve: curve.series(place % COLOURS)
        for scores, *_ in _CHARTS
        for place, curve in enumerate(each for each in chosen if each.score in scores)
    }


def charts(drawn: dict[Curve, list[ChartLine]]) -> list[LineChart]:
    return [
        _chart(shown, *looks)
        for scores, *looks in _CHARTS
        if (shown := {curve: series for curve, series in drawn.items() if curve.score in scores and series})
    ]


def _chart(shown: dict[Curve, list[ChartLine]], *looks: str) -> LineChart:
    """Chart some curves. What they all share goes in the title, and the rest in the legend."""
    title, x_label, y_label, y_spec = looks
    scores = {SCORES[curve.score] for curve in shown}
    games = {curve.game.name for curve in shown}
    every = [series for own in shown.values() for series in own]
    opponents = {series.opponent for series in every if isinstance(series, StrengthLine)}
    for curve, own in shown.items():
        telling_apart = (SCORES[curve.score] if len(scores) > 1 else "", curve.game.name if len(games) > 1 else "")
        for series in own:
            series.short_label = ", ".join(filter(None, (series.short_label or curve.player.name, *telling_apart)))
            if len(opponents) > 1 and isinstance(series, StrengthLine):
                series.short_label += f", against {series.opponent}"
    yardstick = opponents.pop() if len(opponents) == 1 else "the bot that the legend names"
    y_label = y_label.format(yardstick=yardstick)
    note = _measured_on(next(iter(shown)).score, yardstick)
    title = (scores.pop() if len(scores) == 1 else title) + (f" at {games.pop()}" if len(games) == 1 else "")
    return LineChart(title, x_label, y_label, y_spec, every, rings="Predictions made in play", note=note)


def _measured_on(score: str, yardstick: str) -> str:
    match score:
        case "strength":
            return _SERIES.format(matches=strength.AGAINST_RANDOM, opponent=RANDOM)
        case "yardstick":
            return _SERIES.format(matches=strength.AGAINST_STANDARD, opponent=yardstick)
        case "rating":
            return "From rated matches, against whoever it met."
    return "In study, each move is predicted before it is learned. In play, they are its own moves in recorded matches."
