from django.apps import AppConfig
from django.db.models import TextField, Value
from django.db.models.functions import Coalesce, Concat, NullIf
from django.db.models.signals import pre_delete


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from common import jobs
        from players.models import Account
        from tournaments.contests.students import forget_address
        from tournaments.models.contests import CONTEST, FINAL, PRACTICE
        from tournaments.models.live import LIVE_MOVE
        from tournaments.models.plans import BATCH, TOURNAMENT

        jobs.KINDS[TOURNAMENT] = jobs.Kind(
            "tournaments.running.steps.step",
            failed="tournaments.running.lifecycle.fail",
            retried="tournaments.running.lifecycle.retry",
            about=jobs.About("tournaments.Tournament"),
        )
        part_of = jobs.About("tournaments.Batch", "tournament__name", "tournament__owner")
        jobs.KINDS[BATCH] = jobs.Kind("tournaments.running.steps.play_batch", about=part_of, part_of=TOURNAMENT)
        jobs.KINDS[LIVE_MOVE] = jobs.Kind(
            "tournaments.playground.worker_moves.step",
            failed="tournaments.playground.worker_moves.fail",
            priority=jobs.URGENT,
            about=jobs.About("tournaments.LiveSeat", "player__name", "player__owner"),
        )
        jobs.KINDS[CONTEST] = jobs.Kind(
            "tournaments.contests.steps.lead_final",
            failed="tournaments.contests.lifecycle.fail",
            retried="tournaments.contests.lifecycle.retry",
            about=jobs.About("tournaments.Contest"),
        )
        entry = jobs.About("tournaments.Entry", "contest__name", "contest__owner")
        student = Coalesce(NullIf("student__name", Value("")), "student__email", output_field=TextField())
        hand_in = entry._replace(name=Concat("contest__name", Value(", by "), student, output_field=TextField()))
        jobs.KINDS[PRACTICE] = jobs.Kind("tournaments.contests.steps.practise", about=hand_in)
        jobs.KINDS[FINAL] = jobs.Kind("tournaments.contests.steps.play_final", about=entry, part_of=CONTEST)
        jobs.TIMERS.append("tournaments.contests.lifecycle.start_due")
        pre_delete.connect(forget_address, Account)
