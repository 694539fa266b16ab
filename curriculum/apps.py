from django.apps import AppConfig


class CurriculumConfig(AppConfig):
    name = "curriculum"

    def ready(self) -> None:
        from common import jobs, space
        from curriculum.deleting import DELETE_AI, DELETE_TOURNAMENT
        from curriculum.models import STRENGTH, VERIFY
        from players.roster import STUDY

        jobs.KINDS[STUDY] = jobs.Kind("curriculum.studying.step", about=jobs.About("players.Player"))
        verified = jobs.About("curriculum.Verdict", "player__name", "player__owner")
        jobs.KINDS[VERIFY] = jobs.Kind("curriculum.verdicts.step", about=verified)
        measured = jobs.About("curriculum.Strength", "ai__name", "ai__owner")
        jobs.KINDS[STRENGTH] = jobs.Kind("curriculum.strength.measure", priority=jobs.IDLE, about=measured)
        jobs.KINDS[DELETE_TOURNAMENT] = jobs.Kind(
            "curriculum.removal.tournament_step", about=jobs.About("tournaments.Tournament")
        )
        jobs.KINDS[DELETE_AI] = jobs.Kind("curriculum.removal.ai_step", about=jobs.About("players.Player"))
        jobs.KINDS[space.RECLAIM] = jobs.Kind("common.space.reclaim")
