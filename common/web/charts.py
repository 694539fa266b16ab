"""The geometry of charts. Positions are percentages, so that a chart fits any width and its text keeps its size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

COLOURS = 8  # the style sheet has this many; each comes with its own dash


class Point(NamedTuple):
    x: float
    y: float
    low: float | None = None
    high: float | None = None


@dataclass
class ChartLine:
    label: str
    points: Sequence[Point]
    colour: int
    joined: bool = True
    short_label: str = ""  # for the legend, without what all of a chart's series share
    marks: Sequence[tuple[float, str]] = ()  # places on the x axis, with what happened there


class Level(NamedTuple):
    """A value to measure the series by, drawn right across a chart."""

    y: float
    label: str
    colour: int


@dataclass
class Axis:
    label: str
    low: float
    high: float
    spec: str
    widen: bool = True
    words: Callable[[float], str] | None = None
    ticks: list[tuple[str, str]] = field(init=False)

    def __post_init__(self) -> None:
        """Ticks at round numbers, about five steps apart; the range grows to the nearest ones."""
        rough = (self.high - self.low) / 5 or 1
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
        step = max(step, 1) if self.spec == ",.0f" else step
        first = math.floor(self.low / step)
        last = max(math.ceil(self.high / step - 1e-9), first + 1)
        if not self.widen and self.high > self.low:
            last = math.floor(self.high / step)
        self.low, self.high = first * step, max(last * step, self.high)
        words = self.words or self._short
        self.ticks = [(words(i * step), f"{self.place(i * step):.2f}") for i in range(first, last + 1)]

    def place(self, value: float) -> float:
        return 100 * (value - self.low) / (self.high - self.low)

    def _short(self, value: float) -> str:
        for suffix, size in (("M", 1e6), ("k", 1e3)):
            if self.high >= 10 * size and value:
                return f"{value / size:g}{suffix}"
        return format(value, ".0%" if "%" in self.spec else ",g").replace("-", "−")


class Dot(NamedTuple):
    x: str
    y: str
    words: str
    leftwards: bool  # its words would run off the right edge


class Trace(NamedTuple):
    series: ChartLine
    line: str
    band: str
    dots: list[Dot]
    marks: list[tuple[str, str]]


class LineChart:
    def __init__(
        self,
        title: str,
        x_label: str,
        y_label: str,
        y_spec: str,
        series: Sequence[ChartLine],
        rings: str = "",
        note: str = "",
        levels: Sequence[Level] = (),
        x_words: Callable[[float], str] | None = None,
    ) -> None:
        """`x_words` says what a place on the x axis stands for, if that is not the number itself."""
        points = [point for each in series for point in each.points]
        ys = [y for point in points for y in (point.y, point.low, point.high) if y is not None]
        ys += [level.y for level in levels]
        xs = [point.x for point in points] + [x for each in series for x, _ in each.marks]
        # The note says what the figures were measured on.
        self.title = title
        self.note = note
        self.x = Axis(x_label, 0, max(xs), ",.0f", widen=False, words=x_words)
        self.x_words = x_words or "{:,.0f}".format
        self.rows = [(each.label, self.x_words(point.x), point) for each in series for point in each.points]
        self.y = Axis(y_label, min(min(ys), max(ys) - 0.1), max(ys), y_spec)
        self.y_ticks = [(words, f"{100 - float(place):.2f}") for words, place in self.y.ticks]
        self.levels = [(level.colour, self._at(0, level.y)[1]) for level in levels]
        self.level_legend = list({level.label: level for level in levels}.values())
        self.traces = [self._trace(each) for each in series]
        self.legend = list({(each.colour, each.short_label): each for each in series}.values())
        self.rings = "" if all(each.joined for each in series) else rings  # what the unjoined points are

    def _at(self, x: float, y: float) -> tuple[str, str]:
        return f"{self.x.place(x):.2f}", f"{100 - self.y.place(y):.2f}"

    def _trace(self, series: ChartLine) -> Trace:
        points = series.points
        outline = [(p.x, p.high) for p in points] + [(p.x, p.low) for p in reversed(points)]
        return Trace(
            series,
            line=" ".join(",".join(self._at(p.x, p.y)) for p in points) if series.joined else "",
            band=" ".join(",".join(self._at(x, y)) for x, y in outline if y is not None) if series.joined else "",
            dots=[
                Dot(*self._at(p.x, p.y), f"{p.y:{self.y.spec}} at {self.x_words(p.x)}", self.x.place(p.x) > 55)
                for p in points
            ],
            marks=[(f"{self.x.place(x):.2f}", words) for x, words in series.marks],
        )


class Slice(NamedTuple):
    label: str
    value: int
    share: float
    colour: int
    dashes: str  # for a circle whose length is 100; a little too long, so that no seam shows
    offset: str


def pie(values: Sequence[tuple[str, int]]) -> list[Slice]:
    total = sum(value for _, value in values) or 1
    before = 0.0
    slices = []
    for place, (label, value) in enumerate(values):
        length = 100 * value / total
        slices.append(Slice(label, value, value / total, place % COLOURS, f"{length + 0.3:.3f} 100", f"{-before:.3f}"))
        before += length
    return slices
