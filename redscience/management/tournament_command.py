"""What the commands that run or show a tournament share."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from common.jobs import Work
from common.progress import Step
from common.wording import counted
from players.models import LEARN_FROM_PLAY, Account, Player
from players.policies.forfeits import in_words
from redscience.management import foreground
from redscience.management.base import RedscienceCommand
from tournaments.models import Tournament
from tournaments.record.results import results
from tournaments.running import lifecycle, planning
from tournaments.running.progress import tournament_step
from tournaments.series.scorecard import cut_short_words


class TournamentCommand(RedscienceCommand):
    @transaction.atomic
    def start(
        self, name: str, sets: Sequence[planning.SetPlan], seed: int | None, owner: Account | None = None
    ) -> Tournament:
        tournament = planning.create(name, sets, owner)
        lifecycle.start(tournament, seed, owner)
        return tournament

    def finish(self, tournament: Tournament, workers: int = 1) -> None:
        foreground.finish(tournament.work, lambda: tournament_step(tournament), workers)
        for ai in lifecycle.entrants(tournament).exclude(continuous=Player.Continuous.OFF):
            foreground.finish(Work(LEARN_FROM_PLAY, ai.pk), partial(Step, f"{ai} is studying its matches"))
        tournament.refresh_from_db()

    def report(self, tournament: Tournament, as_json: bool, **more_json: object) -> None:
        found = results(tournament)
        left_out = list(tournament.left_out.values("line", "reason"))
        made_games = list(tournament.made_games.values_list("name", flat=True))
        if tournament.is_imported:
            found["left_out"] = left_out
            found["made_games"] = made_games
        if as_json:
            self.write_json(found | more_json)
            return
        planned = counted(found["planned"], "match")
        self.stdout.write("{name}: {state}, {matches:,} of {all} in {seconds:.1f} s".format(**found, all=planned))
        if tournament.failure:
            self.stdout.write(tournament.failure)
        for name in made_games:
            self.stdout.write(f"Made the game {name}, since none here had its rules.")
        for each in found["sets"]:
            length = f", {each['moves_a_match']:.1f} moves each" if each["matches"] else ""
            distinct = f", {each['distinct']:,} distinct" if each["distinct"] else ""
            unrated = "" if each["rated"] else ", unrated"
            self.stdout.write(f"\n{each['game']}: {counted(each['matches'], 'match')}{length}{distinct}{unrated}")
            rows = [
                (
                    p["name"] + (" (remote)" if p["remote"] else ""),
                    p["wins"],
                    p["draws"],
                    p["losses"],
                    share(p["score"], p["intervals"]["score"]),
                )
                for p in each["players"]
            ]
            self.write_table(("player", "wins", "draws", "losses", "score (95% interval)"), rows)
            for player in each["players"]:
                if reason := player["forfeit_reason"]:
                    self.stdout.write(f"{player['name']} forfeited {in_words(player['forfeits'])}. First: {reason}")
                if player["cut_short"]:
                    self.stdout.write(cut_short_words(player["name"], player["cut_short"]))
            if each["advice"]:
                self.stdout.write(each["advice"])
        for each in left_out:
            self.stdout.write("Left out line {line}: {reason}".format(**each))


def share(score: float | None, interval: tuple[float, float]) -> str | None:
    return None if score is None else f"{score:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"
