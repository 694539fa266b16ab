"""Short ways to set things up through the product's own functions."""

from common.jobs import runner
from games.models import RuleSet
from players.models import Player
from tournaments.models import Match, Seat, Tournament
from tournaments.report import reports
from tournaments.report.models import Report
from tournaments.running import lifecycle, planning


def plan(game, *players, matches=100, opening=0, name=None, owner=None):
    sets = [planning.SetPlan(RuleSet.named(game), [*map(Player.named, players)], matches, opening)]
    return planning.create(name or Tournament.free_name("Cup"), sets, owner)


def run(tournament, seed=1):
    lifecycle.start(tournament, seed)
    runner.finish(tournament.work)
    tournament.refresh_from_db()
    return tournament


def drain():
    while runner.run_slice():
        pass


def record_of(tournament):
    """Its matches and ratings, without ids or times."""
    matches = Match.objects.filter(set__tournament=tournament).order_by("pk").values_list("number", "fingerprint")
    seats = Seat.objects.filter(match__set__tournament=tournament).order_by("pk")
    return list(matches), list(seats.values_list("seat", "context", "outcome", "mu_after", "sigma_after"))


def brief_report(game):
    """A finished report that took a moment."""
    report = reports.request(RuleSet.named(game).rules, None)
    Report.objects.filter(pk=report.pk).update(measured=report.measured | {"budget": 10**7})
    runner.finish(report.work)
    return report
