"""The data of learning curves. A long history is thinned, so that a curve costs the same however long it is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from urllib.parse import urlencode

from django.db.models import F, Max, Min, Sum
from django.urls import reverse

from common.errors import Refusal
from common.intervals import wilson
from common.names import quoted, unknown
from common.web.charts import COLOURS, ChartLine, Point
from curriculum.models import Part, Strength
from games.models import RuleSet
from players.ai import metrics
from players.models import Player
from tournaments.models import Seat, Standing, Tally

MAX_POINTS = 80
SCORES = {
    "strength": "Strength",
    "yardstick": "Strength by the yardstick",
    "accuracy": "Accuracy",
    "f1": "F1",
    "long_game": "Long Game",
    "rating": "Rating",
}
_FORMULAE: dict[str, tuple[str, Callable[[float], float]]] = {
    "accuracy": ("tactical", metrics.accuracy),
    "f1": ("tactical", metrics.f1),
    "long_game": ("strategic", metrics.long_game),
}


@dataclass
class StrengthLine(ChartLine):
    opponent: str = ""


@dataclass(frozen=True)
class Curve:
    player: Player
    game: RuleSet
    score: str

    @classmethod
    def named(cls, player: str, game: str, score: str) -> "Curve":
        if score not in SCORES:
            raise unknown("score", score, SCORES)
        return cls(Player.named(player), RuleSet.named(game), score)

    @classmethod
    def read(cls, text: str) -> "Curve":
        if text.count("*") != 2:
            raise Refusal(f"{quoted(text)} is not a curve; one reads PLAYER*GAME*SCORE.")
        return cls.named(*text.split("*"))

    def __str__(self) -> str:
        """Its form in an address. No name holds an asterisk."""
        return f"{self.player}*{self.game}*{self.score}"

    @property
    def label(self) -> str:
        return f"{self.player}: {SCORES[self.score]} at {self.game}"

    def series(self, colour: int) -> list[ChartLine]:
        """Its series that have any points."""
        if self.score == "rating":
            own = Standing.objects.filter(player=self.player, game=self.game).order_by("augmentation")
            suffixes = [(each, f", {each.augmentation}" if self.player.is_human else "") for each in own]
            found = [
                ChartLine(
                    self.label + suffix,
                    _ratings(each),
                    (colour + place) % COLOURS,
                    short_label=f"{self.player}{suffix}",
                )
                for place, (each, suffix) in enumerate(suffixes)
            ]
        elif self.score in ("strength", "yardstick"):
            found = self._strengths(colour)
        else:
            found = [
                ChartLine(f"{self.label}, in study", self._tallies(in_play=False), colour, marks=self._lessons()),
                ChartLine(f"{self.label}, in play", self._tallies(in_play=True), colour, joined=False),
            ]
        return [series for series in found if series.points]

    def _tallies(self, in_play: bool) -> list[Point]:
        """A metric's points: each is the formula on the mean count of the windows of 100 that it covers."""
        count, formula = _FORMULAE[self.score]
        rows = Tally.objects.filter(standing__player=self.player, standing__game=self.game, in_play=in_play)
        span = rows.aggregate(last=Max("moves_studied", default=0))["last"] // MAX_POINTS + 1
        groups = rows.values(group=F("moves_studied") / span).order_by("group")
        sums = groups.annotate(x=Min("moves_studied"), made=Sum("predictions"), correct=Sum(count))
        points = []
        for x, made, correct in ((row["x"], int(row["made"]), int(row["correct"])) for row in sums):
            if made >= metrics.WINDOW:
                points.append(Point(x, formula(metrics.WINDOW * correct / made)))
        return points

    def _strengths(self, colour: int) -> list[ChartLine]:
        """A series for each opponent, since a game's yardstick can change and the scores cannot be compared."""
        points = Strength.objects.filter(ai=self.player, game=self.game, measured=True).order_by("-moves_studied")
        by_yardstick = self.score == "yardstick"
        by_opponent: dict[str, list[Strength]] = {}
        for row in (points.exclude if by_yardstick else points.filter)(opponent__algorithm="").select_related(
            "opponent"
        ):
            by_opponent.setdefault(row.opponent.name, []).append(row)
        return [
            StrengthLine(
                self.label + (f", against {opponent}" if by_yardstick else ""),
                [
                    Point(
                        each.moves_studied,
                        each.points / each.matches,
                        *wilson(each.points, each.matches, each.distinct),
                    )
                    for each in reversed(rows[:: len(rows) // MAX_POINTS + 1])
                ],
                (colour + place * COLOURS // 2) % COLOURS,
                marks=() if place else self._lessons(),
                opponent=opponent,
            )
            for place, (opponent, rows) in enumerate(by_opponent.items())
        ]

    def _lessons(self) -> list[tuple[float, str]]:
        """Where each lesson ended."""
        parts = Part.objects.filter(lesson__ai=self.player, lesson__pending=False, game=self.game)
        lessons = list(parts.values_list("lesson", "lesson__title").annotate(studied=Sum("moves")).order_by("lesson"))
        ends = accumulate(moves for *_, moves in lessons)
        marks = [(float(end), title) for end, (_, title, _) in zip(ends, lessons, strict=True)]
        return marks[:: -(len(marks) // MAX_POINTS + 1)]


def _ratings(standing: Standing) -> list[Point]:
    """The rating after each match, inside a band of one σ."""
    numbers = range(standing.rated, 0, -(standing.rated // MAX_POINTS + 1))
    seats = Seat.objects.filter(standing=standing, number__in=numbers).order_by("number")
    return [
        Point(number or 0, mu - 3 * sigma, mu - 4 * sigma, mu - 2 * sigma)
        for number, mu, sigma in seats.values_list("number", "mu_after", "sigma_after")
    ]


def curves_address(chosen: Iterable[Curve], route: str = "curves") -> str:
    return f"{reverse(route)}?{urlencode([('curve', str(curve)) for curve in dict.fromkeys(chosen)], safe='*')}"
