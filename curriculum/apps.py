from django.apps import AppConfig


class CurriculumConfig(AppConfig):
    name = "curriculum"

    def ready(self) -> None:
        from common import jobs
        from curriculum.models import STRENGTH, VERIFY
        from players.roster import STUDY

        jobs.KINDS[STUDY] = jobs.Kind("curriculum.studying.step")
        jobs.KINDS[VERIFY] = jobs.Kind("curriculum.verdicts.step")
        jobs.KINDS[STRENGTH] = jobs.Kind("curriculum.strength.measure", priority=jobs.IDLE)
