from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from common import jobs
        from tournaments.models.plans import BATCH, TOURNAMENT

        jobs.KINDS[TOURNAMENT] = jobs.Kind("tournaments.running.step", failed="tournaments.lifecycle.fail")
        jobs.KINDS[BATCH] = jobs.Kind("tournaments.running.play_batch")
