"""The job of an audition: each challenger plays a series against the best so far, with the same work for a move."""

from functools import partial

from common import jobs
from players.policies.interface import RandomPolicy
from tournaments.arithmetic import schedule
from tournaments.review import judges
from tournaments.review.models import Audition
from tournaments.series.playing import Series
from tournaments.series.scorecard import scorecards
from tournaments.series.waiting import line_up

MATCHES, OPENING, SEED = 48, 4, 0  # a whole number of rounds for two, three or four players
WORK, LEAST_WORK = 3_000_000_000, 1_000_000  # for a series and for a move, in the units of `Rules.move_work`
SLICE_SECONDS = 1.0
AT_ONCE = 8


def step(lease: jobs.Lease) -> None:
    held = Audition.objects.filter(pk=lease.subject).select_related("game").first()
    if held is None or not held.challengers:
        lease.finish()
        return
    _play_some(held)
    with lease.commit() as then:
        unchanged = Audition.objects.filter(pk=held.pk, field=held.field)
        saved = unchanged.update(best=held.best, challengers=held.challengers, lead=held.lead, waiting=held.waiting)
        then.done = bool(saved) and not held.challengers


def _play_some(held: Audition) -> None:
    game, challenger = held.game, held.challengers[0]
    players = game.rules.players
    work = max(WORK // (MATCHES * game.rules.rollout_moves), LEAST_WORK)
    rivals = [judges.contestant(game, each)[0].policy(work) for each in (challenger, held.best)]
    deal = partial(schedule.duplicate, SEED, players, longest_opening=OPENING)
    series = Series(game.engine, [*rivals, *[RandomPolicy()] * (players - 2)], deal, at_once=AT_ONCE)
    played = series.play(held.waiting or line_up(range(MATCHES)), SLICE_SECONDS)
    cards = scorecards(played.finished)
    held.lead += cards[0].points - cards[1].points
    held.waiting = played.waiting
    if not held.waiting:
        held.best = challenger if held.lead > 0 else held.best
        held.challengers = held.challengers[1:]
        held.lead = 0
