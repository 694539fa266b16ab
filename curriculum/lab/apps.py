from django.apps import AppConfig


class LabConfig(AppConfig):
    name = "curriculum.lab"

    def ready(self) -> None:
        from common import jobs
        from curriculum.lab.models import EXPERIMENT

        jobs.KINDS[EXPERIMENT] = jobs.Kind("curriculum.lab.working.step", about=jobs.About("lab.Experiment"))
