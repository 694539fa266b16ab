from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from common import jobs
        from tournaments.models.plans import BATCH, TOURNAMENT

        jobs.KINDS[TOURNAMENT] = jobs.Kind(
            "tournaments.running.steps.step",
            failed="tournaments.running.lifecycle.fail",
            retried="tournaments.running.lifecycle.retry",
            about=jobs.About("tournaments.Tournament"),
        )
        part_of = jobs.About("tournaments.Batch", "tournament__name", "tournament__owner")
        jobs.KINDS[BATCH] = jobs.Kind("tournaments.running.steps.play_batch", about=part_of, part_of=TOURNAMENT)
