"""The lab's charts, and its picture of where a player differs from Optimal."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from common.web.charts import Axis, ChartLine, LineChart, Point
from curriculum.lab import results
from games.fowl.compact.stock import MAX_SCORE_STRENGTH
from games.fowl.compact_design import FUNCTIONS, MAX_BYTES, TECHNIQUES

_SIZES = (16, 64, 256, 1_024, MAX_BYTES)
_METHODS = list(itertools.product(TECHNIQUES, FUNCTIONS))
_GREY = 7
_STRENGTH, _SPEC = "Exact chance of beating Optimal; 50% is perfect", ".2%"


class _SizeAxis(Axis):
    """A logarithmic axis of sizes in bytes."""

    def __post_init__(self) -> None:
        self.ticks = [(f"{size:,}", f"{self.place(size):.2f}") for size in _SIZES]

    def place(self, value: float) -> float:
        return 100 * math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)


class _StrengthChart(LineChart):
    """A chart of strength that zooms in on the few points below 50%, and marks MaxScore."""

    def __init__(self, title: str, x: Axis, series: Sequence[ChartLine], rings: str = "") -> None:
        level = [Point(end, MAX_SCORE_STRENGTH) for end in (x.low, x.high)]
        series = [ChartLine("MaxScore", level, _GREY, short_label="MaxScore"), *series]
        super().__init__(title, x.label, _STRENGTH, _SPEC, series, rings)
        self.x = x
        self.y = Axis(_STRENGTH, min(point.y for each in series for point in each.points), 0.5, _SPEC)
        self.y_ticks = [(words, f"{100 - float(place):.2f}") for words, place in self.y.ticks]
        self.traces = [self._trace(each) for each in series]
        self.legend = [each for each in series if each.joined]


def size_chart(marked: results.LabPlayer | None = None) -> LineChart:
    series = []
    for method, points in results.best_by_size().items():
        name = results.method_name(*method)
        series.append(ChartLine(name, [Point(*point) for point in points], _METHODS.index(method), short_label=name))
    if marked and marked.design and marked.size:
        colour = _METHODS.index((marked.design.technique, marked.design.function))
        series.append(ChartLine(marked.player.name, [Point(marked.size, marked.strength)], colour, joined=False))
    sizes = _SizeAxis("Bytes", _SIZES[0], _SIZES[-1], ",.0f")
    return _StrengthChart("Bytes against strength", sizes, series, series[-1].label)


def round_chart(name: str, strengths: Sequence[float], rounds: int) -> LineChart:
    points = [Point(*point) for point in enumerate(strengths, 1)]
    return _StrengthChart("Training", Axis("Round", 1, rounds, ",.0f"), [ChartLine(name, points, 0, short_label=name)])


class Patch(NamedTuple):
    """Neighbouring scores of the opponent at which a player differs from Optimal by the same number of cards."""

    x: int
    y: int
    width: int
    shade: str
    words: str


class Picture(NamedTuple):
    patches: list[Patch]
    same: float  # the share of all pairs of scores
    near: float  # within a card


def picture(differences: list[list[int]]) -> Picture:
    """Draw the cards taken beyond Optimal's, by the opponent's score and, upwards, the player's."""
    patches = []
    for i, row in enumerate(differences):
        j = 0
        for cards, run in itertools.groupby(row):
            width = len(list(run))
            if cards:
                side = "more" if cards > 0 else "fewer"
                depth = min(abs(cards), 3)
                against = f"{j}–{j + width - 1}" if width > 1 else str(j)
                words = f"At {i} against {against}: {abs(cards)} {side}"
                patches.append(Patch(j, len(differences) - 1 - i, width, f"{side} by-{depth}", words))
            j += width
    gaps = [abs(cards) for row in differences for cards in row]
    return Picture(patches, gaps.count(0) / len(gaps), sum(gap <= 1 for gap in gaps) / len(gaps))
