"""The job that compares two players. Its matches are neither recorded nor rated."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.progress import Step
from common.seeds import chosen_seed
from common.web.charts import ChartLine, Level, LineChart, Point
from curriculum.evaluation import pairs
from curriculum.models import COMPARE, ComparedVersion, Comparison
from games.models import RuleSet
from players import directory, weights
from players.models import Account, Player
from players.remote import turns
from tournaments.arithmetic import evidence
from tournaments.series.scorecard import cut_short_words

SLICE_SECONDS = 0.5
RUNNING, FINISHED, STOPPED, FAILED = STATES = "running", "finished", "stopped", "failed"
_WIDE, _TIMES_AS_WIDE = 0.3, 5  # the chart leaves out the first intervals, if they would dwarf the latest


@transaction.atomic
def request(
    game: RuleSet,
    a: Player,
    b: Player,
    margin: float = evidence.DEFAULT_MARGIN,
    seed: int | None = None,
    owner: Account | None = None,
) -> Comparison:
    """Have the workers find whether `a` is stronger than `b`, as both play now."""
    for player in (a, b):
        directory.check_ready_for(player, game, by_worker=True)
    progress = pairs.begin(chosen_seed(seed), margin)
    notes = (player.kind.note(game, player.kind.version(game)) for player in dict.fromkeys((a, b)))
    comparison = Comparison.objects.create(
        game=game, a=a, b=b, owner=owner, progress=progress, warnings=[*filter(None, notes)], taken=timezone.now()
    )
    for player in (a, b):
        pin = ComparedVersion(comparison=comparison)
        pin.pinned = player.kind.version(game)
        pin.save()
    jobs.request(comparison.work)
    return comparison


@transaction.atomic
def stop(comparison: Comparison) -> None:
    """Keep the evidence so far. Its interval holds, even though this was chosen on seeing it."""
    jobs.cancel(COMPARE, [comparison.pk])
    if not _end(comparison):
        raise Refusal("That comparison has already ended.")


def step(lease: jobs.Lease) -> None:
    going = Comparison.objects.filter(pk=lease.subject, ended=False)
    pins = [*ComparedVersion.objects.filter(comparison=lease.subject)]  # first: a stop takes both away at once
    if row := going.first():
        game = row.game
        now = int(row.taken.timestamp())
        a, b = (each.kind.policy(game, pin.pinned).unhurried() for each, pin in zip((row.a, row.b), pins, strict=True))
        row.progress = pairs.play(SLICE_SECONDS, game.engine, a, b, row.progress, now)
    with lease.commit() as then:
        then.done = row is None or bool(pairs.findings(row.progress)["verdict"])
        if row:
            then.parked = row.progress["parked"]
            going.update(progress=row.progress)
            if then.done:
                _end(row)


def _end(comparison: Comparison) -> bool:
    """Let go of the players' versions. False if it had ended already."""
    ended = Comparison.objects.filter(pk=comparison.pk, ended=False).update(ended=True)
    comparison.versions.all().delete()
    for player in (comparison.a, comparison.b):
        weights.prune(player)
    return bool(ended)


def pause(comparison: Comparison) -> str:
    """Why it is paused; empty if it is not."""
    return "" if comparison.ended else turns.pause_words([comparison.a, comparison.b])


def progress(pk: int) -> Step:
    row = newest_first().get(pk=pk)
    if paused := pause(row):
        return Step(paused)
    found = pairs.findings(row.progress)
    return Step("{:,} matches; the score is from {:.1%} to {:.1%}".format(found["matches"], *found["interval"]))


def newest_first() -> QuerySet[Comparison]:
    return Comparison.objects.select_related("game", "a", "b").order_by("-pk")


def each_described(rows: Sequence[Comparison]) -> list[dict[str, Any]]:
    """As the command and the API give them."""
    failures = jobs.failures(COMPARE, [row.pk for row in rows])
    return [_described(row, failures.get(row.pk)) for row in rows]


def described(pk: int) -> dict[str, Any]:
    return each_described([newest_first().get(pk=pk)])[0]


def _described(comparison: Comparison, failure: str | None) -> dict[str, Any]:
    found = pairs.findings(comparison.progress)
    state = FINISHED if found["verdict"] else STOPPED if comparison.ended else FAILED if failure else RUNNING
    about = {"id": comparison.pk, "game": comparison.game.name, "a": comparison.a.name, "b": comparison.b.name}
    return about | {"state": state, "failure": failure, "warnings": comparison.warnings, **found}


def headline(found: dict[str, Any]) -> str:
    """The verdict of a described comparison, in a sentence."""
    if found["verdict"] == evidence.EQUAL:
        return "{a} and {b} are equal, to within {margin:g} Elo".format(**found)
    return ("{a} is {verdict} than {b}" if found["verdict"] else "Is {a} stronger than {b}?").format(**found)


def remarks(found: dict[str, Any]) -> list[str]:
    """What else a reader of a described comparison should know."""
    forfeits = zip((found["a"], found["b"]), found["forfeits"], strict=True)
    lost = [f"{name} forfeited {count:,} of the {found['matches']:,} matches." for name, count in forfeits if count]
    searches = zip((found["a"], found["b"]), found["cut_short"], strict=True)
    cut_short = [cut_short_words(name, moves) for name, moves in searches if moves]
    return [*found["warnings"], *filter(None, [found["note"]]), *lost, *cut_short]


def chart(comparison: Comparison) -> LineChart | None:
    """None before the first pair."""
    if not (trail := [Point(*each) for each in pairs.trail(comparison.progress)]):
        return None
    widths = [(each.high or 0) - (each.low or 0) for each in trail]
    points = [
        each for each, width in zip(trail, widths, strict=True) if width <= max(_WIDE, _TIMES_AS_WIDE * widths[-1])
    ]
    margin = pairs.findings(comparison.progress)["margin"]
    own = f"{comparison.a}’s score, in its {evidence.CONFIDENCE:.0%} interval"
    levels = [(0.5, "Even", 7), *((evidence.expected_score(elo), f"±{margin:g} Elo", 1) for elo in (margin, -margin))]
    return LineChart(
        "The evidence",
        "Matches",
        "Score",
        ".1%",
        [ChartLine(own, points, 0, short_label=own)],
        note="It stops when the interval no longer includes an even score, or lies wholly within the margin.",
        levels=[Level(*each) for each in levels],
    )
